"""The package's names are typed, and complete enough for an editor."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lexibot
from lexibot.settings import keywords
from tools.keywords import source

PUBLIC = [getattr(lexibot, name) for name in lexibot.__all__]


def test_the_keywords_follow_the_settings():
    assert Path(keywords.__file__).read_text() == source(), "run: python -m tools.keywords"


def annotations_of(thing):
    if inspect.isfunction(thing):
        yield from thing.__annotations__.values()
    elif inspect.isclass(thing):
        fields = inspect.get_annotations(thing)
        yield from (kind for name, kind in fields.items() if not name.startswith("_"))
        for name, member in vars(thing).items():
            if not name.startswith("_") or name == "__init__":
                yield from annotations_of(getattr(member, "fget", getattr(member, "func", member)))


def test_every_type_in_a_public_signature_is_exported():
    named = {
        (thing.__name__, name)
        for thing in PUBLIC
        for annotation in annotations_of(thing)
        for name in re.findall(r"lexibot\.[\w.]*\.(\w+)", str(annotation))
    }
    assert sorted(pair for pair in named if pair[1] not in lexibot.__all__) == []


@pytest.mark.slow
def test_a_type_checker_knows_the_settings():
    Path("script.py").write_text(
        "import lexibot\n"
        "run = lexibot.run('lexicon', robots=3, meanings=['a', 'b'], on='virtual')\n"
        "lexibot.report(run), lexibot.verify(run).rounds, lexibot.sweep('lexicon', rho=[0.1])\n"
        "lexibot.run('lexicon', robbots=3)\n"
        "lexibot.simulate('lexicon', feedback='pointed')\n"
    )
    root = Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-m", "mypy", Path("script.py").resolve()],
        cwd=root,
        capture_output=True,
        text=True,
    )
    assert re.findall(r"script.py:(\d+): error", done.stdout) == ["4", "5"]


def test_a_run_stands_for_its_log_and_gives_its_lexicon():
    run = lexibot.run("lexicon", meanings=["cat", "dog", "ball"])
    assert lexibot.verify(run).digest == lexibot.load(run).outcome.digest == run.digest
    assert run.digest in lexibot.report(run).read_text("utf-8")
    lexibot.export(run, "rounds.csv", "rounds")
    assert len(Path("rounds.csv").read_text().splitlines()) == 1 + run.rounds
    assert lexibot.run("lexicon", meanings=3, start_from=run).solved_at == 0
    assert run.lexicon == dict(zip(["cat", "dog", "ball"], run.tables[0].argmax(1), strict=True))
    assert lexibot.run("oneway", states=2, trials=1, learning="off").lexicon == {0: None, 1: None}


def test_a_radio_of_ones_own_needs_no_second_import():
    subprocess.run([sys.executable, "-c", "import lexibot; lexibot.radio.Radio"], check=True)
