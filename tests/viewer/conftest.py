import pytest

from support.browsing import launched_chromium


@pytest.fixture(scope="module")
def browser():
    with launched_chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def tabs():
    """One for each kind of device, since opening a tab takes longer than most tests."""
    return {}


@pytest.fixture
def opened(browser, tabs, tmp_path):
    """Opens a page from a file, offline. Any script error or request fails the test."""
    trouble = tabs.setdefault("trouble", [])
    trouble.clear()

    def open_page(html, address="", phone=False, **device):
        if phone:
            device |= {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
        if str(device) not in tabs:
            page = tabs[str(device)] = browser.new_context(offline=True, **device).new_page()
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
            page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        path = tmp_path / f"page{len(list(tmp_path.iterdir()))}.html"
        path.write_text(html, "utf-8")
        tabs[str(device)].goto(path.as_uri() + address)
        return tabs[str(device)]

    yield open_page
    assert trouble == []
