"""Real MicroPython on the processors of the ESP32s and the Pico 2, and with a Pico W's sockets."""

import json
from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.boards import mpremote
from lexibot.boards.build import compiled
from lexibot.boards.constants import folded
from lexibot.boards.firmware import current_build, firmware_sources
from lexibot.boards.joining import HOME_PATH
from support.chips import image
from support.fixtures import check_results, write_jobs
from support.radio import NETWORK, PASSWORD, STAND_INS, faults, played, virtual

pytestmark = [pytest.mark.chips, pytest.mark.filterwarnings("ignore::lexibot.Notice")]
chips = pytest.importorskip("tools.chips", exc_type=ImportError)
network = pytest.importorskip("tools.chips.network", exc_type=ImportError)

PROCESSORS = ["xtensa-1.25", "rv32-1.25", "m33-1.25"]
WITH_LWIP = pytest.mark.parametrize("name", ["m33-1.25", "m33-1.26"])
GAME = lexibot.Lexicon(meanings=3)
IDLE_RADIO = """
import gc, time
class Radio:
    def __init__(self, settings):
        self.buffer = bytearray(2048)  # as ESP-NOW's
        self.measured = False
    def send(self, address, packet): pass
    def receive(self, timeout_ms):
        if not self.measured:
            gc.collect()
            held, self.measured = gc.mem_alloc(), True
            with open("held", "w") as file: file.write(str(held))
        time.sleep_ms(timeout_ms)
"""


def copy(chip, files):
    """Put files on a board, by their paths there."""
    for path, data in files.items():
        Path("copy", path).parent.mkdir(parents=True, exist_ok=True)
        Path("copy", path).write_bytes(data)
    chip.mpremote("cp", "-r", *{Path("copy", Path(path).parts[0]) for path in files}, ":")


@pytest.fixture(scope="module")
def fixture_files(tmp_path_factory):
    """The jobs, and the files that play them besides the firmware."""
    folder = tmp_path_factory.mktemp("fixtures")
    jobs = write_jobs(folder)
    paths = [
        *folder.glob("lexicore/games/*.py"),
        folder / "fixture_player.py",
        folder / "jobs.json",
    ]
    return jobs, {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("name", "heap_at"),
    [*((name, chips.PICO_RAM) for name in PROCESSORS), ("rv32-1.25", chips.C6_RAM)],
    ids=[*PROCESSORS, "c6"],
)
def test_the_fixtures_allocate_nothing_as_flash_compiles_them(
    new_chip, fixture_files, name, heap_at
):
    jobs, player = fixture_files
    chip = new_chip(name, heap_kb=4096, heap_at=heap_at)
    sources = folded(firmware_sources())
    del sources[HOME_PATH]  # or joining would rename what the player uses
    files = compiled(sources, mpremote.survey(chip.port).mpy)
    assert files["lexicore/kernels.mpy"][2] >> 2, "the kernels should be machine code"
    copy(chip, files | player)
    results = json.loads(chip.mpremote("exec", "import fixture_player"))
    check_results(results, jobs)
    assert results["narrow"]
    assert 0 <= int(chip.mpremote("eval", "id([])")) % 2**31 - heap_at < 4096 * 1024


def test_a_team_of_all_three_plays_the_virtual_run(new_chip):
    team = [new_chip(name) for name in PROCESSORS]
    ports = [chip.port for chip in team]
    lexibot.flash(ports)
    for pair in (ports[:2], ports[1:]):
        settings = {"rule": "q", "trials": 20}
        assert played(lexibot.run("oneway", port=pair, **settings)) == virtual("oneway", **settings)
    assert played(lexibot.run("lexicon", port=ports)) == virtual(robots=3)
    for chip in team:
        chip.power_cut()
    assert [board.tables["game"] for board in lexibot.list_boards(ports)] == ["lexicon"] * 3


