import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.links.support import world
from tests.review.support import QUIET_CHROMIUM

__all__ = ["world"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        yield browser
        browser.close()


@pytest.fixture
def tab(browser):
    """A browser tab that notes its requests, and fails the test on a script or policy error."""
    tab, errors = browser.new_page(), []
    tab.asked, tab.errors = [], errors
    tab.on("request", lambda request: tab.asked.append(request.url))
    tab.on("pageerror", errors.append)
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield tab
    tab.close()
    assert errors == []
