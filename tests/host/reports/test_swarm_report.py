"""The page of a swarm's record."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.radio.heard import judge
from lexibot.runlog.record_writer import RecordWriter
from support.browser import check_readable, chromium, open_page  # noqa: F401

SAMPLE = Path(__file__).parents[2] / "fixtures" / "swarm-format-1.sqlite"


def recorded(*teams):
    """A record of these teams, at ever longer intervals."""
    with closing(RecordWriter(Path("log"), {})) as recorder:
        for step, (before, team) in enumerate(zip([{}, *teams], teams, strict=False)):
            events = {name: "changed" if name in before else "joined" for name in team}
            events |= {name: "left" for name in before if name not in team}
            recorder.add(judge(team, step**8, events))
    return "log"


def test_a_team_that_was_switched_off_keeps_its_words():
    team = dict.fromkeys(("ant", "bee"), lexibot.Vocabulary([1, 0], [1, 0], settled=True))
    page = lexibot.report(recorded(team, team, {}), figures="figures").read_text("utf-8")
    assert "already agreed" in page
    assert "none was in range, so the words below are those at 1.0" in page
    assert "2 of 2 robots" in page
    assert Path("figures/learning.pdf").exists()


@pytest.mark.slow
def test_one_moment_of_a_robot_without_words():
    page = lexibot.report(recorded({"ant": lexibot.Vocabulary()})).read_text("utf-8")
    assert "no lexicon" in page


@pytest.mark.browser
def test_the_sample_in_a_browser(open_page):  # noqa: F811
    record = lexibot.load(shutil.copy(SAMPLE, "log"))
    page = open_page(lexibot.report("log"))
    check_readable(page)
    assert f"agreed after {record.agreed_at:.1f}" in page.inner_text("#verdict")
    assert page.locator("#words td:first-child").all_inner_texts() == record.meanings
    lexicon = [str(signal) for signal in record.at(record.seconds).lexicon]
    assert page.locator("#team .chip").all_inner_texts() == 4 * lexicon
    absence = next(at for at, moment in enumerate(record.moments) if moment.robots == 3)
    page.fill("#moment", str(absence))
    assert page.inner_text("#team tbody tr:last-child").split() == ["robot-3", "not", "in", "range"]
    page.fill("#moment", "0")
    assert page.locator("#team .chip").all_inner_texts() == ["?"] * 12
    check_readable(page)
    assert page.locator("#events td:last-child").all_inner_texts() == ["left", "joined", "rebooted"]


@pytest.mark.browser
def test_a_large_swarm_with_long_names_in_a_browser(open_page):  # noqa: F811
    names = [f"<b>{'W' * 30}{meaning}" for meaning in range(64)]

    def team(camps):
        says = [[(m + robot % camps) % 64 for m in range(64)] for robot in range(40)]
        return {
            f"{'r' * 24}{robot}": lexibot.Vocabulary(own, [*map(own.index, range(64))], names, True)
            for robot, own in enumerate(says)
        }

    page = open_page(lexibot.report(recorded(team(7), team(1), team(3), team(2))))
    check_readable(page)
    assert "no longer" in page.inner_text("#verdict")
    assert page.locator("#disagreements li").count() == 64
    assert page.locator("b").count() == 0
