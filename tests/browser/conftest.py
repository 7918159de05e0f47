import pytest

from tests.support.browser import chromium
from tests.support.processes import Laptop


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def server(tmp_path):
    with Laptop(tmp_path) as laptop:
        yield laptop
        assert " ERROR " not in laptop.log, laptop.log


@pytest.fixture
def page(browser, server):
    """A test that provokes console errors on purpose clears `page.errors`."""
    context = browser.new_context(
        base_url=server.http.url, viewport={"width": 1440, "height": 1000}
    )
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.errors = []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    context.close()
    assert page.errors == []
