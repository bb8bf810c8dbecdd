"""Makes docs/report.png: the top of a report, as the `chromium` on PATH shows it."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import lexibot

PICTURE = Path(__file__).parent.parent / "docs" / "report.png"
MEANINGS = ["cat", "dog", "ball", "tree"]
WIDTH, SCALE = 1170, 1.5
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        log = Path(folder, "run.sqlite")
        lexibot.run("lexicon", robots=10, topology="ring", meanings=MEANINGS, seed=3, log=log)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(device_scale_factor=SCALE)
        page.set_viewport_size({"width": WIDTH, "height": WIDTH})
        page.goto(lexibot.report(log).as_uri())
        page.fill("#moment", "5")  # while the robots still differ
        page.evaluate("document.activeElement.blur()")
        bottom = page.evaluate("document.getElementById('tables').getBoundingClientRect().bottom")
        page.set_viewport_size({"width": WIDTH, "height": round(bottom) + 6})
        Image.open(io.BytesIO(page.screenshot())).quantize().save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
