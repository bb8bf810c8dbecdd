import html
import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

import lexibot
from lexibot.reports.command_line import repeat_command
from lexibot.reports.curves import Timeline, read_curves, read_timeline
from lexibot.reports.game_page import page_type
from lexibot.reports.lexicon import LexiconPage, misunderstandings
from lexibot.reports.oneway import OnewayPage
from lexibot.reports.placing import positions
from lexibot.reports.snapshots import mutual_information
from lexibot.reports.stage_figures import map_figure, network_figure
from lexibot.rules.sources import wire_name
from lexibot.sweeps.study_report import learning_curves
from support import cli
from support.fixtures import FOLDER
from support.logs import AWKWARD_NAMES, AfterRounds, alter_experiment, awkward_log, edit

RULE = """
from lexicore.player import Player


class Rule(Player):
    PARAMETERS = ("step",)

    def __init__(self, meanings, signals):
        super().__init__(meanings, signals)
        self.step = 1000

    def spoke(self, meaning, signal, won):
        self.table.add(meaning, signal, self.step if won else -self.step)
"""


def text_of(page, element):
    return html.unescape(
        re.search(rf'id="{element}"[^>]*>(.*?)</', page.read_text("utf-8"), re.S)[1]
    )


def figures_of(page):
    return dict(re.findall(r'<figure id="([\w-]+)">(.*?)</figure>', page.read_text("utf-8"), re.S))


def digest_from(command):
    return json.loads(cli.pasted(f"{command} --json"))["digest"]


def test_the_command_writes_a_page_beside_the_log_and_figures_for_a_paper():
    log = awkward_log()
    cli.lexibot("report", log, "--figures", "for paper")
    page = log.with_suffix(".html")
    figures = figures_of(page)
    saved = {"learning", "dictionary", "information", "disagreement", "latency"}
    assert set(figures) - {"disagreement-earlier"} == {*saved, "network"} - {"latency"}
    for name in [*saved, "tables", "network"]:
        for suffix, mark in {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}.items():
            assert Path("for paper", f"{name}.{suffix}").read_bytes().startswith(mark)
    for name in AWKWARD_NAMES:
        assert f">{html.escape(name, quote=False)}</text>" in figures["dictionary"]
        assert f">{html.escape(name, quote=False)}</text>" in figures["disagreement"]
    assert "<b>" not in page.read_text("utf-8")
    assert digest_from(text_of(page, "command")) == text_of(page, "digest")


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("lexicon", {"rule": "incremental", "beta": -1, "delta": 0.123, "max_rounds": 4}),
        ("lexicon", {"meanings": ["-a,b", " c", "$(true)"], "noise": 1e-05, "topology": "ring"}),
        ("lexicon", {"topology": "gone.txt", "robots": 4, "feedback": "pointing"}),
        ("lexicon", {"rule": "my rule.py", "parameters": {"step": 77}, "max_rounds": 2}),
        ("lexicon", {"start_from": "first.sqlite", "newcomers": 1, "committed": 1}),
        (
            "oneway",
            {"rule": "q", "states": 3, "trials": 9, "sender_cooling": 4, "then_greedy": True},
        ),
        ("oneway", {"world": "lewis", "states": 3, "signals": 5, "trials": 9}),
    ],
)
def test_the_repeat_command_gives_the_same_run(game, settings):
    Path("my rule.py").write_text(RULE)
    Path("gone.txt").write_text("d b\nb c\nc a\nb a\n")
    lexibot.run("lexicon", log="first.sqlite")
    run = lexibot.run(game, seed=7, log="the log.sqlite", **settings)
    Path("gone.txt").unlink()
    with lexibot.RunLog(run.log) as log:
        assert digest_from(repeat_command(log.experiment, log.path)) == run.digest


