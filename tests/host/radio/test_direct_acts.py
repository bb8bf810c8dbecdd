"""Desktop MicroPython robots, over real UDP on loopback."""

from contextlib import closing
from pathlib import Path

import pytest

import lexibot
from lexibot.benches.virtual import VirtualBench
from lexibot.links.virtual import VirtualLink
from lexicore.radio import messages as r
from lexicore.wire import messages as m
from support.cli import lexibot_json, refusal
from support.radio import LossyLoopback, faults, kind_of, played, virtual

TEN = {"robots": 10, "meanings": 7, "seed": 3}
ON_UDP = {"on": "micropython", "link": "udp"}
SET_UP = {None, m.HELLO, m.DESCRIBE, m.SETUP, m.START, m.WRITE, m.READ, m.SAVE}

# The robots' copy of this rule gets another `obey` than the twins'.
TRICKY_RULE = """
from lexicore.rules.lexicon.aco import Rule as Base

class Rule(Base):
    def heard(self, meaning, signal, won):
        super().heard(meaning, signal, won)
        obey("listener")

    def spoke(self, meaning, signal, won):
        super().spoke(meaning, signal, won)
        obey("speaker")

def obey(role):
    pass
"""
ON_ROBOT = """
import os
calls = 0
def obey(role):
    global calls
    calls += role == {role!r}
    if calls == 3 and "done" not in os.listdir(".."):
        open("../done", "w").close()
        {deed}
"""


def run_with_trick(role, deed, **options):
    """One robot does the deed in the middle of an act, once. Its twin does not."""

    def alter(firmware):
        (rule,) = firmware.glob("rule_*.py")
        rule.write_text(TRICKY_RULE + ON_ROBOT.format(role=role, deed=deed))

    with closing(LossyLoopback(alter)) as bench:
        return lexibot.run("lexicon", bench=bench, **options)


@pytest.fixture
def tricky():
    Path("tricky.py").write_text(TRICKY_RULE)
    return {"rule": "tricky.py", "robots": 2, "meanings": 6, "max_rounds": 4}


def test_ten_robots_finish_with_the_virtual_digest():
    options = [f"--{name}={value}" for name, value in (TEN | ON_UDP).items()]
    assert lexibot_json("run", "lexicon", *options)["digest"] == virtual(**TEN)[0]


def check_bad_air(settings, **trouble):
    with closing(LossyLoopback(**trouble)) as bench:
        run = lexibot.run("lexicon", bench=bench, **settings)
    assert played(run) == virtual(**settings)
    assert faults(run)["retry"] or set(trouble) == {"repeated"}


def test_a_bad_air_changes_no_result():
    check_bad_air({"robots": 4, "max_rounds": 2}, lost=0.05, repeated=0.2, reordered=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("trouble", ["lost", "repeated", "reordered"])
def test_ten_robots_finish_with_a_fifth_of_all_packets(trouble):
    check_bad_air(TEN, **{trouble: 0.2})


class Wired(VirtualBench):
    """Virtual robots that are reached by frames, as those of any other bench are."""


def test_the_host_sends_at_most_a_third_of_the_wired_frames(monkeypatch):
    wired = []
    send = VirtualLink.send
    monkeypatch.setattr(VirtualLink, "send", lambda *pair: wired.append(pair[1][0]) or send(*pair))
    lexibot.run("lexicon", bench=Wired(), **TEN)
    with closing(LossyLoopback()) as bench:
        lexibot.run("lexicon", bench=bench, **TEN)
    by_radio = [kind_of(packet) for _, packet in bench.radio.sent]
    assert not {m.SPEAK, m.LISTEN} & set(by_radio)
    counts = [sum(kind not in SET_UP for kind in kinds) for kinds in (by_radio, wired)]
    print("frames by radio and by wire:", counts)
    assert 0 < 3 * counts[0] <= counts[1]


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("lexicon", {"robots": 3, "noise": 0.2, "feedback": "pointing", "newcomers": 1}),
        ("lexicon", {"robots": 2, "noise": 1.0, "rule": "aco", "max_rounds": 3}),
        ("lexicon", {"robots": 3, "meanings": 64, "feedback": "pointing", "max_rounds": 2}),
        ("lexicon", {"robots": 2, "meanings": 9, "max_rounds": 2}),
        ("oneway", {"trials": 5}),
    ],
    ids=str,
)
def test_other_games_match(game, settings):
    assert played(lexibot.run(game, **ON_UDP, **settings)) == virtual(game, **settings)


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("role", ["speaker", pytest.param("listener", marks=pytest.mark.slow)])
def test_a_robot_that_dies_in_mid_act_is_restored_with_its_partner(role, tricky):
    run = run_with_trick(role, "raise SystemExit", wait=2, **tricky)
    assert played(run) == virtual(**tricky)
    assert faults(run)["replay"] >= 1


@pytest.mark.parametrize("role", ["speaker", "listener"])
def test_an_exception_in_mid_act_reaches_the_host(role, tricky):
    with pytest.raises(lexibot.LexibotError, match=r"robot-\d failed with ValueError: jammed"):
        run_with_trick(role, "raise ValueError('jammed')", **tricky)


def test_a_robot_that_reports_other_exchanges_than_its_twins_is_named():
    def alter(firmware):
        player = firmware / "lexicore" / "player.py"
        player.write_text(player.read_text().replace("self.choose_signal(meaning)", "0"))

    disagreement = pytest.raises(lexibot.LexibotError, match="disagrees with its twin")
    with closing(LossyLoopback(alter)) as bench, disagreement:
        lexibot.run("lexicon", bench=bench, robots=2)


@pytest.mark.slow
def test_robots_that_cannot_reach_each_other_stop_the_run():
    class Apart(LossyLoopback):
        def address_of(self, name):
            return super().address_of("robot-0" if acting else name)

    acting = []
    with closing(Apart()) as bench:
        bench.wait = 0
        bench.radio.before_sending = lambda _, p: kind_of(p) == r.EXPECT and acting.append(p)
        with pytest.raises(lexibot.LexibotError, match="answer the host but not each other"):
            lexibot.run("lexicon", bench=bench, robots=3)


@pytest.mark.slow
def test_a_slow_show_of_success_is_no_lost_listener():
    Path("slow.py").write_text(
        "import time\npauses = [3]\n"
        "def show_success():\n    time.sleep(pauses.pop() if pauses else 0)\n"
    )
    run = lexibot.run("lexicon", robots=2, program="slow.py", **ON_UDP)
    assert played(run) == virtual(robots=2)
    assert not faults(run)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--link", "udp"], "--on radio or --on micropython"),
        (["--on", "micropython", "--link", "gateway"], "needs --on radio"),
        (["--team", "red"], "add --on radio"),
        (["--on", "radio", "--address", "127.0.0.1:9"], "no key for the team default"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, advice):
    assert advice in refusal("run", "lexicon", *options)
