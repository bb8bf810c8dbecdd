import pytest

import lexibot
from support.browser import chromium, open_page  # noqa: F401
from support.logs import AWKWARD_NAMES, AfterRounds, awkward_log

# ruff: noqa: F811
pytestmark = pytest.mark.browser


def pictures(page):
    return page.eval_on_selector_all("canvas", "all => all.map(canvas => canvas.toDataURL())")


def shown_value(page, robot, row, column):
    """What pointing at that entry tells."""
    left, across, down = page.evaluate(f"(v => [v.left, v.across, v.down])(views[{robot}])")
    canvas = page.locator("canvas").nth(robot)
    canvas.hover(position={"x": left + (column + 0.5) * across, "y": (row + 0.5) * down})
    return float(canvas.get_attribute("title").split()[-1])


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("lexicon", {"rule": "aco", "robots": 2, "signals": 6}),
        ("oneway", {"rule": "q", "states": 4, "signals": 6, "trials": 20}),
    ],
)
def test_the_slider_shows_the_logged_tables(open_page, game, settings):
    log = lexibot.run(game, **settings).log
    page = open_page(lexibot.report(log))
    assert (
        page.eval_on_selector_all("img", "all => all.map(i => i.naturalWidth > 0)").count(True) >= 5
    )
    at_the_end = pictures(page)
    with lexibot.RunLog(log) as stored:
        for rounds in (2, 0):
            page.fill("#moment", str(rounds))
            for robot, table in enumerate(stored.tables(rounds)):
                for row, column in [(0, 0), (1, 3), (3, 2)]:
                    logged = table[row, column] / 32767
                    assert shown_value(page, robot, row, column) == pytest.approx(logged, abs=0.01)
    assert page.inner_text("#when") == "at the start"
    assert pictures(page) != at_the_end

    page.click("#play")
    page.wait_for_function("moment.value === moment.max")
    assert pictures(page) == at_the_end
    assert page.inner_text("#play") == "Play"


def test_names_stay_text(open_page):
    page = open_page(lexibot.report(awkward_log()))
    for cells in ("#words td:first-child", "#links td:first-child", "#tables figcaption"):
        assert page.locator(cells).all_inner_texts() == AWKWARD_NAMES
    assert "=1+1 <img src=x>" in page.inner_text("#faults")
    assert page.locator("b").count() == 0


def test_a_large_team_is_paged_and_fits_a_phone(open_page):
    page = open_page(lexibot.report(lexibot.run("lexicon", robots=25, max_rounds=1).log))
    assert "cap of 1 round" in page.inner_text("#verdict")
    page.select_option("#robots", index=1)
    names = page.locator("#tables figcaption").all_inner_texts()
    assert names == [f"robot-{place}" for place in range(20, 25)]
    page.set_viewport_size({"width": 1, "height": 1})  # as when it is printed or captured
    page.evaluate("showMoment()")
    page.set_viewport_size({"width": 380, "height": 700})
    page.evaluate("showMoment()")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_run_without_a_round_shows_its_starting_tables(open_page):
    watcher = AfterRounds(0, lexibot.report)
    lexibot.run("lexicon", watcher=watcher)
    page = open_page(watcher.result)
    assert page.inner_text("#when") == "at the start"
    assert len(pictures(page)) == 5
