"""The live view, as a terminal shows it."""

import re
import signal
from pathlib import Path

import pytest
from rich.cells import cell_len

import lexibot
from lexibot.cli.dashboard import Dashboard
from lexibot.runlog.rows import Fault
from lexibot.util.palette import signal_colour
from support.logs import AWKWARD_NAMES
from support.terminal import Terminal

MAZE = Path(__file__).parents[3] / "examples" / "maze.txt"
NAMES = [*AWKWARD_NAMES[:4], "猫"]


class Noting(lexibot.Watcher):
    """Notes the efficiency and the choices after each exchange."""

    pauses = True

    def started(self, scene):
        self.scene, self.moments = scene, []

    def exchanged(self, exchange):
        self.moments.append((exchange, self.scene.efficiency(), self.scene.choices()))


def step_to(terminal, count):
    terminal.wait_for(lambda t: re.search(r"· [1-9]\d* exchange", t.text))
    terminal.type("\n" * (count - int(re.search(r"· (\d+) exchange", terminal.text)[1])))
    terminal.wait_for(f"· {count} exchange")


def painted(terminal):
    """The share of the screen that has a colour of its own."""
    screen = terminal.screen
    cells = [screen.buffer[y][x] for y in range(screen.lines) for x in range(screen.columns)]
    return sum(cell.bg != "default" for cell in cells) / len(cells)


def pictures(game, sizes, faults=(), **options):
    """The view's lines after a run's first round, for each size of terminal."""

    class Looking(lexibot.Watcher):
        def started(self, scene):
            self.dashboard = Dashboard(scene, "")

        def exchanged(self, exchange):
            self.dashboard.add_exchange(exchange)

        def stopped(self):
            for fault in faults:
                self.dashboard.add_fault(fault)
            self.dashboard.look()

    lexibot.run(game, watcher=(looking := Looking()), **options)
    drawn = (looking.dashboard.picture(*size, ["a note"], "a hint").lines() for size in sizes)
    return [["".join(part.text for part in line) for line in lines] for lines in drawn]


def test_each_exchange_shows_who_sends_what_they_learnt_and_the_efficiency():
    run = lexibot.run("lexicon", meanings=NAMES, rule="aco", watcher=(noting := Noting()))
    assert len({efficiency for _, efficiency, _ in noting.moments[:7]}) > 2  # within a round
    arguments = ("run", "lexicon", "--meanings", ",".join(NAMES), "--rule", "aco", "--step")
    with Terminal(*arguments) as terminal:
        for count, (exchange, efficiency, choices) in enumerate(noting.moments[:7], 1):
            step_to(terminal, count)
            assert re.search(rf"Efficiency +{int(100 * efficiency + 1e-9)}%", terminal.text)
            for place, signals in enumerate(choices):
                role = {exchange.speaker: " sends", exchange.listener: " hears"}.get(place, "")
                assert re.search(
                    rf"robot-{place}{role} +{' +'.join(map(str, signals))} *\n", terminal.text
                )
        assert re.search(" +".join(map(re.escape, NAMES)), terminal.text)
        assert " ms" not in terminal.text
        terminal.type("c\n")
        assert terminal.finish() == 0
        assert run.digest in terminal.text
        assert "Logging to" in terminal.text


@pytest.mark.parametrize("game", [("lexicon",), ("oneway", "--world", MAZE)])
def test_the_view_fills_its_terminal_and_follows_a_resize_while_paused(game):
    with Terminal("run", *game, "--step") as terminal:
        step_to(terminal, 2)
        for columns, lines in [(200, 50), (300, 80), (80, 24)]:
            terminal.resize(columns, lines)
            terminal.screen.erase_in_display(2)
            terminal.wait_for(lambda t: t.lines[-1].startswith("Enter plays"))
            assert "2 exchanges" in terminal.lines[1]
            assert any(line.endswith(("─", "━")) for line in terminal.lines)
            assert painted(terminal) > 0.15


def test_a_maze_shows_each_cells_signal_and_move_and_the_receiver():
    lexibot.run("oneway", world=str(MAZE), trials=20, watcher=(noting := Noting()))
    plan, (exchange, _, (signals, actions)) = noting.scene.experiment.world.plan, noting.moments[59]
    with Terminal("run", "oneway", "--world", MAZE, "--trials", 20, "--step") as terminal:
        step_to(terminal, 60)
        names = re.compile(r"(●?)(start|state \d+)(?!;)")
        tiles = [(y, m) for y, line in enumerate(terminal.lines[:18]) for m in names.finditer(line)]
        ys, xs = sorted({y for y, _ in tiles}), sorted({m.start() for _, m in tiles})
        assert [(ys.index(y), xs.index(m.start())) for y, m in tiles] == plan.cells
        for state, (y, match) in enumerate(tiles):
            move = "←↓→↑?"[actions[state]]
            shown = terminal.lines[y + 1][match.start() :].split()[0]
            assert shown == ("?" if signals[state] < 0 else f"{signals[state]}{move}")
            assert bool(match[1]) == (state == exchange.state)
            colour = terminal.screen.buffer[y][match.start()].bg
            assert match[1] or f"#{colour}" == signal_colour(signals[state])
        assert "goal" in terminal.text
        assert "hole" in terminal.text


