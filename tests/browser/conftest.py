from support.browsing import browser, table  # noqa: F401