@pytest.mark.parametrize("game", ["lexicon", "oneway"])
@pytest.mark.parametrize("rounds", [0, 2])
def test_a_run_in_progress_is_drawn_as_far_as_it_has_come(game, rounds):
    watcher = AfterRounds(rounds, lexibot.report)
    lexibot.run(game, watcher=watcher, **{"max_rounds" if game == "lexicon" else "trials": 3})
    assert "has not ended" in text_of(watcher.result, "verdict")
    assert json.loads(text_of(watcher.result, "slider"))["rounds"] == list(range(rounds + 1))
    assert ("learning" in figures_of(watcher.result)) == (rounds > 0)


def test_a_rule_found_in_a_log_is_shown_and_never_run():
    log = lexibot.run("lexicon").log
    source = "open('it ran', 'w')\n"
    alter_experiment(log, "rule", {"wire_name": wire_name(source), "version": 1, "source": source})
    assert text_of(lexibot.report(log), "source") == source
    lexibot.load(log)
    lexibot.export(log, "rule.py", "rule")
    assert Path("rule.py").read_text() == source
    assert not Path("it ran").exists()


def test_a_world_found_in_a_log_is_never_run():
    log = lexibot.run("oneway", trials=3).log
    Path("world.py").write_text("open('it ran', 'w')\n")
    origin = str(Path("world.py").absolute())
    alter_experiment(log, "world", {"type": "outside", "origin": origin, "states": 8, "actions": 8})
    assert "lies outside Lexibot" in lexibot.report(log).read_text("utf-8")
    assert not Path("it ran").exists()


@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "aco", "robots": 6, "signals": 6},
        {"rule": "incremental", "topology": "star", "normalise": "clip", "delta": 0.9},
        {"rule": "naming", "meanings": 1, "robots": 8, "random_pairs": 6},
    ],
)
def test_what_is_read_from_the_tables_matches_what_the_game_scored(settings):
    with lexibot.RunLog(lexibot.run("lexicon", max_rounds=6, **settings).log) as log:
        snapshots = LexiconPage(log, read_timeline(log)).snapshots
        read = [1 - np.nanmean(misunderstandings(log, s)) for s in snapshots[1:]]
        assert read == pytest.approx([played.efficiency for played in log.rounds()])


def test_mutual_information_of_known_languages():
    perfect = np.eye(4, dtype=np.int16)
    assert mutual_information(np.array([perfect, perfect])) == pytest.approx(2)
    assert mutual_information(np.array([perfect, np.roll(perfect, 1, 0)])) == pytest.approx(1)
    assert mutual_information(np.array([perfect[[0, 0, 0, 0]]])) == 0
    assert mutual_information(np.ones((1, 4, 4), np.int16)) == 0
    uneven = -(0.75 * math.log2(0.75) + 0.25 * math.log2(0.25))
    assert mutual_information(np.array([perfect[[0, 0, 0, 1]]])) == pytest.approx(uneven)


def test_holes_carry_no_information():
    run = lexibot.run("oneway", world="gym:FrozenLake-v1,is_slippery=false", trials=200)
    floor = [state for state, mark in enumerate("SFFFFHFHFFFHHFFG") if mark in "SF"]
    assert len({*run.tables[0][floor].argmax(axis=1)}) == 11
    assert f"<dd>{math.log2(11):.2f} bits" in lexibot.report(run.log).read_text("utf-8")


def test_the_saved_map_shows_the_logged_language():
    Path("maze.txt").write_text("S.#\nH.G\n")
    run = lexibot.run("oneway", world="maze.txt", trials=60)
    with lexibot.RunLog(run.log) as log:
        [axes] = map_figure(OnewayPage(log, read_timeline(log)).map).axes
    a, b, c = run.tables[0].argmax(axis=1)
    assert {text.get_text(): text.get_position() for text in axes.texts} == {
        "start": (0, -0.35),
        "hole": (0, 1),
        "goal": (2, 1),
        f"{a}→": (0, 0),
        f"{b}↓": (1, 0),
        f"{c}→": (1, 1),
    }


