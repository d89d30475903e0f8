"""The table in a browser. Only `turnlog serve` imports Starlette and uvicorn."""

LOOPBACK = ("127.0.0.1", "localhost", "::1")
