"""A swarm's record as a page."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lexibot.measures.disagreement import disagreements
from lexibot.measures.language import dictionary
from lexibot.radio.heard import Heard, Vocabulary
from lexibot.reports.curves import Timeline
from lexibot.reports.figure_kit import COLOURS, inline, save_figures, styled
from lexibot.reports.language_figures import forming
from lexibot.reports.page import page_output, write_page
from lexibot.reports.time_figures import as_shares, legend, mark, over_time
from lexibot.runlog.record import Change, SwarmRecord
from lexibot.util.palette import signal_colour
from lexibot.util.text import share
from lexicore.fixed import NONE

POINTS = 600  # on a curve
DRAWN_STAGES, SLIDER_STAGES = 12, 60
MOST_EVENTS, MOST_NAMES = 200, 400


def report_swarm(record: SwarmRecord, out: str | Path | None, figures: str | Path | None) -> Path:
    """Draw a record as a page, by default beside it."""
    page = page_output(out, record.path.with_suffix(".html"), figures)
    # If the robots were switched off before the listener, the end is when they were last there.
    ends = [m.seconds for m in record.moments if m.robots > 1] or [record.moments[0].seconds]
    last = record.at(ends[-1])
    events = [
        c for c in record.changes if c.event != "changed" and c.seconds > record.moments[0].seconds
    ]
    talkers = {name: words for name, words in last.robots.items() if words.says}
    says = [words.says for words in talkers.values()]
    understands = [words.understands for words in talkers.values()]
    with styled():
        drawn = {"learning": _efficiency(record), "robots": _presence(record, events)}
        if record.meanings:
            drawn["dictionary"] = _forming(record, _stages(record, last, DRAWN_STAGES))
        write_page(
            "swarm.html",
            page,
            record=record,
            last=last,
            figures={name: (inline(figure), figure.get_label()) for name, figure in drawn.items()},
            slider=_slider(record, _stages(record, last, SLIDER_STAGES)),
            words=dictionary(says),
            disagreements=says
            and disagreements(says, understands, record.meanings, [*talkers], MOST_NAMES),
            events=events[:MOST_EVENTS],
            event_count=len(events),
        )
        if figures:
            save_figures(drawn, figures)
    return page.path


def _stages(record: SwarmRecord, last: Heard, most: int) -> list[Heard]:
    """The team at moments spread evenly among its changes, up to the `last`."""
    times = [moment.seconds for moment in record.moments if moment.seconds <= last.seconds]
    places = np.linspace(0, len(times) - 1, min(most, len(times)))
    return [record.at(times[round(place)]) for place in places]


def _slider(record: SwarmRecord, stages: list[Heard]) -> dict[str, Any]:
    """Describe the slider for slider.js, with each robot's state and words at each stage."""
    robots = record.robots
    return {
        "rounds": [round(heard.seconds, 1) for heard in stages],
        "wording": "after # s",
        "colours": [signal_colour(signal) for signal in (*range(record.signals), NONE)],
        "teams": [[_shown(heard.robots.get(name)) for name in robots] for heard in stages],
    }


def _shown(words: Vocabulary | None) -> tuple[str, list[int]]:
    if words is None:
        return "not in range", []
    state = {True: "settled", False: "learning", None: "taught by a host"}[words.settled]
    return words.problem or (state if words.says else "no lexicon"), words.says


def _forming(record: SwarmRecord, stages: list[Heard]) -> Figure:
    times = [f"{heard.seconds:,.{int(heard.seconds < 100)}f}" for heard in stages]
    choices = [[words.says for words in heard.robots.values() if words.says] for heard in stages]
    return forming(times, choices, record.meanings, "The commonest signals", "seconds")


def _efficiency(record: SwarmRecord) -> Figure:
    figure, axes = _over_time(record, "Efficiency")
    _steps(axes, record, "efficiency")
    as_shares(axes)
    first, last = (share(record.moments[at].efficiency) for at in (0, -1))
    figure.set_label(f"Efficiency goes from {first} to {last}.")
    return figure


def _presence(record: SwarmRecord, events: list[Change]) -> Figure:
    figure, axes = _over_time(record, "Robots")
    _steps(axes, record, "robots", label="in range")
    _steps(axes, record, "settled", label="settled", color=COLOURS[2], linestyle="--")
    step = record.seconds / POINTS or 1
    reboots = {c.seconds // step: c.seconds for c in events if c.event == "rebooted"}
    mark(axes, [*reboots.values()], "reboot")
    axes.set_ylim(0, 1.08 * max(moment.robots for moment in record.moments))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    legend(figure)
    end = record.moments[-1]
    figure.set_label(f"At the end, {end.robots} robots are in range and {end.settled} are settled.")
    return figure


def _over_time(record: SwarmRecord, title: str) -> tuple[Figure, Axes]:
    """Make axes whose time is logarithmic if the team agreed within the record's first fiftieth."""
    early = record.agreed_at is not None and 50 * max(1, record.agreed_at) < record.seconds
    return over_time("seconds", Timeline(max(1, math.ceil(record.seconds)), early), title)


def _steps(axes: Axes, record: SwarmRecord, column: str, **style: Any) -> None:
    """Plot a column of the moments, each of which holds until the next."""
    moments = [*record.moments[:: 1 + len(record.moments) // POINTS], record.moments[-1]]
    values = [getattr(moment, column) for moment in moments]
    edges = [*(moment.seconds for moment in moments), max(1, record.seconds)]
    axes.stairs(values, edges, baseline=None, linewidth=1.5, **style)
