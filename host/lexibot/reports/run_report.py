"""One run as a page."""

import base64
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from lexibot.games import phrases
from lexibot.games.experiment import Experiment
from lexibot.games.language import commands, dictionary, meaning_names
from lexibot.reports import language_figures, time_figures
from lexibot.reports.command_line import repeat_command, repeat_conditions
from lexibot.reports.curves import POINTS, Timeline, read_curves, read_timeline
from lexibot.reports.figures import check_figure_folder, embedded, save_figures, styled
from lexibot.reports.page import write_page
from lexibot.reports.snapshots import Snapshot, read_snapshots, steps_forward
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import FaultKind
from lexibot.runlog.tallies import count_faults, count_rows, over_stretches, tally_links
from lexibot.util import text
from lexibot.util.outputs import (
    HTML,
    Output,
)
from lexibot.util.palette import signal_colour
from lexibot.worlds import TableWorldSpec
from lexicore.fixed import NONE, ONE

SHADES = 127  # of an entry on the page; its byte's top bit marks the best of a row
MOST_FAULTS = 200


def report_run(log: str | Path, out: str | Path | None, figures: str | Path | None) -> Path:
    """Draw a run as a page, by default beside its log."""
    with RunLog(log) as stored, styled():
        page = Output(out or stored.path.with_suffix(".html"), HTML, default=not out)
        check_figure_folder(figures)
        experiment = stored.experiment
        robots = [member.name for member in stored.robots]
        timeline = read_timeline(stored)
        snapshots = read_snapshots(stored, timeline)
        drawn = dict(_figures(stored, timeline, snapshots, robots))
        write_page(
            "run.html",
            page,
            images={name: embedded(figure) for name, figure in drawn.items()},
            slider=_slider(experiment, snapshots, robots),
            **_standing(stored, snapshots[-1]),
            **_language(experiment, snapshots[-1], robots),
            **_links(stored),
        )
        if figures:
            drawn["tables"] = language_figures.tables(experiment, snapshots[-1], robots)
            save_figures(drawn, figures)
    return page.path


def _figures(
    log: RunLog, timeline: Timeline, snapshots: Sequence[Snapshot], robots: Sequence[str]
) -> Iterator[tuple[str, Figure]]:
    experiment, last = log.experiment, snapshots[-1]
    lexicon = experiment.settings.game == "lexicon"
    yield "dictionary", language_figures.forming(experiment, snapshots)
    if lexicon:
        yield "disagreement", language_figures.disagreement(experiment, snapshots, robots)
    else:
        yield "wiring", language_figures.wiring(experiment, last)
    if last.rounds:
        curves = read_curves(log, timeline)
        yield "learning", time_figures.learning(experiment, timeline, curves)
        yield "information", time_figures.information(experiment, timeline, snapshots)
        yield (
            "latency",
            time_figures.latency(experiment, timeline, curves, _fault_rounds(log, last.rounds)),
        )
        if not lexicon:
            yield "steps", time_figures.trial_lengths(experiment, timeline, curves)


def _fault_rounds(log: RunLog, rounds: int) -> list[int]:
    """Thinned to what a figure can show. Faults after the last round count with it."""
    query = "SELECT min(round) FROM faults GROUP BY round * ? / ?"
    return [min(first, rounds - 1) for (first,) in log.database.execute(query, (POINTS, rounds))]


def _standing(log: RunLog, last: Snapshot) -> dict[str, Any]:
    """How far the run has come, and what made it."""
    experiment, outcome = log.experiment, log.outcome
    settings = experiment.settings
    [(capped,)] = over_stretches(log, "rounds", "sum(ending = 'capped')", [0, last.rounds])
    [(efficiency,)] = over_stretches(
        log, "rounds", "max(efficiency)", [last.rounds - 1, last.rounds]
    )
    return {
        "phrases": phrases,
        "text": text,
        "signal_colour": signal_colour,
        "log_name": log.path.name,
        "settings": settings,
        "setting_columns": experiment.setting_columns(),
        "shape": experiment.shapes[0],
        "rule": experiment.rule,
        "outcome": outcome,
        "rounds": last.rounds,
        "exchanges": count_rows(log, "exchanges"),
        "efficiency": efficiency,
        "information": last.information,
        "cut_off": phrases.cut_off(settings, capped),
        "started": time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(log.meta("started"))),
        "versions": log.meta("versions"),
        "command": repeat_command(experiment, log.path),
        "conditions": list(repeat_conditions(experiment)),
        "world_known": isinstance(experiment.world, TableWorldSpec),
    }


def _language(experiment: Experiment, last: Snapshot, robots: Sequence[str]) -> dict[str, Any]:
    names = meaning_names(experiment)
    if experiment.settings.game == "lexicon":
        dialects = defaultdict(list)
        for robot, signals in zip(robots, last.choices, strict=True):
            dialects[tuple(signals)].append(robot)
        return {
            "robots": robots,
            "words": list(zip(names, dictionary(last.choices), strict=True)),
            "dialects": sorted(dialects.values(), key=len, reverse=True),
        }
    forward = steps_forward(experiment)
    entries = commands(last.choices)
    states_sending = defaultdict(list)
    rows = []
    for state, (name, (signal, action)) in enumerate(zip(names, entries, strict=True)):
        states_sending[signal].append(name)
        helps = None  # unknown, or the goal is out of reach from here
        if forward is not None and forward[state].any():
            helps = action != NONE and forward[state, action]
        rows.append((name, signal, action, helps))
    shared = {s: states for s, states in states_sending.items() if s != NONE and len(states) > 1}
    return {"robots": robots, "commands": rows, "shared_signals": shared}


def _links(log: RunLog) -> dict[str, Any]:
    fault_counts = count_faults(log)
    by_robot = defaultdict(list)
    for fault in fault_counts:
        by_robot[fault.robot].append(f"{fault.kind} ×{fault.times:,}")
    tallies = tally_links(log)
    return {
        "links": [
            (member, tallies.get(place), ", ".join(by_robot[member.name]))
            for place, member in enumerate(log.robots)
        ],
        "fault_total": sum(fault.times for fault in fault_counts),
        "fault_rows": count_rows(log, "faults"),
        "faults": list(islice((f for f in log.faults() if f.kind != FaultKind.RETRY), MOST_FAULTS)),
    }


def _slider(
    experiment: Experiment, snapshots: Sequence[Snapshot], robots: Sequence[str]
) -> dict[str, Any]:
    """What tables.js draws: a byte an entry, robot after robot, moment after moment."""
    tables = [pair for s in snapshots for pair in zip(s.tables, s.choices, strict=False)]
    highest = max(1, *(int(table.max()) for table, _ in tables))
    entries = bytearray()
    for table, choices in tables:
        best = np.array(choices)[:, None] == np.arange(table.shape[1])
        entries += (np.rint(table * (SHADES / highest)) + (SHADES + 1) * best).astype("B").tobytes()
    shown = len(snapshots[0].tables)
    return {
        "game": experiment.settings.game,
        "roundNoun": phrases.ROUND[experiment.settings.game],
        "rounds": [snapshot.rounds for snapshot in snapshots],
        "robots": robots[:shown],
        "shapes": experiment.shapes[:shown],
        "labels": meaning_names(experiment, short=True),
        "meanings": meaning_names(experiment),
        "colours": [signal_colour(signal) for signal in range(experiment.shapes[0][1])],
        "highest": highest / ONE,
        "entries": base64.b64encode(entries).decode(),
    }