def on_wifi(lan, **setup):
    """Flash the network's boards; return the addresses at which the host calls them."""
    room = json.dumps({"networks": {NETWORK: PASSWORD}}).encode()
    driver = STAND_INS["network.py"].replace(b"../room.json", b"room.json")
    for chip in lan.chips:
        copy(chip, {"network.py": driver, "room.json": room})
    radio = lexibot.RadioSetup(wifi=NETWORK, password=PASSWORD, **setup)
    lexibot.flash([chip.port for chip in lan.chips], radio=radio)
    return [chip.ip for chip in lan.chips]


@WITH_LWIP
def test_eight_robots_with_lwip_play_the_virtual_run(name):
    with closing(network.Network(image(name), 8)) as lan:
        addresses = on_wifi(lan)
        # lwIP holds one packet before 1.26: were packets to cross, every run would have dozens of
        # retries. A busy computer causes some too, but not each time.
        for _ in range(5):
            run = lexibot.run("lexicon", on="radio", address=addresses)
            assert played(run) == virtual(robots=8)
            print("retries:", retries := faults(run).total())
            if retries < 10:
                break
    assert retries < 10


@WITH_LWIP
def test_hostless_robots_find_each_other_by_broadcast(name):
    with closing(network.Network(image(name), 3)) as lan:
        heard = lexibot.listen(until_agreed=True, address=on_wifi(lan, hostless=GAME), wait=60)
    assert (heard.agreed, len(heard.robots), len(set(heard.lexicon))) == (True, 3, 3)


def test_a_hostless_robot_starts_within_the_first_heap_of_an_esp32(new_chip):
    Path("idle.py").write_text(IDLE_RADIO)
    chip = new_chip("xtensa-1.25")
    radio = lexibot.RadioSetup(driver="idle.py", hostless=lexibot.Lexicon(meanings=16))
    lexibot.flash(chip.port, radio=radio)
    held = int(chip.mpremote("cat", "held"))
    print("bytes held:", held)
    assert held < 56 * 1024


@pytest.mark.parametrize("name", PROCESSORS)
def test_a_host_takes_over_a_hostless_robot_for_any_game(new_chip, name):
    Path("idle.py").write_text(IDLE_RADIO)
    ports = [new_chip(name).port for _ in range(2)]
    lexibot.flash(ports, radio=lexibot.RadioSetup(driver="idle.py", hostless=GAME))
    for game, settings in (("oneway", {"rule": "q", "trials": 5}), ("lexicon", {"robots": 2})):
        assert played(lexibot.run(game, port=ports, **settings)) == virtual(game, **settings)


def test_files_with_the_names_of_built_in_modules_do_no_harm(new_chip):
    ours, other = new_chip("m33-1.26"), new_chip("rv32-1.25")
    names = ("json.py", "array.py", "lib/binascii.py", "lib/hashlib/__init__.py")
    copy(ours, dict.fromkeys(names, b"MINE = 1\n"))
    copy(other, {"os.py": b""})
    ports = [ours.port, other.port]
    assert [board.backed_up for board in lexibot.flash(ports)] == [[], []]
    assert played(lexibot.run("lexicon", port=ports)) == virtual(robots=2)
    assert lexibot.restore(ours.port)[0].changed
    assert ours.mpremote("exec", "import json; print(json.MINE)").strip() == "1"


def test_a_boot_file_that_never_ends_is_backed_up(new_chip):
    endless, ending = new_chip("m33-1.26"), new_chip("m33-1.26")
    boot = "import time\nwhile True:\n    time.sleep_ms(300)\n"
    copy(endless, {"boot.py": boot.encode()})
    copy(ending, {"boot.py": b"import time\ntime.sleep(1)\nprint('up')\n"})
    endless.power_cut()
    flashed = lexibot.flash([endless.port, ending.port])
    assert [board.backed_up for board in flashed] == [["boot.py"], []]
    assert {board.build for board in flashed} == {current_build()}
    assert lexibot.restore(endless.port)[0].restored == ["boot.py"]
