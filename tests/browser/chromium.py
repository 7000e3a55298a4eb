"""The installed Chromium, under Playwright."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.needs import program

PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}


@contextmanager
def chromium():
    # The headless shell, which is Playwright's own choice, opens a page in half the time.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    path = program(*names, package="chromium-headless-shell")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as browser:
        yield browser
