"""What `resume` takes from a log, which anyone may have written."""

from pathlib import Path

import pytest

import lexibot
from lexibot.coordinator.run import where_again
from lexibot.settings.where import Where
from support.cable import cabled
from support.home import move_home
from support.worlds import EXAMPLES, written

COUNTED = "open('loads', 'a').write('x')\n"


class Stop(lexibot.Watcher):
    def round_ended(self, played):
        raise KeyboardInterrupt


@pytest.fixture(params=["run", "study"])
def from_elsewhere(request, monkeypatch, tmp_path):
    """Interrupts a run or a study on another computer, and returns how to resume it here."""

    def interrupt(game, **options):
        start, runs = (lexibot.run, ()) if request.param == "run" else (lexibot.study, (2,))
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            move_home(patch, tmp_path / "theirs")
            start(game, *runs, log="log", watcher=Stop(), **options)
        resume = lexibot.resume_study if runs else lexibot.resume
        return lambda **given: resume("log", **given)

    return interrupt


def test_a_world_file_runs_only_once_it_is_named_here(from_elsewhere):
    world = written("arena.py", (EXAMPLES / "arena.py").read_text() + COUNTED)
    resume = from_elsewhere("oneway", world=world, trials=3)
    with pytest.raises(lexibot.BadInput, match=r"if you trust it, add --world .+arena\.py"):
        resume()
    assert Path("loads").read_text() == "x"
    with pytest.raises(KeyboardInterrupt):
        resume(world=world, watcher=Stop())
    resume()
    assert Path("loads").read_text() == "xxx"


def test_an_environment_is_made_only_once_it_is_named_here(from_elsewhere):
    resume = from_elsewhere("oneway", world="gym:FrozenLake-v1", trials=3)
    with pytest.raises(lexibot.BadInput, match="add --world gym:FrozenLake-v1"):
        resume()
    resume(world="gym:FrozenLake-v1")


def test_a_program_runs_only_once_it_is_named_here(from_elsewhere):
    loads = Path("loads").absolute()
    program = str(written("mine.py", COUNTED.replace("'loads'", repr(str(loads)))))
    resume = from_elsewhere("oneway", on="micropython", program=program, trials=3)
    with pytest.raises(lexibot.BadInput, match=r"started with --program /.*mine\.py"):
        resume()
    assert loads.read_text() == "xx"
    resume(program=program)
    assert len(loads.read_text()) > 2


def test_a_port_is_opened_only_once_it_is_named_here_and_robots_keep_their_roles(from_elsewhere):
    with cabled("ada", "bo"):
        resume = from_elsewhere("oneway", port=["ports/1", "ports/0"], trials=3)
        with pytest.raises(lexibot.BadInput, match="started with --port ports/1"):
            resume()

        class Roles(lexibot.Watcher):
            def started(self, scene):
                self.names = scene.robots

        roles = Roles()
        resume(on="boards", watcher=roles)
    assert roles.names == ["bo", "ada"]


RED = {"on": "radio", "team": "red", "address": ("127.0.0.1",)}
NAMES = ("bo", "ada")


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        (RED, {"on": "radio"}, {**RED, "robot": NAMES}),
        (RED, {"robot": ["bo", "cy"]}, {**RED, "robot": ("bo", "cy")}),
        (RED, {"on": "boards"}, {"on": "boards", "robot": NAMES}),
        (RED, {"port": ["a", "b"]}, {"port": ("a", "b")}),
        ({"port": ("a", "b")}, {"on": "virtual"}, {"on": "virtual"}),
        ({"on": "micropython", "link": "udp"}, {"on": "boards"}, {"on": "boards"}),
    ],
)
def test_what_is_kept_when_the_robots_are_chosen_anew(before, changes, after):
    assert where_again(Where(**before), NAMES, changes) == Where(**after)
