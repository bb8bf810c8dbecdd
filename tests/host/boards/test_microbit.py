"""The micro:bit's bundle and, in tests marked `microbit`, the official image on the emulator."""

import random
import struct
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from micropython_microbit_fs import get_files
from serial.tools.list_ports_common import ListPortInfo

import lexibot
from lexibot.boards.linker import linked
from lexibot.boards.microbit import files
from lexibot.boards.microbit.order import Order
from lexibot.boards.microbit.shrinker import shrunk
from lexibot.links import ports
from lexibot.links.connection import Connection, OutOfStep, RobotFailed
from lexibot.links.discovery import open_robot
from lexibot.rules.spec import built_in
from lexibot.settings.games import GAMES
from lexicore.wire import messages as m
from lexicore.wire.line import Decoder, Encoder
from lexicore.wire.paths import SLOTS
from lexicore.wire.remote import pack, unpack
from lexicore.wire.robot import Robot
from support.cli import lexibot as command
from support.cli import lexibot_json, refusal

emulated = pytest.mark.microbit

EXAMPLES = Path(__file__).parents[3] / "examples"
RUNS = {
    "lexicon": {"robots": 2, "meanings": 4, "max_rounds": 6, "seed": 3},
    "oneway": {"states": 4, "trials": 8, "max_steps": 10, "seed": 3},
}
OWNERS_FILES = {
    "main.py": b"from microbit import *\nwhile True:\n    sleep(100)\n",
    "../scores é": bytes(range(256)) * 40,
    "empty": b"",
}


def plays_the_virtual_run(boards, game, **settings):
    settings = RUNS[game] | settings
    played = lexibot.run(game, port=[board.port for board in boards], **settings)
    return played.digest == lexibot.run(game, **settings).digest


def connect(board):
    return Connection(open_robot(board.port, 30, revive=True).link, 30)


def set_up(connection, rule, rows, columns, seed=1):
    connection.ask(m.SETUP, bytes((rows, columns)) + rule.encode())
    connection.ask(m.START, struct.pack("<3H", seed, 0, 0))


def files_on(board):
    return files.survey(board.port).files


def long_rule(lines):
    body = "".join(f"        self.table.add(meaning, signal, {1000 + i})\n" for i in range(lines))
    Path("long.py").write_text(
        "from lexicore.player import Player\n\n\nclass Rule(Player):\n"
        f"    def spoke(self, meaning: int, signal: int, won: bool) -> None:\n{body}"
    )
    return "long.py"


@pytest.mark.parametrize("game", GAMES)
def test_the_default_bundles_leave_room_for_the_tables(game):
    bundle = Order(game, ()).bundle
    assert bundle.size <= 12_000 < bundle.room


@pytest.mark.parametrize(
    ("game", "rule"), [(game, rule) for game in GAMES for rule in built_in(game)]
)
def test_every_built_in_rule_answers_alike_when_bundled(game, rule, monkeypatch):
    """The bundle runs here on CPython, with the moves of a run in place of its serial line."""
    bundle = Order(game, rule).bundle
    moves = [(m.SETUP, b"\5\5" + bundle.label.encode()), (m.START, struct.pack("<3H", 7, 0, 1))]
    chance = random.Random(1)
    for turn in range(200):
        seen, outcome = chance.randrange(5), chance.randrange(m.POINTED + 5)
        if game == "oneway":
            moves.append((m.STEP, struct.pack("<hB", 0, seen)))
            moves += [(m.FINISH, struct.pack("<h", 3000 * outcome))] * (outcome > 6)
        else:
            moves.append((chance.choice((m.SPEAK, m.LISTEN)), bytes((outcome, turn % 5))))
    moves += [(m.READ, b"\x19\0"), (m.CHECK, b"\0")]

    encoder, decoder, twin = Encoder(), Decoder(), Robot()
    frames = (pack(kind, i & 255, payload) for i, (kind, payload) in enumerate(moves))
    line = (b for f in frames for b in encoder.text[: encoder.encode(bytearray(f), len(f))])
    written = bytearray()
    uart = SimpleNamespace(
        readinto=lambda byte: byte.__setitem__(0, next(line)) or 1,
        write=lambda text, size: written.extend(text[:size]),
    )
    display = SimpleNamespace(show=lambda symbol: None)
    monkeypatch.setitem(sys.modules, "microbit", SimpleNamespace(uart=uart, display=display))
    monkeypatch.setitem(sys.modules, "music", SimpleNamespace(pitch=lambda *_, **__: None))
    with pytest.raises(StopIteration):
        exec(bundle.files("a", "2.1.2", None)[files.CODE].replace(b"\r", b"\n"), {})

    answers = [unpack(bytes(decoder.frame[:size]))[2] for b in written if (size := decoder.feed(b))]
    assert answers == [twin.respond(*move) for move in moves]


