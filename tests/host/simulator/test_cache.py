import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from lexibot.simulator.engine import _play
from lexibot.simulator.jit import cache
from lexibot.simulator.jit.fingerprint import fingerprint
from lexibot.simulator.jit.layout import layout_of
from lexicore import kernels, player
from lexicore.games.oneway import OnewayGame
from support import cli


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :]


def key_of(game, **settings):
    return fingerprint(_play, layout_of(prepare(game, settings).build()))


def test_a_sound_file_spares_the_compilation(draws_rightly, compilations):
    assert draws_rightly()
    assert compilations
    compilations.clear()
    assert draws_rightly()
    assert not compilations


def test_another_process_loads_the_code_whatever_the_sizes_and_parameters():
    lexibot.simulate("lexicon", 1, rule="aco", meanings=3, signals=23)
    others = "--rho", 0.6, "--robots", 17, "--meanings", 11, "--signals", 13, "--runs", 1
    done = cli.lexibot("simulate", "lexicon", "--rule", "aco", *others)
    assert "Compiling" not in done.stderr


def test_a_damaged_file_is_compiled_again_and_mended(draws_rightly, compilations):
    draws_rightly()
    (file,) = cache.folder().iterdir()
    sound = file.read_bytes()
    places = [0, sound.find(b"ELF") + 100, random.Random(1).randrange(len(sound))]
    for damaged in [b"", sound[: len(sound) // 2], *(flipped(sound, at) for at in places)]:
        file.write_bytes(damaged)
        compilations.clear()
        assert draws_rightly()
        assert compilations
    compilations.clear()
    assert draws_rightly()
    assert not compilations


def test_a_folder_that_cannot_be_made_costs_only_time(draws_rightly):
    cache.folder().parent.touch()
    assert draws_rightly()


def test_a_full_disk_costs_only_time(draws_rightly, monkeypatch):
    def write_some(path, data):
        with path.open("wb") as file:
            file.write(data[:100])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_some)
    assert draws_rightly()
    assert [file.stat().st_size for file in cache.folder().iterdir()] == [100]
    assert draws_rightly()


@pytest.mark.slow
def test_two_processes_fill_the_cache_at_once(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    script = "import lexibot; print(lexibot.simulate('oneway', 1, rule='q')['digest'][0])"
    both = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in "ab"]
    digests = {process.communicate()[0].decode().strip() for process in both}
    assert digests == {lexibot.run("oneway", rule="q").digest}


def test_the_files_that_were_used_longest_ago_are_dropped(draws_rightly, monkeypatch):
    monkeypatch.setattr(cache, "FILES_KEPT", 3)
    cache.folder().mkdir(parents=True)
    for day in range(5):
        (file := cache.folder() / f"day{day}.code").touch()
        os.utime(file, (86400 * day, 86400 * day))
    draws_rightly()
    assert sorted(file.stem for file in cache.folder().glob("day*")) == ["day3", "day4"]


def test_the_key_follows_the_code_that_is_compiled_and_no_other(monkeypatch):
    lexicon, oneway = key_of("lexicon"), key_of("oneway")
    monkeypatch.setattr(OnewayGame, "over", lambda self: True)
    assert key_of("lexicon") == lexicon
    assert key_of("oneway") != oneway
    with monkeypatch.context() as patch:
        patch.setattr(player, "NONE", -2)
        assert key_of("lexicon") != lexicon
    monkeypatch.setattr(kernels.next_random, "__code__", (lambda state: 4).__code__)
    assert key_of("lexicon") != lexicon


def test_comments_and_docstrings_are_no_part_of_the_key():
    layout = layout_of(prepare("oneway", {}).build())

    def key(body):
        exec(f"def play(image):\n{body}", names := {})
        return fingerprint(names["play"], layout)

    assert key(' "One."\n return 1') == key(' "Two."\n # why\n\n return 1') != key(" return 2")
