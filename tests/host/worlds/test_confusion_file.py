"""A file of confusions: read as spreadsheets save it, and heard alike on every runtime."""

from collections import Counter
from pathlib import Path

import pytest

import lexibot
from lexibot.inputs.prepare import prepare
from support import cli

CLEAN = "signal,heard,count\n0,0,60\n0,1,30\n0,,10\n1,1,1200\n2,2,5\n2,0,5\n"
COUNTS = [10, 60, 30, 0, 0, 0, 1200, 0, 0, 5, 0, 5]


def room(text=CLEAN, name="room.csv"):
    Path(name).write_text(text, encoding="utf-8", newline="")
    return name


def confusions(text, **settings):
    return prepare("lexicon", {"meanings": 2, "noise": room(text), **settings}).confusions


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Room 2,,\n,,\n" + CLEAN.replace("\n", ",\n") + ",,\n\n",
        CLEAN.replace(",", "\t").upper(),
        CLEAN.replace(",", " , ").replace("60", '"60"').replace(" 1 ,", " 1.0 ,"),
        "count,note,signal,heard\n10,,0,\n50,a,0,0\n10,b,0,0\n30,,0,1\n1200,,1,1\n5,,2,0\n5,,2,2",
    ],
)
def test_a_file_as_people_save_it_reads_the_same(text):
    assert confusions(text) == COUNTS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0,1,30", "0,1,-30", "line 3: count must be"),
        ("0,1,30", "0,1,0.3", "line 3: count must be"),
        ("1200", "1.200", "line 5: count must be"),
        ("1200", "1,200", "line 5: it does not have the heading's columns"),
        ("0,,10", "0,10", "line 4: it does not have the heading's columns"),
        ("0,,10", "#N/A,,10", "line 4: signal must be"),
        ("0,,10", ",0,10", "line 4: signal must be"),
        ("0,,10", "0,-1,10", "line 4: heard must be .* or empty"),
        ("1,1,1200\n", "", "line 5: signal 1 is missing"),
        ("1200", "0", "line 5: signal 1 is missing by here, or has no count"),
        ("2,0,5", "2,3,5", "line 7: signal 3 is not one of the run's 3"),
        ("signal,heard,count\n", "", "line 1: the heading must name"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(old, new, message):
    with pytest.raises(lexibot.BadInput, match=f"^room.csv, {message}"):
        confusions(CLEAN.replace(old, new))


def test_the_file_must_cover_the_signals_of_the_run():
    with pytest.raises(lexibot.BadInput, match="line 7: signal 3 is missing"):
        confusions(CLEAN, meanings=4)
    with pytest.raises(lexibot.BadInput, match="line 6: signal 2 is not one of the run's 2"):
        confusions(CLEAN, signals=2)
    assert "from 0 to 1, or a .csv file" in cli.refusal("run", "lexicon", "--noise", "10%")


def test_signals_arrive_in_the_files_shares():
    channel = prepare("lexicon", {"meanings": 2, "noise": room()}).channel()
    channel.tune(1, 0)
    for signal, shares in enumerate([{-1: 0.1, 0: 0.6, 1: 0.3}, {1: 1}, {0: 0.5, 2: 0.5}]):
        heard = Counter(channel.carry(signal) for _ in range(10_000))
        assert {h: n / 10_000 for h, n in heard.items()} == pytest.approx(shares, abs=0.02)


@pytest.mark.parametrize(
    "settings",
    [
        lexibot.Lexicon(meanings=3, robots=3, feedback="pointing", noise="room.csv", patience=15),
        lexibot.Oneway(states=3, trials=30, noise="room.csv", seed=5),
    ],
    ids=lambda settings: settings.game,
)
def test_one_digest_on_every_runtime_and_a_log_that_needs_no_file(settings):
    room()
    run = lexibot.run(settings)
    assert lexibot.run(settings, on="micropython").digest == run.digest
    assert lexibot.run(settings, on="micropython", link="udp").digest == run.digest
    assert lexibot.simulate(settings, 1)["digest"][0] == run.digest
    Path("room.csv").unlink()
    assert lexibot.verify(run).digest == run.digest
    rows = lexibot.load(run).exchanges
    answer = rows["guess" if settings.game == "lexicon" else "action"]
    assert set(answer[rows["heard"] == -1]) == {-1}
    assert 'id="heard"' in lexibot.report(run).read_text("utf-8")


def test_a_receiver_that_misses_a_signal_keeps_the_reward_of_its_last_move():
    """It learns what it would from the same moves with no signal missed."""
    world = "gym:CliffWalking-v1"
    lines = "".join(f"{signal},{signal},1\n{signal},,1\n" for signal in range(48))
    noise = room("signal,heard,count\n" + lines)
    run = lexibot.run("oneway", rule="q", world=world, trials=1, noise=noise)
    experiment = prepare("oneway", {"rule": "q", "world": world})
    game = experiment.build()
    game.start(0)
    reward = 0
    with lexibot.RunLog(run) as log:
        for row in (row for row in log.exchanges() if row.heard >= 0):
            assert game.receiver.step(row.heard, reward) == row.action
            reward = row.reward
    assert list(game.receiver.table.cells) == list(run.tables[1].ravel())
