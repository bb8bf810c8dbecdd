"""Run logs in states that a finished run does not leave."""

import json
import sqlite3
from contextlib import closing

import lexibot
from lexibot.runlog.checksums import renew_checksums

AWKWARD_NAMES = ["<b>", "=1+1", "größe", "[red]", "$x$", "</script>", "it's"]


def edit(log, statement, rows=((),)):
    """Change a log as if it had been written so."""
    with closing(sqlite3.connect(log)) as database, database:
        database.executemany(statement, rows)
        renew_checksums(database)


def alter_experiment(log, field, value):
    statement = "UPDATE meta SET value = json_set(value, ?, json(?)) WHERE key = 'experiment'"
    edit(log, statement, [(f"$.{field}", json.dumps(value))])


def rename_robots(log, names):
    edit(log, "UPDATE robots SET name = ? WHERE robot = ?", [(n, p) for p, n in enumerate(names)])


def awkward_log():
    """Of a run whose robots, meanings and fault all have names that could be taken for code."""
    log = lexibot.run("lexicon", robots=len(AWKWARD_NAMES), meanings=AWKWARD_NAMES).log
    rename_robots(log, AWKWARD_NAMES)
    edit(log, "INSERT INTO faults VALUES (0, 1, '<b>', 'lost', '=1+1 <img src=x>')")
    return log


class AfterRounds(lexibot.Watcher):
    """Calls `work(log)` while the run is in progress, once so many rounds are logged."""

    def __init__(self, rounds, work):
        self.rounds, self.work = rounds, work

    def started(self, scene):
        self.log = scene.log
        if self.rounds == 0:
            self.result = self.work(self.log)

    def round_ended(self, played):
        if played.round + 1 == self.rounds:
            self.result = self.work(self.log)