def test_shrinking_keeps_meanings_and_the_order_of_attributes():
    sources = {
        "kit/__init__.py": b"",
        "kit/sizes.py": b"LIMIT = const(3)\ndef twice(n): return 2 * n\ndef never(): return 'gone'",
    }
    script = """
import kit.sizes, math
from kit import sizes as s
from kit.sizes import LIMIT, twice as double
def twice(LIMIT, by=LIMIT): return LIMIT * by
class Thing:
    LIMIT = LIMIT + 1
    def __init__(self):
        self.signals, self.count, self.signal, self.inner, self.index2 = 5, 1, 4, 3, 2
    def floor(self): return math.floor(2.5) + [7].count(7)
    alias = floor
    def unused(self): return 'gone'
thing = Thing()
report([value for _, value in sorted(thing.__dict__.items())], thing.alias(), thing.LIMIT)
report(twice(5), twice(5, by=4), double(s.LIMIT), kit.sizes.twice(1))
"""
    small, reports = shrunk(linked(script, sources)), []
    exec(small, {"report": lambda *values: reports.append(values)})
    assert reports == [([1, 2, 3, 4, 5], 3, 4), (15, 20, 6, 2)]
    assert "gone" not in small
    assert "signals" not in small


def test_only_methods_that_can_never_run_are_dropped_from_a_base_class():
    script = """
class Base:
    def first(self): return 'gone'
    def second(self): return 'inherited'
class Middle(Base):
    def third(self): return 'named'
class Last(Middle):
    def first(self): return 'new'
    def second(self): return super().second()
class Used:
    def first(self): return 'used'
class Heir(Used):
    def first(self): return Used.first(self)
report(Last().first(), Last().second(), Last().third(), Heir().first())
"""
    small, reports = shrunk(linked(script, {})), []
    exec(small, {"report": lambda *values: reports.append(values)})
    assert reports == [("new", "inherited", "named", "used")]
    assert "gone" not in small


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--game", "chess"), "lexicon or oneway"),
        (("--game", "lexicon", "--rule", "q"), "q is a rule of oneway"),
        (("--rule", "aco", "--rule", "urns"), "holds one rule"),
        (("--program", EXAMPLES / "rover.py"), "does not go with --program"),
        (("--port", "COM3"), "does not go with --port"),
        (("--name", "a", "--name", "b"), "one name"),
    ],
)
def test_an_image_that_cannot_be_made_is_refused(options, cause):
    assert cause in refusal("flash", "--hex", "a.hex", *options)
    assert not Path("a.hex").exists()


def test_an_image_holds_the_robot():
    assert (
        "ada, with the rule oneway.q"
        in command("flash", "--hex", "a.hex", "--name", "ada", "--rule", "q").stdout
    )
    held = {file.name: file.content for file in get_files(Path("a.hex").read_text())}
    board = files.Microbit("", "", held)
    assert (board.flashed, board.config["name"], board.owners_files) == (True, "ada", {})