@pytest.mark.parametrize("pause", [("--step",), ("--pace", 60)])
def test_robots_on_links_show_their_latency_and_ctrl_c_gives_the_screen_back(pause):
    with Terminal("run", "lexicon", "--on", "micropython", "--robots", 4, *pause) as terminal:
        terminal.wait_for("1 exchange")
        assert re.search(r"sends [ \d?]+● [\d.]+ ms", terminal.text)
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.finish() == 1
        assert "lexibot resume" in terminal.text
        assert not terminal.screen.taken
        assert not terminal.screen.cursor.hidden


@pytest.mark.slow
def test_a_studys_lines_and_a_worlds_prints_outlast_the_view():
    world = Path(MAZE.with_name("arena.py")).read_text("utf-8")
    begin = re.search(r"    def reset\(.*:\n", world)[0]
    Path("world.py").write_text(world.replace(begin, f"{begin}        print('a new trial')\n"))
    options = ("--world", "world.py", "--trials", 1, "--max-steps", 2, "--seed", 5, "--runs", 2)
    with Terminal("run", "oneway", *options, "--step", size=(120, 30)) as terminal:
        terminal.wait_for("a new trial")
        terminal.wait_for("Run 1 of 2")
        terminal.type("c\n")
        assert terminal.finish() == 0
        assert terminal.text.count("a new trial") == 2
        assert "Run 2 of 2, seed 6: " in terminal.text


@pytest.mark.slow
def test_a_replay_shows_the_screens_of_its_run():
    options = ("lexicon", "--noise", 0.2, "--seed", 4)
    with Terminal("run", *options, "--log", "a.sqlite", "--step") as terminal:
        step_to(terminal, 45)
        live = terminal.lines[:-2]
        terminal.type("c\n")
        terminal.finish()
        digest = re.search(r"Digest: \w+", terminal.text)[0]
    with Terminal("replay", "a.sqlite", "--step") as terminal:
        step_to(terminal, 45)
        assert terminal.lines[:-2] == live
        terminal.type("c\n")
        assert terminal.finish() == 0
        assert digest in terminal.text


def test_a_split_has_no_commonest_signal():
    options = {"robots": 2, "meanings": 6, "rule": "aco", "learning": "off", "max_rounds": 1}
    first, second = (table.argmax(1) for table in lexibot.run("lexicon", **options).tables)
    [lines] = pictures("lexicon", [(80, 14)], **options)
    words = [str(a) if a == b else "split" for a, b in zip(first, second, strict=True)]
    assert "split" in words
    assert ["commonest", *words] in map(str.split, lines)


def test_long_names_leave_room_for_an_exchanges_result():
    [lines] = pictures("lexicon", [(80, 24)], meanings=["a" * 40, "b" * 40], max_rounds=3)
    assert re.search(r"…: (right|wrong)$", lines[-3])


def test_the_newest_robot_is_named():
    [lines] = pictures("lexicon", [(80, 24)], robots=4, replace_every=2, max_rounds=6)
    assert "robot-2 is the newest" in lines[1]


def test_a_large_team_keeps_the_sender_and_a_lost_robot_on_the_screen():
    options = {"robots": 100, "random_pairs": 1, "max_rounds": 1, "patience": 1}
    lost = [Fault(0, 0, "robot-99", "lost", "")]
    [small] = map("\n".join, pictures("lexicon", [(80, 24)], lost, meanings=30, **options))
    assert re.search(r"robot-99 .* lost 1 fault", small)
    assert re.search(r"robot-\d+ sends +[\d?]+ ", small)
    assert re.search(r"not shown: \d+ more robots and \d+ more meanings", small)
    [large] = map("\n".join, pictures("lexicon", [(200, 50)], **options))
    assert len(set(re.findall(r"robot-\d+", large))) == 100


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("lexicon", {"meanings": ["猫" * 12, "e\u0301", "dog"], "max_rounds": 3}),
        ("oneway", {"world": "lewis", "states": 64, "trials": 1}),
        ("oneway", {"world": "gym:FrozenLake-v1", "trials": 1}),
    ],
)
def test_any_size_of_terminal_is_filled_exactly(game, options):
    sizes = [(w, h) for w in (1, 9, 40, 80, 155, 156, 333) for h in (1, 3, 7, 24, 61)]
    for (width, height), lines in zip(sizes, pictures(game, sizes, **options), strict=True):
        assert [cell_len(line) for line in lines] == [width] * height


def test_a_sender_that_is_torn_between_signals_is_undecided():
    run = lexibot.run(
        "oneway", world=str(MAZE), trials=1, max_steps=9, watcher=(noting := Noting())
    )
    signals, _ = noting.scene.choices()
    tied = [(row == row.max()).sum() > 1 for row in run.tables[0]]
    assert any(tied)
    assert [signal < 0 for signal in signals] == tied
