"""What a browser draws for a run, held against the run's log."""

import math
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

import lexibot
from support import cli
from support.browser import check_readable, chromium, open_page, run_commands, views  # noqa: F401
from support.fixtures import FOLDER
from support.logs import AWKWARD_NAMES, AfterRounds, awkward_log, edit

# ruff: noqa: F811
pytestmark = pytest.mark.browser

MAZE = ["..S#.", ".#...", "..H#.", "...#G"]
LAKE = ["SFFF", "FHFH", "FFFH", "HFFG"]
MOVES = ["left", "down", "right", "up"]


def each(page, selector, expression):
    return page.eval_on_selector_all(selector, f"all => all.map(it => {expression})")


def pictures(page):
    return each(page, "canvas", "it.toDataURL()")


def robots_drawn(page):
    """The name, the colour and the middle of each robot."""
    middle = "(b => [b.x + b.width / 2, b.y + b.height / 2])(it.getBBox())"
    return each(page, ".robot", f"[it.textContent.split(', ')[0], it.style.fill, {middle}]")


def links_drawn(page):
    """The pairs of robots at the ends of each line."""
    middles = np.array([middle for *_, middle in robots_drawn(page)])
    lines = each(
        page, ".link", "[[it.x1, it.y1], [it.x2, it.y2]].map(p => p.map(n => n.baseVal.value))"
    )
    return {
        tuple(sorted(int(np.linalg.norm(middles - end, axis=1).argmin()) for end in line))
        for line in lines
    }


def groups(keys):
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return sorted(places.values())


def words_of(table):
    return tuple(int(row.argmax()) if (row == row.max()).sum() == 1 else -1 for row in table)


def check_page(page, run):
    """Require a page that is readable everywhere, and whose command repeats the run."""
    check_readable(page)
    assert run.digest in run_commands(page)[-1]