@emulated
def test_from_an_owners_board_to_both_games_and_back(microbit):
    boards = first, second = microbit(), microbit()
    both = ("--port", first.port, "--port", second.port)
    files.change(first.port, [], OWNERS_FILES)
    first.power_cut()
    [blank] = lexibot.list_boards(second.port)
    assert (blank.kind, blank.state) == ("micro:bit with nRF52833", "blank")

    flashed = lexibot_json("flash", *both, "--name", "ada", "--name", "zoë")["boards"]
    assert [board["backed_up"] for board in flashed] == [sorted(OWNERS_FILES), []]
    assert ZipFile(flashed[0]["archive"]).read("main.py") == OWNERS_FILES["main.py"]
    assert plays_the_virtual_run(boards, "lexicon")
    assert command("flash", *both).stdout.count("already runs") == 2

    assert "`lexibot flash --game oneway`" in command("run", "oneway", *both, status=1).stderr
    command("flash", *both, "--game", "oneway")
    second.power_cut()
    listed = lexibot_json("boards", *both)["boards"][1]
    assert (listed["name"], listed["state"], listed["current"]) == ("zoë", "ready", True)
    assert listed["rules"] == ["oneway.exclusive"]
    assert listed["tables"] == {
        "game": "lexicon",
        "rule": "lexicon.exclusive",
        "rows": 4,
        "columns": 4,
    }
    assert plays_the_virtual_run(boards, "oneway")
    with pytest.raises(lexibot.LexibotError, match="`lexibot flash --game oneway --rule win-stay`"):
        plays_the_virtual_run(boards, "oneway", rule="win-stay")

    command("flash", "--restore", "--port", first.port)
    found = files.survey(first.port)
    assert found.owners_files == OWNERS_FILES
    assert found.config["name"] == "ada"
    assert files.CODE not in found.files


@emulated
@pytest.mark.parametrize("game", GAMES)
def test_a_team_with_a_pico(microbit, flashed_pico, game):
    assert plays_the_virtual_run([microbit(game=game), flashed_pico()], game)


@emulated
def test_a_users_rule(microbit):
    rule = str(EXAMPLES / "my_rule.py")
    boards = [microbit(rule=rule), microbit(rule=rule)]
    assert plays_the_virtual_run(boards, "lexicon", rule=rule)
    assert lexibot.list_boards(boards[0].port)[0].rules == ["my_rule.py"]