def test_the_saved_network_shows_the_logged_dialects():
    run = lexibot.run("lexicon", rule="aco", topology="ring", robots=9, meanings=3, max_rounds=3)
    with lexibot.RunLog(run.log) as log:
        [axes] = network_figure(LexiconPage(log, read_timeline(log)).network).axes
    dialects = [tuple(table.argmax(axis=1)) for table in run.tables]
    colours = [robot.get_color() for robot in axes.lines]
    assert 1 < len({*dialects}) == len({*colours}) == len({*zip(dialects, colours, strict=True)})
    borders = sum(dialects[place - 1] != dialects[place] for place in range(9))
    assert [len(links.get_segments()) for links in axes.collections] == [9 - borders, borders]


@pytest.mark.parametrize(
    "settings",
    [
        {"replace_every": 3, "max_rounds": 21, "committed": 1},
        {"newcomers": 6, "patience": 2, "noise": 0.02},
        {"newcomers": 2, "topology": "arena", "range": 0.2},
    ],
)
def test_newcomers_are_shown_when_and_where_the_game_brought_them(settings):
    run = lexibot.run("lexicon", robots=4, meanings=2, **settings)
    with lexibot.RunLog(run.log) as log:
        page, game, came = LexiconPage(log, read_timeline(log)), log.experiment.build(), {}
        game.start(0)
        while not game.over():
            streams = list(game.streams)
            game.play_round()
            for place in np.flatnonzero(np.subtract(game.streams, streams)):
                came[game.rounds - 1] = place
        assert page.arrivals == list(came) != []
        for moment, newest in zip(page.snapshots, page.network["newest"], strict=True):
            assert newest == [None, *(p for at, p in came.items() if at < moment.rounds)][-1]


def test_robots_that_do_not_learn_succeed_at_the_chance_level():
    run = lexibot.run("oneway", world="lewis", states=4, learning="off", trials=600)
    with lexibot.RunLog(run.log) as log:
        assert OnewayPage(log, read_timeline(log)).chance_level() == 0.25
    assert run.extras["goals"] / 600 == pytest.approx(0.25, abs=0.06)


@pytest.mark.parametrize("rounds", [90, 1000])
def test_the_slider_stops_at_the_start_and_after_the_first_round(rounds):
    with lexibot.RunLog(lexibot.run("oneway", world="lewis", trials=rounds).log) as log:
        moments = [s.rounds for s in OnewayPage(log, Timeline(rounds, False)).snapshots]
    assert moments[:2] == [0, 1]
    assert moments[-1] == rounds
    assert len(moments) == 91 if rounds == 90 else len(moments) <= 60


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("lexicon", {"rule": "aco", "topology": "ring", "max_rounds": 3}),
        ("oneway", {"trials": 2}),
        ("oneway", {"world": "gym:FrozenLake-v1", "trials": 60}),
    ],
)
def test_a_curve_starts_at_the_efficiency_of_the_first_tables(game, settings):
    first = lexibot.run(game, **settings)
    with lexibot.RunLog(lexibot.run(game, start_from=first.log, **settings).log) as log:
        page = page_type(game)(log, read_timeline(log))
        assert 0 < page.first_efficiency() == pytest.approx(first.efficiency)


@pytest.mark.parametrize("log", ["lexicon", "oneway", "live-world", "noise-unfinished"])
def test_a_log_of_format_1_gets_a_page(log):
    page = lexibot.report(FOLDER / "format-1" / f"{log}.sqlite", "page.html")
    assert "learning" in figures_of(page)


@pytest.mark.parametrize(
    ("rows", "drawn"),
    [
        (["#H..S", "G..#.", "#S.H."], ["#H..S", "G..#.", "#S.H."]),
        (["S.GH", "..##"], ["S.G", "..#"]),  # no step touches the hole
        (["SG#.", "####"], None),  # nor the second state
    ],
)
def test_a_maze_logged_without_its_map_is_drawn_from_its_moves(rows, drawn):
    Path("maze.txt").write_text("\n".join(rows))
    log = lexibot.run("oneway", world="maze.txt", trials=2).log
    alter_experiment(log, "world.plan", None)
    with lexibot.RunLog(log) as stored:
        plan = stored.experiment.world.plan
    assert (plan and plan.rows) == drawn


