"""Headless Chromium. `conftest.py` offers these fixtures to every interop test."""

import pytest

from tests.interop.tools import program

_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


@pytest.fixture(scope="module")  # Playwright's event loop must not outlive the tests that use it.
def chromium():
    from playwright.sync_api import sync_playwright  # Slow, and few tests need it.

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=_OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A page with cookies of its own."""
    with chromium.new_context() as context:
        yield context.new_page()


def sign_in(page, server, token):
    page.goto(f"{server.url}/login")
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Sign out").wait_for()


# Each way in sets the title, so that a test can tell whether any ran.
MARKUP = (
    "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
    "</textarea></pre></title><svg onload=\"document.title='ran'\" id=planted>"
)


@pytest.fixture
def unguarded_page(chromium):
    """It ignores the content security policy, so that only escaping keeps markup inert."""
    with chromium.new_context(bypass_csp=True) as context:
        yield context.new_page()


def is_inert(page):
    return page.title() != "ran" and page.locator("#planted, [onerror]").count() == 0


def requests_of(page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    return urls
