"""One run as a page."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from lexibot.measures.measure import EFFICIENCY
from lexibot.reports import language_figures, slider, time_figures
from lexibot.reports.command_line import repeat_command, repeat_conditions
from lexibot.reports.curves import POINTS, read_curves, read_timeline
from lexibot.reports.figure_kit import inline, save_figures, styled
from lexibot.reports.game_page import GamePage, page_type
from lexibot.reports.heading import heading
from lexibot.reports.page import page_output, write_page
from lexibot.runlog.reader import RunLog
from lexibot.runlog.rows import FaultKind
from lexibot.runlog.tallies import count_faults, over_stretches, tally_links
from lexibot.settings.declarations import spelled
from lexibot.util import shell
from lexibot.util.text import duration

MOST_FAULTS, DETAIL_LENGTH = 200, 300
MOST_NAMES = 8_000  # of robots, in the sentences on who disagrees


def report_run(log: str | Path, out: str | Path | None, figures: str | Path | None) -> Path:
    """Draw a run as a page, by default beside its log."""
    with RunLog(log) as stored, styled():
        output = page_output(out, stored.path.with_suffix(".html"), figures)
        experiment = stored.experiment
        page = page_type(experiment.settings.game)(stored, read_timeline(stored))
        drawn, links = dict(_figures(page)), _links(page)
        shown = {name: f for name, f in drawn.items() if name != "latency" or links["links"]}
        write_page(
            page.template,
            output,
            figures={name: (inline(figure), figure.get_label()) for name, figure in shown.items()},
            slider=slider.moments(page, drawn.get("learning")),
            tables=slider.tables(page),
            robots=page.robots,
            word_headings=page.word_headings,
            account=experiment.account(page.standing, MOST_NAMES),
            **_results(page),
            **_origin(stored),
            **links,
            **page.context(),
        )
        if figures:
            drawn["tables"] = language_figures.tables(experiment, page.last, page.robots)
            save_figures(drawn | page.stage_figures(), figures)
    return output.path


def _figures(page: GamePage) -> Iterator[tuple[str, Figure]]:
    experiment, log, snapshots = page.experiment, page.log, page.snapshots
    played = page.last.rounds and log.count("exchanges")
    curves = read_curves(log, page.timeline, page.exchange_succeeded()) if played else None
    names = experiment.meaning_names()
    yield (
        "dictionary",
        language_figures.forming(
            [f"{snapshot.rounds:,}" for snapshot in snapshots],
            [
                [[row[m] for m in page.meanings] for row in s.choices[: experiment.speakers]]
                for s in snapshots
            ],
            [names[meaning] for meaning in page.meanings],
            page.dictionary_title,
            f"{experiment.round_noun}s played",
        ),
    )
    yield from page.figures(curves)
    if curves:
        if experiment.settings.noise or experiment.physical_signals:
            yield "heard", language_figures.hearing(_confusions(log))
        yield "learning", time_figures.learning(page, curves)
        if len(page.meanings) > 1:
            yield "information", time_figures.information(page)
        yield "latency", time_figures.latency(page, curves, _fault_rounds(log, page.last.rounds))


def _confusions(log: RunLog) -> NDArray[np.int64]:
    """Count how often each signal was heard as each. The last column counts those missed."""
    signals = log.experiment.signals
    counts = np.zeros((signals, signals + 1), np.int64)
    query = "SELECT signal, heard, count(*) FROM exchanges GROUP BY signal, heard"
    for signal, heard, count in log.database.execute(query):
        counts[signal, heard] = count
    return counts


def _fault_rounds(log: RunLog, rounds: int) -> list[int]:
    """List the rounds that had faults, thinned to what a figure can show.

    Faults after the last round count with it.
    """
    query = "SELECT min(round) FROM faults WHERE kind != ? GROUP BY round * ? / ?"
    firsts = log.database.execute(query, (FaultKind.PRINT, POINTS, rounds))
    return [min(first, rounds - 1) for (first,) in firsts]


def _results(page: GamePage) -> dict[str, Any]:
    """Gather the page's facts on how far the run has come."""
    log, experiment, outcome, rounds = page.log, page.experiment, page.log.outcome, page.last.rounds
    [(capped,)] = over_stretches(log, "rounds", "sum(ending = 'capped')", [0, rounds])
    [(efficiency,)] = over_stretches(log, "rounds", "max(efficiency)", [rounds - 1, rounds])
    faults = sum(fault.times for fault in count_faults(log))
    so_far = "–" if efficiency is None else EFFICIENCY.worded(efficiency)
    return {
        "outcome": outcome,
        "rounds": rounds,
        "cautions": experiment.cautions({"capped": capped}),
        "by_rule": experiment.measured_by_rule(outcome) if outcome else [],
        "facts": {
            **(experiment.measured(outcome) if outcome else {EFFICIENCY.label: so_far}),
            "Mutual information": f"{page.last.information:.2f} bits",
            f"{experiment.round_noun.title()}s": f"{rounds:,}",
            "Exchanges": f"{log.count('exchanges'):,}",
            **({"Faults": f"{faults:,}"} if faults else {}),
        },
    }


def _origin(log: RunLog) -> dict[str, Any]:
    """Gather the page's facts on what made the run."""
    experiment = log.experiment
    versions = {f"rule {part.name}": part.rule.version for part in experiment.parts}
    return {
        "experiment": experiment,
        "settings": experiment.settings,
        "parts": experiment.parts,
        "heading": heading(experiment),
        "started": log.meta("started"),
        "command": repeat_command(experiment, log.path),
        "conditions": list(repeat_conditions(experiment)),
        "particulars": [
            *((spelled(name), value) for name, value in experiment.setting_columns().items()),
            *((f"version of {name}", v) for name, v in (versions | log.meta("versions")).items()),
            ("log", log.path.name),
        ],
    }


def _links(page: GamePage) -> dict[str, Any]:
    """Make the rows of the tables of links and of faults."""
    log, tallies = page.log, tally_links(page.log)
    troubles = defaultdict(list)
    for count in count_faults(log):
        troubles[count.robot].append(f"{count.kind} ×{count.times:,}")
    links = []
    for place, (name, robot) in enumerate(zip(page.robots, log.robots, strict=True)):
        requests, seconds, worst = tallies.get(place, (0, 0, 0))
        times = map(duration, (seconds / requests, worst)) if requests else ("", "")
        faulty = ", ".join(troubles[robot.name])
        links.append((name, robot.address, f"{requests:,}", *times, faulty))
    called = dict(zip(log.names, page.robots, strict=True))
    faults = [
        (
            fault.round + 1 if fault.round < page.last.rounds or not log.outcome else "the end",
            called.get(fault.robot, fault.robot),
            fault.kind,
            fault.detail[:DETAIL_LENGTH],
        )
        for fault in islice((f for f in log.faults() if f.kind != FaultKind.RETRY), MOST_FAULTS)
    ]
    return {
        "links": links if tallies else [],  # robots within this process have none
        "faults": faults,
        "unlisted_faults": log.count("faults") - len(faults),
        "export_faults": shell.command("lexibot", "export", log.path, "--what", "faults"),
    }
