"""A swarm's record as a page."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lexibot.measures.language import dictionary
from lexibot.radio.heard import Heard
from lexibot.reports.figure_kit import (
    ALARM,
    COLOURS,
    PANEL,
    check_figure_folder,
    inline,
    save_figures,
    styled,
)
from lexibot.reports.page import write_page
from lexibot.runlog.record import Change, SwarmRecord
from lexibot.util.outputs import HTML, Output

POINTS = 600  # on a curve
STAGES = 12  # rows of the table over time
MOST_EVENTS = 200


def report_swarm(record: SwarmRecord, out: str | Path | None, figures: str | Path | None) -> Path:
    """Draw a record as a page, by default beside it."""
    page = Output(out or record.path.with_suffix(".html"), HTML, default=not out)
    check_figure_folder(figures)
    # If the robots were switched off before the listener, the end is when they were last there.
    ends = [m.seconds for m in record.moments if m.robots > 1] or [record.moments[0].seconds]
    last = record.at(ends[-1])
    events = [
        c for c in record.changes if c.event != "changed" and c.seconds > record.moments[0].seconds
    ]
    with styled():
        drawn = {"learning": _efficiency(record), "robots": _presence(record, events)}
        write_page(
            "swarm.html",
            page,
            record=record,
            last=last,
            started=time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(record.started)),
            drawings={name: inline(figure) for name, figure in drawn.items()},
            stages=list(_stages(record)),
            words=dictionary([words.says for words in last.robots.values() if words.says]),
            events=events[:MOST_EVENTS],
            event_count=len(events),
        )
        if figures:
            save_figures(drawn, figures)
    return page.path


def _stages(record: SwarmRecord) -> Iterator[Heard]:
    """Yield the team at moments spread evenly among its changes, from the first to the last."""
    places = np.linspace(0, len(record.moments) - 1, min(STAGES, len(record.moments)))
    return (record.at(record.moments[round(place)].seconds) for place in places)


def _efficiency(record: SwarmRecord) -> Figure:
    figure, axes = _over_time(record, "Efficiency")
    _steps(axes, record, "efficiency")
    axes.set_ylim(0, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _presence(record: SwarmRecord, events: list[Change]) -> Figure:
    figure, axes = _over_time(record, "Robots")
    _steps(axes, record, "robots", label="in range")
    _steps(axes, record, "settled", label="settled", color=COLOURS[2], linestyle="--")
    step = record.seconds / POINTS or 1
    if reboots := {c.seconds // step: c.seconds for c in events if c.event == "rebooted"}:
        heights, frame = [0.04] * len(reboots), axes.get_xaxis_transform()
        axes.plot([*reboots.values()], heights, "x", color=ALARM, label="reboot", transform=frame)
    axes.set_ylim(0, 1.08 * max(moment.robots for moment in record.moments))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside lower center", ncols=3, borderpad=0)
    return figure


def _over_time(record: SwarmRecord, title: str) -> tuple[Figure, Axes]:
    """Make axes whose time is logarithmic if the team agreed within the record's first fiftieth."""
    figure = Figure(figsize=PANEL)
    axes = figure.subplots()
    axes.set(title=title, xlabel="seconds")
    if record.agreed_at is not None and 50 * max(1, record.agreed_at) < record.seconds:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set_xlim(0, 1.02 * max(1, record.seconds))
    axes.grid(axis="y")
    return figure, axes


def _steps(axes: Axes, record: SwarmRecord, column: str, **style: Any) -> None:
    """Plot a column of the moments, each of which holds until the next."""
    moments = [*record.moments[:: 1 + len(record.moments) // POINTS], record.moments[-1]]
    values = [getattr(moment, column) for moment in moments]
    edges = [*(moment.seconds for moment in moments), max(1, record.seconds)]
    axes.stairs(values, edges, baseline=None, linewidth=1.5, **style)
