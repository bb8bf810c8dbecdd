"""Headless Chromium for the tests of pages. Import both fixtures, and mark the test `browser`."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from support import cli

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Width, medium and theme. A4 is 688 px wide within the page's margins.
VIEWS = [
    (390, "screen", "light"),
    (1024, "screen", "dark"),
    (1920, "screen", "light"),
    (688, "print", "dark"),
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


def views(page):
    """Show the page on a phone, a laptop, a projector and paper in turn, and yield each's name."""
    for width, medium, theme in VIEWS:
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(media=medium, color_scheme=theme)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        yield f"{width} px, {medium}, {theme}"
    page.emulate_media(media="screen", color_scheme="light")


def check_readable(page):
    """Require that nothing is cut off, tiny, faint or without words for it, in any view."""
    script = Path(__file__).with_name("readable.js").read_text("utf-8")
    flaws = {view: page.evaluate(script)[:5] for view in views(page)}
    assert not any(flaws.values()), flaws


def run_commands(page):
    """Run each command on the page as it stands, and return what they print."""
    commands = page.locator(".command").all_text_contents()
    assert commands
    return [cli.pasted(command) for command in commands]
