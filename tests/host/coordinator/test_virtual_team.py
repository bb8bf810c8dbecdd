"""Virtual robots play without frames, and their rounds are logged several at a time."""

import warnings

import pytest

import lexibot
from lexibot.benches.virtual import VirtualBench
from lexibot.runlog import writer

GAMES = [
    ("lexicon", {"rule": "aco", "noise": 0.1, "feedback": "pointing", "newcomers": 1}),
    ("lexicon", {"rule": "aco", "topology": "arena", "priors": "4,1,1,1", "max_rounds": 30}),
    ("oneway", {"noise": 0.1, "trials": 30}),
]


class Framed(VirtualBench):
    """Any other bench is reached through its links."""


class Interrupting(lexibot.Watcher):
    def __init__(self, exchanges):
        self.left = exchanges

    def exchanged(self, exchange):
        self.left -= 1
        if not self.left:
            raise KeyboardInterrupt


def contents(log):
    """All of a log but its times."""
    with lexibot.RunLog(log) as stored:
        tables = ("history", "final_tables", "checkpoint")
        return (
            [row[:-2] for row in stored.exchanges()],
            [row[:-1] for row in stored.rounds()],
            [sorted(stored.database.execute(f"SELECT * FROM {table}")) for table in tables],
            stored.outcome,
        )


@pytest.mark.parametrize(("game", "options"), GAMES)
def test_the_log_is_that_of_robots_behind_links(game, options):
    framed = lexibot.run(game, bench=Framed(), **options)
    assert contents(lexibot.run(game, **options)) == contents(framed)


@pytest.mark.parametrize("held_exchanges", [7, 1000])
@pytest.mark.parametrize(("game", "options"), GAMES)
def test_ctrl_c_keeps_every_whole_round(game, options, held_exchanges, monkeypatch):
    monkeypatch.setattr(writer, "HELD_SECONDS", 1000)
    monkeypatch.setattr(writer, "HELD_EXCHANGES", held_exchanges)
    whole = lexibot.run(game, **options)
    exchanges, rounds, _, outcome = contents(whole)
    stop = whole.exchanges * 2 // 3
    with pytest.raises(KeyboardInterrupt):
        lexibot.run(game, log="a.sqlite", watcher=Interrupting(stop), **options)
    ended = exchanges[stop - 1][0]
    assert contents("a.sqlite")[:2] == ([e for e in exchanges if e[0] < ended], rounds[:ended])
    with warnings.catch_warnings(action="error"):  # a stale checkpoint would be remarked on
        lexibot.resume("a.sqlite")
    assert contents("a.sqlite")[:2] == (exchanges, rounds)
    assert lexibot.verify("a.sqlite").digest == outcome.digest