@pytest.mark.parametrize(
    ("world", "rows"), [("maze.txt", MAZE), ("gym:FrozenLake-v1,is_slippery=false", LAKE)]
)
def test_the_map_shows_the_logged_language_and_its_path(open_page, world, rows):
    Path("maze.txt").write_text("\n".join(MAZE))
    run = lexibot.run("oneway", world=world, trials=90, seed=2)
    page = open_page(lexibot.report(run.log))
    assert run.solved
    cells = [(y, x) for y, row in enumerate(rows) for x, mark in enumerate(row)]
    cells = [(y, x) for y, x in cells if rows is LAKE or rows[y][x] in "S."]
    sender, receiver = run.tables
    exchanges = lexibot.load(run.log).exchanges
    walked = exchanges[exchanges["trial"] == 89]["state"].tolist()
    for view in views(page):
        frame = page.locator("#map svg .cell").first.bounding_box()
        for state, (y, x) in enumerate(cells):
            cell = page.locator(f"#map [data-state='{state}']")
            if rows[y][x] in "HG":
                assert not cell.count()
                continue
            signal = sender[state].argmax()
            shown, move, _ = cell.locator("text").all_text_contents()
            box = cell.locator("rect").bounding_box()
            assert [(box[n] - frame[n]) // frame["width"] for n in "yx"] == [y, x], view
            assert (cell.get_attribute("class") == "on") == (state in walked)
            if state in walked:
                assert (int(shown[:-1]), move) == (signal, MOVES[receiver[signal].argmax()])
        assert page.locator("#map .path").count() == len(walked)
    assert "homonym" not in page.inner_text("#disagreements")
    assert page.inner_text("#words").count("off the path") == page.locator("#map .off").count()
    check_page(page, run)
    page.fill("#moment", "0")
    assert page.locator("#map .path").count() < len(walked)


def test_a_wide_map_goes_on_in_strips_where_it_does_not_fit(open_page):
    Path("hall.txt").write_text(f"S{'.' * 29}\n{'#' * 29}G")
    run = lexibot.run("oneway", world="hall.txt", trials=2, max_steps=50)
    page = open_page(lexibot.report(run.log))
    for view, strips in zip(views(page), (4, 2, 1, 2), strict=True):
        tops = each(page, "#map [data-state] rect", "it.y.baseVal.value")
        assert (len(tops), len({*tops})) == (30, strips), view
        assert tops == sorted(tops)
    check_page(page, run)


def test_the_newest_robot_is_ringed(open_page):
    run = lexibot.run("lexicon", robots=4, replace_every=2, max_rounds=6, committed=1)
    page = open_page(lexibot.report(run.log))
    for rounds, places in [(2, []), (3, [3]), (6, [2])]:
        page.fill("#moment", str(rounds))
        rings = each(page, ".newest", "[it.cx.baseVal.value, it.cy.baseVal.value]")
        assert rings == [pytest.approx(robots_drawn(page)[p][2], abs=0.1) for p in places]
    assert "Committed to one lexicon: robot-0." in page.inner_text("#network")
    assert "newcomer" in page.inner_text("#learning")
    assert "Language kept" not in page.inner_text(".facts")
    check_page(page, run)


def test_the_ring_shows_the_logged_dialects_at_each_moment(open_page):
    settings = {"robots": 12, "topology": "ring", "meanings": 5, "noise": 0.05, "max_rounds": 9}
    run = lexibot.run("lexicon", rule="aco", **settings)
    page = open_page(lexibot.report(run.log))
    assert all(words in page.inner_text("h1") for words in ("12 robots on a ring", "5% noise"))
    with lexibot.RunLog(run.log) as log:
        for _, rounds in zip(views(page), (1, 4, 7, 9), strict=True):
            page.eval_on_selector("#moment", f"it => {{ it.value = {rounds}; it.oninput() }}")
            dialects = list(map(words_of, log.tables(rounds)))
            assert groups(colour for _, colour, _ in robots_drawn(page)) == groups(dialects)
            assert links_drawn(page) == set(log.experiment.links)
            borders = sum(dialects[a] != dialects[b] for a, b in log.experiment.links)
            assert page.locator(".link.between").count() == borders
            chips = each(page, "#dialects .words", "[...it.children].map(chip => chip.textContent)")
            assert {tuple(-1 if c == "?" else int(c) for c in row) for row in chips} == {*dialects}
    check_page(page, run)


def test_page_and_terminal_name_each_dissenter_by_its_label(open_page):
    labels = [f"second-floor-laboratory-robot-{letter}" for letter in "abcdefg"]
    Path("lab.txt").write_text("\n".join(f"{labels[n // 2]} {labels[n]}" for n in range(1, 7)))
    meanings = ",".join(f"the small red object on shelf {n}" for n in range(3))
    options = ["--topology", "lab.txt", "--rule", "aco", "--max-rounds", "3", "--log", "lab.sqlite"]
    printed = cli.lexibot("run", "lexicon", "--meanings", meanings, *options).stdout
    page, run = open_page(lexibot.report("lab.sqlite")), lexibot.load("lab.sqlite")
    assert [name for name, *_ in robots_drawn(page)] == labels
    assert len({*page.locator("#network .name").all_text_contents()}) == 7
    assert len({*page.locator("#tables .ticks").first.locator("span").all_inner_texts()}) == 3
    sentences = page.locator("#disagreements li").all_inner_texts()
    assert all(sentence in printed for sentence in sentences)
    says = list(map(words_of, run.tables))
    for meaning, signals in enumerate(zip(*says, strict=True)):
        if len({*signals}) > 1:
            [sides] = [s.split(";") for s in sentences if f"shelf {meaning}: " in s[:40]]
            for label, signal in zip(labels, signals, strict=True):
                [side] = [side for side in sides if label in side]
                assert f"signal {signal}" in side
    homonyms = {signal for words in says for signal in words if words.count(signal) > 1}
    assert homonyms == {int(s.split()[1]) for s in sentences if "is a homonym" in s} != set()
    check_page(page, run.outcome)


def test_the_arena_shows_who_met_whom_and_each_robots_rule(open_page):
    run = lexibot.run("lexicon", topology="arena", robots=9, mix="aco=2", range=0.4, max_rounds=6)
    page, exchanges = open_page(lexibot.report(run.log)), lexibot.load(run.log).exchanges
    for rounds in (1, 6):
        page.fill("#moment", str(rounds))
        met = exchanges[exchanges["round"] == rounds - 1][["speaker", "listener"]].tolist()
        assert links_drawn(page) == {tuple(sorted(pair)) for pair in met}
        side = float(page.get_attribute(".floor", "width"))
        middles = [middle for *_, middle in robots_drawn(page)]
        assert max(math.dist(middles[a], middles[b]) for a, b in met) < 0.403 * side
    assert sum(title.endswith("aco") for title in each(page, ".robot", "it.textContent")) == 2
    assert "aco" in page.inner_text("#rules")
    check_page(page, run)


def test_undecided_robots_are_not_said_to_agree(open_page):
    run = lexibot.run("lexicon", rule="urns", learning="off", max_rounds=3)
    page = open_page(lexibot.report(run.log))
    assert page.inner_text("#disagreements") == "Every robot is undecided about every meaning."
    assert page.locator("#words .chip, #dialects .chip").count() == 0


def shown_value(page, robot, shape, row, column):
    """What pointing at that entry tells."""
    canvas = page.locator("canvas").nth(robot)
    box = canvas.bounding_box()
    x, y = (column + 0.5) * box["width"] / shape[1], (row + 0.5) * box["height"] / shape[0]
    canvas.hover(position={"x": x, "y": y})
    return float(canvas.get_attribute("title").split()[-1])


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("lexicon", {"rule": "aco", "robots": 2, "signals": 6, "max_rounds": 4}),
        ("oneway", {"rule": "q", "states": 4, "signals": 6, "trials": 4}),
    ],
)
def test_the_slider_shows_the_logged_tables(open_page, game, settings):
    log = lexibot.run(game, **settings).log
    page = open_page(lexibot.report(log))
    at_the_end = pictures(page)
    with lexibot.RunLog(log) as stored:
        for rounds in (2, 0):
            page.fill("#moment", str(rounds))
            for robot, table in enumerate(stored.tables(rounds)):
                for row, column in [(0, 0), (1, 3), (3, 2)]:
                    shown = shown_value(page, robot, table.shape, row, column)
                    assert shown == pytest.approx(table[row, column] / 32767, abs=0.01)
    assert page.inner_text("#when") == "at the start"
    assert pictures(page) != at_the_end

    page.click("#play")
    page.wait_for_function("moment.value === moment.max")
    assert pictures(page) == at_the_end
    assert page.inner_text("#play") == "Play"