@emulated
def test_the_longest_rule_that_fits_runs_and_saves(microbit):
    short = Order(None, long_rule(1)).bundle
    line = Order(None, long_rule(2)).bundle.size - short.size
    rule = long_rule(1 + (short.room - short.size) // line)
    with closing((robot := connect(microbit(rule=rule))).link):
        set_up(robot, next(iter(robot.describe()["installed"]["rules"])), 40, 40)
        robot.ask(m.SAVE)
        robot.ask(m.SAVE)


@emulated
@pytest.mark.parametrize(("game", "saved"), [("lexicon", 36), ("oneway", 28)])
def test_the_largest_tables_play_and_those_in_the_manual_are_saved(microbit, game, saved):
    rule = f"{game}.exclusive"
    with closing((robot := connect(microbit(game=game))).link):
        set_up(robot, rule, saved, saved)
        for _ in range(3):
            robot.ask(m.SAVE)
        twin = Robot()
        for move in [(m.SETUP, b"@@" + rule.encode()), (m.START, bytes(6)), (m.CHECK, b"\0")] * 2:
            assert robot.ask(*move) == twin.respond(*move)
        with pytest.raises(RobotFailed, match="too large for a micro:bit"):
            robot.ask(m.SAVE)
        assert robot.describe()["tables"]["rows"] == saved


@emulated
def test_a_power_cut_in_mid_save_leaves_the_old_tables_or_the_new(microbit):
    board = microbit(name="ada")
    with closing((robot := connect(board)).link):

        def save(columns):
            set_up(robot, "lexicon.exclusive", 2, columns)
            robot.ask(m.SAVE)

        save(8)
        before = board.flash.writes
        save(9)
        writes, outcomes = board.flash.writes - before, set()
        save(8)
        for cut in (1, 5, 20, writes // 2, *range(writes - 4, writes + 1)):
            board.flash.last_write = board.flash.writes + cut
            with pytest.raises(OutOfStep):
                save(9)
            outcomes.add(robot.describe()["tables"]["columns"])
            save(8)
        assert outcomes == {8, 9}


@emulated
def test_the_saved_table_is_the_one_that_was_learned(microbit):
    boards = [microbit(name="ada"), microbit(name="bob")]
    result = lexibot.run("lexicon", port=[board.port for board in boards], **RUNS["lexicon"])
    boards[0].power_cut()
    [saved] = [data for name, data in files_on(boards[0]).items() if name in SLOTS]
    assert saved.split(b"\n", 2)[2].startswith(result.tables[0].astype("<i2").tobytes())
    assert lexibot.list_boards(boards[0].port)[0].state == "stopped"


@emulated
def test_each_signal_has_its_own_picture_and_the_speaker_sounds_it(microbit):
    board = microbit(name="ada")
    with closing((robot := connect(board)).link):
        set_up(robot, "lexicon.exclusive", 2, 64)
        pictures = []
        for signal in range(64):
            robot.ask(m.LISTEN, bytes((m.NO_OUTCOME, signal)))
            pictures.append(repr(board.pixels))
        assert len(set(pictures)) == 64
        assert board.pitches == []
        signal = robot.ask(m.SPEAK, bytes((m.NO_OUTCOME, 0)))[0]
        assert repr(board.pixels) == pictures[signal]
        assert board.pitches == [pytest.approx(500 + 50 * signal, rel=0.005)]
    assert lexibot.identify("ada", board.port).name == "ada"


@emulated
def test_what_a_microbit_cannot_hold_is_refused_and_no_file_changes(microbit):
    board = microbit(name="ada")
    connect(board).link.close()
    writes = board.flash.writes
    for options, cause in [
        (("--rule", long_rule(400)), "a micro:bit has room for"),
        (("--program", EXAMPLES / "rover.py"), "a micro:bit takes no program"),
        (("--espnow",), "a micro:bit takes no radio"),
    ]:
        assert cause in refusal("flash", "--port", board.port, *options)
    assert board.flash.writes == writes
    assert lexibot.list_boards(board.port)[0].state == "ready"


@emulated
def test_microbits_are_found_by_their_usb_id_and_twins_are_renamed(microbit, monkeypatch):
    listing = [ListPortInfo(microbit(name="ada").port, skip_link_detection=True) for _ in range(2)]
    for info in listing:
        info.vid, info.pid, info.serial_number = 0x0D28, 0x0204, "9904360012345678"
    monkeypatch.delenv("LEXIBOT_PORTS")
    monkeypatch.setattr(ports, "comports", lambda: listing)
    assert ["takes no --led" in board.skipped for board in lexibot.flash(led=2)] == [True, True]
    assert [board.name == "ada" for board in lexibot.flash()] == [True, False]


@emulated
def test_a_v1_is_refused_at_its_prompt(microbit, monkeypatch):
    """No v1 is emulated, so a v2 goes by its name."""
    survey = files.survey
    monkeypatch.setattr(
        files, "survey", lambda *a, **k: replace(survey(*a, **k), machine="micro:bit with nRF51822")
    )
    with pytest.raises(lexibot.BadInput, match="micro:bit v1"):
        lexibot.flash(microbit().port)


@emulated
def test_a_full_board_survives_a_cut_flash_an_edit_and_a_restore(microbit):
    board = microbit()
    owned = {"main.py": b"print(1)\n", "data": b"x" * 19_000}
    files.change(board.port, [], owned)
    board.flash.last_write = board.flash.writes + 2000
    with pytest.raises(lexibot.FlashFailed):
        lexibot.flash(board.port)
    lexibot.flash(board.port)

    owned["main.py"] = files_on(board)["main.py"] + b"# mine\n"
    files.change(board.port, [], {"main.py": owned["main.py"]})
    assert lexibot.flash(board.port)[0].backed_up == ["main.py"]
    with closing((robot := connect(board)).link):
        set_up(robot, "lexicon.exclusive", 30, 30)
        robot.ask(m.SAVE)

    [restored] = lexibot.restore(board.port)
    assert files.survey(board.port).owners_files == owned
    assert restored.backed_up[0].startswith("its tables in ")