def test_a_studys_curves_start_before_the_first_round():
    study = lexibot.study("lexicon", rule="aco", runs=2, max_rounds=3, log="study")
    for line, run in zip(learning_curves(study).axes[0].lines, study.runs, strict=True):
        with lexibot.RunLog(run.log) as log:
            first = LexiconPage(log, read_timeline(log)).first_efficiency()
            logged = [played.efficiency for played in log.rounds()]
        assert line.get_xydata().tolist() == [[*point] for point in enumerate([first, *logged])]


def test_a_single_meaning_has_no_curve_of_information():
    run = lexibot.run("lexicon", rule="naming", meanings=1)
    assert "information" not in figures_of(lexibot.report(run))


def test_a_run_in_which_nobody_met_gets_a_page():
    run = lexibot.run("lexicon", topology="arena", range=0.001, max_rounds=4)
    assert run.exchanges == 0
    assert set(figures_of(lexibot.report(run))) == {"network", "dictionary", "disagreement"}


def test_a_long_path_is_laid_out_without_folds():
    hops = np.abs(np.subtract.outer(range(30), range(30)))
    spots = positions("file", 30, [(place, place + 1) for place in range(29)])
    distances = np.linalg.norm(spots[:, None] - spots, axis=2)
    assert np.corrcoef(hops.ravel(), distances.ravel())[0, 1] > 0.99


def test_the_success_curve_accounts_for_every_exchange():
    run = lexibot.run("lexicon", rule="aco", robots=7)
    with lexibot.RunLog(run.log) as log:
        ends, shares = read_curves(log, read_timeline(log), "guess = meaning").success
        successes = sum(played.successes for played in log.rounds())
    assert np.diff([0, *ends]) @ shares / run.rounds == pytest.approx(successes / run.exchanges)


@pytest.mark.parametrize("logarithmic", [False, True])
@pytest.mark.parametrize("total", [1, 29, 61, 10**7 + 1])
def test_stretches_cover_a_run_of_any_length(total, logarithmic):
    edges = Timeline(total, logarithmic).edges(total, 50, shortest=30)
    assert (edges[0], edges[-1]) == (0, total)
    assert len(edges) <= 51
    assert min(np.diff(edges)) >= min(total, 30)


def test_bad_input_is_refused_and_the_log_is_kept():
    log = lexibot.run("lexicon").log
    before = log.read_bytes()
    Path("notes.txt").write_text("no log")
    for arguments, cause in [
        (("missing.sqlite",), "no run log"),
        (("notes.txt",), "run log"),
        (("runs",), "folder"),
        ((log, log), "is a log"),
    ]:
        with pytest.raises(lexibot.BadInput, match=cause):
            lexibot.report(*arguments)
    with pytest.raises(lexibot.BadInput, match="cannot write"):
        lexibot.report(log, figures="notes.txt")
    assert log.read_bytes() == before
    assert not log.with_suffix(".html").exists()


@pytest.mark.slow
def test_a_page_stays_under_5_mb_for_the_largest_team_and_a_million_exchanges():
    """Playing this would take hours, so a short run's log is filled with noise to that size."""
    log = lexibot.run("lexicon", robots=2, meanings=64, max_rounds=1).log
    random = np.random.default_rng(0)
    for table in ["exchanges"] * 14 + ["rounds"] * 4:
        edit(log, f"INSERT INTO {table} SELECT * FROM {table}")
    alter_experiment(log, "settings.robots", 1000)
    edit(log, "REPLACE INTO robots VALUES (?1, 'robot-' || ?1, '', '{}')", zip(range(1000)))
    noise = (
        (robot, rounds, random.integers(32768, size=4096, dtype=np.int16).tobytes())
        for robot in range(1000)
        for rounds in range(17)
    )
    edit(log, "REPLACE INTO history VALUES (?, ?, ?)", noise)
    edit(log, "REPLACE INTO final_tables SELECT robot, cells FROM history WHERE rounds = 16")
    page = lexibot.report(log)
    assert "1,048,576" in page.read_text("utf-8")
    assert page.stat().st_size < 5_000_000