def test_slider_and_pictures_agree_after_going_back(open_page):
    page = open_page(lexibot.report(lexibot.run("oneway", trials=90).log))
    page.fill("#moment", "1")
    assert page.inner_text("#when") == "after trial 1"
    page.goto("about:blank")
    page.go_back()
    restored, moment = pictures(page), page.input_value("#moment")
    assert page.inner_text("#when") == f"after trial {moment}"
    page.fill("#moment", "0")
    page.fill("#moment", moment)
    assert pictures(page) == restored


def test_names_stay_text(open_page):
    log = awkward_log()
    edit(log, "INSERT INTO faults VALUES (0, 1, '<b>', 'retry', '')")
    edit(log, "INSERT INTO latencies VALUES (0, 0, 2, 0.5, 0.3)")
    page = open_page(lexibot.report(log))
    assert "250 ms" in page.inner_text("#links")
    check_readable(page)
    for cells in ("#words td:first-child", "#links td:first-child", "#tables figcaption", ".name"):
        assert page.locator(cells).all_text_contents() == AWKWARD_NAMES
    assert "=1+1 <img src=x>" in page.inner_text("#faults")
    assert page.locator("b, img").count() == 0
    assert "retry" in run_commands(page)[0]


def test_a_large_team_is_paged_on_a_screen_and_printed_whole(open_page):
    page = open_page(lexibot.report(lexibot.run("lexicon", robots=25, max_rounds=3).log))
    page.select_option("#robots", index=1)
    for view in views(page):
        shown = range(0 if "print" in view else 20, 25)
        assert page.locator("#tables figcaption").all_inner_texts() == [f"robot-{n}" for n in shown]
    check_readable(page)


def test_a_run_without_a_round_shows_its_starting_tables(open_page):
    watcher = AfterRounds(0, lexibot.report)
    lexibot.run("lexicon", watcher=watcher)
    page = open_page(watcher.result)
    assert page.inner_text("#when") == "at the start"
    assert len(pictures(page)) == len(robots_drawn(page)) == 5


@pytest.mark.parametrize("log", ["noise", "live-world"])
def test_a_log_of_format_1_is_readable(open_page, log):
    check_readable(open_page(lexibot.report(FOLDER / "format-1" / f"{log}.sqlite", "page.html")))
