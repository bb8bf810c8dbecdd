"""A swarm's record: its frozen sample, its exports, its bound, and damage to it."""

import csv
import random
import shutil
from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.radio.heard import judge
from lexibot.runlog import record_writer
from support.damage import trials

# Four MicroPython processes. Once they agreed, robot-3 left and came back, and robot-0 rebooted.
SAMPLE = Path(__file__).parents[2] / "fixtures" / "swarm-format-1.sqlite"
LEXICON = [3, 1, 0]


@pytest.fixture
def sample():
    Path("sound").mkdir()
    return Path(shutil.copy(SAMPLE, "sound/log"))


def exported(log, what):
    lexibot.export(log, "out.csv", what)
    with Path("out.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_format_1(sample):
    record = lexibot.load(sample)
    assert (record.meanings, record.signals) == (["food", "=water", "<home>"], 4)
    assert (record.agreed_at, record.seconds) == (6.558, 25.105)
    assert record.at(record.seconds).lexicon == LEXICON
    assert [change[1:3] for change in record.changes if change.event != "changed"] == [
        *((f"robot-{n}", "joined") for n in range(4)),
        *(("robot-3", "left"), ("robot-3", "joined"), ("robot-0", "rebooted")),
    ]
    for moment in record.moments:
        heard = record.at(moment.seconds)
        assert moment[1:] == (len(heard.robots), heard.settled, heard.efficiency, heard.agreed)


def test_its_parts_as_csv_and_as_frames(sample):
    record = lexibot.load(sample)
    words = {(row["robot"], row["meaning_name"]): row["signal"] for row in exported(sample, None)}
    assert [int(words["robot-2", name]) for name in ("food", "'=water", "<home>")] == LEXICON
    readings = {
        (row["robot"], row["signal"]): row["meaning"] for row in exported(sample, "readings")
    }
    assert [readings["robot-1", str(signal)] for signal in LEXICON] == ["0", "1", "2"]
    assert exported(sample, "moments")[-1]["efficiency"] == "1.0"
    assert list(record.frame("events")["event"]) == [
        row["event"] for row in exported(sample, "events")
    ]
    with pytest.raises(lexibot.BadInput, match="a part of a swarm's record"):
        lexibot.export(sample, what="exchanges")
    with pytest.raises(lexibot.BadInput, match="is a log"):
        lexibot.export(sample, sample)


@pytest.mark.parametrize(
    "use", [lexibot.verify, lexibot.resume, lambda log: lexibot.run("lexicon", start_from=log)]
)
def test_what_needs_a_run_says_why_it_cannot(sample, use):
    with pytest.raises(lexibot.BadInput, match="Timing decided its acts"):
        use(sample)


def test_no_damage_changes_what_is_read(sample):
    uses = {"load": lambda folder: vars(lexibot.load(folder / "log"))}
    assert set(trials("sound", "log", uses, 150)) == {"same", "refused"}


def test_a_team_that_never_rests_stays_within_bounds(monkeypatch):
    monkeypatch.setattr(record_writer, "MAX_CHANGES", 400)
    chance, robots, history = random.Random(1), {}, {}
    with closing(record_writer.RecordWriter(Path("log"), {})) as writer:
        for step in range(1500):
            name = chance.choice("abcd")
            event = chance.choice(["changed", "rebooted", "left"]) if name in robots else "joined"
            robots[name] = lexibot.Vocabulary(*(chance.sample(range(3), 3) for _ in "su"), [*"xyz"])
            if event == "left":
                del robots[name]
            history[step / 4] = judge(dict(robots), step / 4, {name: event})
            writer.add(history[step / 4])
    record = lexibot.load("log")
    assert len(record.moments) <= 400 >= len(record.changes) > 50
    assert record.changes[0].seconds == 0
    ends = [seconds for seconds in history if (seconds + 0.25) % record.grain == 0]
    assert len(ends) >= 3
    for seconds in [*ends, record.seconds]:
        assert record.at(seconds).robots == history[seconds].robots
        moment = [moment for moment in record.moments if moment.seconds <= seconds][-1]
        assert moment.efficiency == history[seconds].efficiency


def test_a_team_at_rest_takes_no_room():
    robots = dict.fromkeys("ab", lexibot.Vocabulary([0, 1], [0, 1]))
    with closing(record_writer.RecordWriter(Path("log"), {})) as writer:
        for second in range(100):
            writer.add(judge(robots, second, {} if second else dict.fromkeys(robots, "joined")))
    record = lexibot.load("log")
    assert (len(record.moments), len(record.changes), record.seconds) == (1, 2, 99)
