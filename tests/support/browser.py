"""Headless Chromium for the tests of pages. Import both fixtures, and mark the test `browser`."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium")
    assert program, "the tests of pages need `chromium` on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Opens a file as a playwright page. An error in it, or a request by it, fails the test."""
    context = chromium.new_context(viewport={"width": 1200, "height": 900}, offline=True)
    problems = []

    def open_page(path):
        address = Path(path).resolve().as_uri()

        def on_request(request):
            if request.url != address and not request.url.startswith("data:"):
                problems.append(f"it asked for {request.url}")

        def on_console(message):
            if message.type == "error":
                problems.append(message.text)

        page = context.new_page()
        page.on("request", on_request)
        page.on("console", on_console)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not problems
