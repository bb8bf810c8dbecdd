"""Saved tables, on real MicroPython and real littlefs."""

import shutil
import subprocess
from pathlib import Path

import pytest

import lexibot
from lexibot.benches.processes import write_firmware
from lexibot.boards.firmware import firmware_sources
from lexibot.util.micropython import find_micropython
from support.fixtures import FOLDER

PRELUDE = """
import json, os, vfs
from lexiboard import language, storage
from lexicore import rules
from lexicore.state import State
from lexicore.wire.paths import TABLES

def trained(seed, rule="oneway.q"):
    agent = rules.find(rule)(8, 8)
    agent.sender, agent.alpha = 1, 1234
    agent.start(seed, 2)
    for i in range(200):
        agent.step(i % 8, 100 * seed)
    return agent

def load():
    words = language.load()
    return words and words.agent

def save(agent, rule="oneway.q"):
    storage.save(rule, agent, State(agent, agent.table.cells))

def words(agent):
    state = State(agent, agent.table.cells)
    state.pull()
    return [state.word(i) for i in range(state.words)]

def rewrite(**changes):
    with open(TABLES, "rb") as file:
        header, body = json.loads(file.readline()), file.read()
    header.update(changes)
    with open(TABLES, "wb") as file:
        file.write(json.dumps(header).encode() + b"\\n" + body)

class Flash:
    "Takes `budget` more writes, the last of them only half."

    def __init__(self):
        self.memory = bytearray(b"\\xff" * 512 * 24)
        self.budget = 1 << 20
        vfs.VfsLfs2.mkfs(self)
        vfs.mount(vfs.VfsLfs2(self), "/flash")
        os.chdir("/flash")

    def power_on(self):
        self.budget = 1 << 20
        vfs.umount("/flash")
        vfs.mount(vfs.VfsLfs2(self), "/flash")
        os.chdir("/flash")

    def readblocks(self, block, data, offset=0):
        data[:] = self.memory[512 * block + offset :][: len(data)]

    def writeblocks(self, block, data, offset=0):
        self.budget -= 1
        size = len(data) if self.budget > 0 else len(data) // 2 if self.budget == 0 else 0
        self.memory[512 * block + offset : 512 * block + offset + size] = data[:size]
        return 0 if self.budget > 0 else -5

    def ioctl(self, operation, block):
        if operation == 6:
            return self.writeblocks(block, b"\\xff" * 512)
        return {4: 24, 5: 512}.get(operation, 0)
"""


def on_micropython(script):
    write_firmware(Path("firmware"), firmware_sources())
    done = subprocess.run(
        [find_micropython(), "-c", PRELUDE + script],
        env={"MICROPYPATH": f"{Path('firmware').resolve()}:.frozen"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.split("\n")[:-1]


def test_all_of_the_state_comes_back():
    script = """
print(load(), storage.summary())
save(trained(1))
print(words(load()) == words(trained(1)), sorted(storage.summary().items()))
"""
    assert on_micropython(script) == [
        "None None",
        "True [('columns', 8), ('game', 'oneway'), ('rows', 8), ('rule', 'oneway.q')]",
    ]


def test_a_power_cut_at_any_write_leaves_the_old_tables_or_the_new():
    script = """
flash, old, new = Flash(), trained(1), trained(2)
for budget in range(1, 60):
    save(old)
    flash.budget = budget
    try:
        save(new)
    except OSError:
        pass
    flash.power_on()
    print([words(old), words(new)].index(words(load())))
"""
    outcomes = on_micropython(script)
    assert (outcomes[0], outcomes[-1]) == ("0", "1")


def test_a_full_filesystem_fails_the_save_and_keeps_the_old_tables():
    script = """
Flash()
save(trained(1))
try:
    with open("filler", "wb") as file:
        while True:
            file.write(bytes(256))
            file.flush()
except OSError:
    pass
try:
    save(rules.find("oneway.q")(32, 32))
except OSError as error:
    print(error.errno, words(load()) == words(trained(1)), sorted(os.listdir()))
"""
    assert on_micropython(script) == ["28 True ['filler', 'lexibot.tables']"]


@pytest.mark.parametrize(
    "change",
    [
        "rules.find('oneway.q').VERSION += 1",
        "old = rules.find('oneway.q')\n"
        "class Later(old):\n"
        "    def __init__(self, *size):\n"
        "        super().__init__(*size)\n"
        "        self.added = 7\n"
        "rules.find = lambda name: Later",
        "rewrite(rule='rule_removed')",
    ],
    ids=["new version", "more state", "rule gone"],
)
def test_the_table_outlives_its_rule(change):
    script = f"""
saved = trained(1)
save(saved)
{change}
agent = load()
print(agent.table.cells == saved.table.cells, agent.sender, getattr(agent, "alpha", 1234))
"""
    assert on_micropython(script) == ["True 1 1234"]


@pytest.mark.parametrize(
    ("harm", "problem"),
    [
        ("rewrite(format=2)", "saved by a later release"),
        ("f = open(TABLES, 'r+b'); f.seek(-9, 2); f.write(b'x'); f.close()", "damaged"),
        ("open(TABLES, 'w').close()", "damaged"),
    ],
)
def test_unusable_tables_are_named_and_not_loaded(harm, problem):
    script = f"save(trained(1))\n{harm}\nprint(load(), storage.summary()['problem'])"
    assert on_micropython(script) == [f"None {problem}"]


def test_tables_saved_in_format_1_still_open():
    shutil.copy(FOLDER / "format-1" / "lexibot.tables", ".")
    with lexibot.RunLog(shutil.copy(FOLDER / "format-1" / "oneway.sqlite", ".")) as log:
        expected = list(log.final_cells()[0])
    assert on_micropython("print(list(load().table.cells))") == [str(expected)]
