"""Ctrl-C does not wait for work that it cannot reach. No test here depends on how long it takes."""

import _thread
import signal
import subprocess
import sys
import threading

import pytest
from numba.core import event

import lexibot
from lexibot.simulator.background import is_compiling
from lexibot.simulator.engine import Engine
from support.cli import COMMAND


def test_ctrl_c_leaves_a_compilation_behind_and_the_next_call_works(draws_rightly):
    caught = threading.Event()

    class Stall(event.Listener):
        def on_start(self, _):
            if not caught.is_set():
                _thread.interrupt_main()
                caught.wait(60)

        def on_end(self, _):
            pass

    with event.install_listener("numba:compile", Stall()), pytest.raises(KeyboardInterrupt):
        draws_rightly()
    assert is_compiling()
    caught.set()
    assert draws_rightly()


def test_ctrl_c_leaves_a_round_behind_and_the_next_call_works(monkeypatch):
    caught, ended = threading.Event(), threading.Event()

    def stall(*_):
        _thread.interrupt_main()
        caught.wait(60)
        ended.set()

    with monkeypatch.context() as patch:
        patch.setattr(Engine, "play_for", stall)
        with pytest.raises(KeyboardInterrupt):
            lexibot.simulate("lexicon", 1)
    assert not ended.is_set()
    caught.set()
    assert lexibot.simulate("lexicon", 1)["digest"][0] == lexibot.run("lexicon").digest


def test_the_threads_of_a_stopped_simulation_end(monkeypatch):
    playing, play_for = [], Engine.play_for

    def interrupted(*arguments):
        playing.append(threading.current_thread())
        threading.Timer(0.2, _thread.interrupt_main).start()
        return play_for(*arguments)

    monkeypatch.setattr(Engine, "play_for", interrupted)
    with pytest.raises(KeyboardInterrupt):  # it would take hours
        lexibot.simulate("lexicon", 1, robots=200, learning="off", max_rounds=10_000_000)
    playing[0].join(60)
    assert not playing[0].is_alive()


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.posix
def test_a_command_stops_while_it_compiles(sent, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    command = [*COMMAND, "simulate", "lexicon", "--out", "runs.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "Compiling" in process.stderr.readline()
        process.send_signal(sent)
        assert process.stderr.read().strip() == "lexibot: stopped"
    assert process.returncode == 1
    assert not list(tmp_path.iterdir())  # not even the machine code, so it did not wait for that


@pytest.mark.parametrize(
    "work",
    [
        "try: signal.raise_signal(signal.SIGINT)\n except KeyboardInterrupt: raise ImportError",
        "weakref.finalize(set(), signal.raise_signal, signal.SIGINT); time.sleep(1000)",
    ],
    ids=["disguised", "dropped"],
)
def test_an_interrupt_that_a_library_hides_still_stops_a_command(work):
    imports = "import signal, time, weakref; from lexibot.cli.interrupts import stoppable"
    script = f"{imports}\nwith stoppable():\n {work}"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert done.stderr.endswith("Abort\n")
