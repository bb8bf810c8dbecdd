"""A hostless robot's firmware, joined and renamed as `flash` does it, on desktop MicroPython."""

import ast
import os
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.benches.processes import write_firmware
from lexibot.boards.constants import folded
from lexibot.boards.firmware import firmware_sources
from lexibot.boards.joining import HOSTLESS, joined
from lexibot.boards.linker import module_of
from lexibot.boards.renaming import Names, rename
from support.radio import Room, eventually, played, virtual

MY_RULE = Path(__file__).parents[3] / "examples" / "my_rule.py"
PROGRAM = b"""
from lexiboard import language
def emit(signal):
    if words := language.load():
        with open("said", "w") as file:
            file.write(str(words.signal_for(0)))
"""


@pytest.fixture(scope="module")
def modules():
    packages = {path: s for path, s in folded(firmware_sources()).items() if "/" in path}
    return joined(packages, HOSTLESS)


@pytest.fixture
def room(modules, tmp_path):
    with closing(Room(tmp_path / "room", 2)) as room:
        write_firmware(room.folder / "firmware", modules)
        yield room


def test_every_module_still_gives_its_names(modules, room):
    wanted = {
        module_of(path): [
            part.name
            for part in ast.parse(source).body
            if isinstance(part, ast.FunctionDef | ast.ClassDef) and part.name[0] != "_"
        ]
        for path, source in firmware_sources().items()
        if path in modules and Path(path).stem not in ("tones", "esp_now")  # these need a board
    }
    script = f"for m, ns in {wanted}.items(): [getattr(__import__(m, 0, 0, ['x']), n) for n in ns]"
    environment = os.environ | {"MICROPYPATH": f"{room.folder / 'firmware'}:.frozen"}
    subprocess.run([lexibot.find_micropython(), "-c", script], env=environment, check=True)


@pytest.mark.slow
def test_it_runs_a_users_rule_and_program_and_serves_a_host(room):
    game = lexibot.Lexicon(meanings=2, meaning_names=("food", "home"), rule=str(MY_RULE))
    write_firmware(room.folder / "ant", {"program.py": PROGRAM})
    room.add("ant", hostless=game), room.add("bee", hostless=game)
    heard = lexibot.listen(until_agreed=True, address=room.addresses, robot=["ant", "bee"])
    said = room.folder / "ant" / "said"
    eventually(lambda: said.exists() and said.read_text() == str(heard.lexicon[0]))
    for name, settings in (("lexicon", {"robots": 2}), ("oneway", {"rule": "q", "trials": 5})):
        run = lexibot.run(name, on="radio", address=room.addresses, noise=0.1, **settings)
        assert played(run) == virtual(name, noise=0.1, **settings)


def test_only_what_nothing_else_can_reach_is_renamed():
    source = """
class Base:
    def __init__(self, start, step=1):
        self.inner, self.seen, self.quoted, self.index = start, step, 3, 4
    def unused(self): pass
    def total(self):
        return self.inner + self.seen + getattr(self, "quoted") + self.index + self.extra()
class Child(Base):
    def extra(self):
        self.more = 50
        return self.more + self.inner
class Public:
    def method(self, argument): return argument
result = Child(100, step=2).total()
"""
    program = ast.parse(source)
    rename(program, ["Public"], [ast.parse("thing.seen")], Names([source.encode()]))
    exec(ast.unparse(program), names := {})
    assert names["result"] == 259
    assert names["Public"]().method(argument=1) == 1
    words = set(ast.dump(program).split("'"))
    assert words >= {"seen", "quoted", "index", "step"}
    assert not words & {"inner", "unused", "total", "extra", "more", "start"}
