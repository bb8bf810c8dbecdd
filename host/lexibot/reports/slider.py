"""Packs a run's moments for the scripts of its page."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from lexibot.reports.game_page import GamePage
from lexibot.util.palette import signal_colour
from lexibot.util.text import shortened
from lexibot.worlds.floor_plan import action_names
from lexicore.fixed import NONE, ONE

SHADES = 127  # of an entry on the page; its byte's top bit marks the best of a row


def moments(page: GamePage, learning: Figure | None) -> dict[str, Any]:
    """Describe the slider for slider.js. The figure must have been laid out."""
    rounds = [snapshot.rounds for snapshot in page.snapshots]
    signals = range(page.experiment.signals)
    return {
        "rounds": rounds,
        "wording": f"after {page.experiment.round_noun} #",
        "colours": [signal_colour(signal) for signal in (*signals, NONE)],
        "cursor": learning and _cursor(learning, rounds),
    }


def _cursor(figure: Figure, rounds: Sequence[int]) -> dict[str, Any]:
    """Find where each moment lies in a figure, in points from its top left corner."""
    to_figure = figure.axes[0].get_xaxis_transform() + figure.dpi_scale_trans.inverted()
    xs = 72 * to_figure.transform([(played, 0) for played in rounds])[:, 0]
    bottom, top = 72 * (figure.get_figheight() - to_figure.transform([(0, 0), (0, 1)])[:, 1])
    return {"xs": xs.round(1).tolist(), "top": top, "bottom": bottom}


def tables(page: GamePage) -> dict[str, Any]:
    """Pack the tables for tables.js: one byte per entry, by moment and then by robot."""
    experiment, world = page.experiment, page.experiment.world
    held = [table for snapshot in page.snapshots for table in snapshot.tables]
    highest = max(1, *(int(table.max()) for table in held))
    entries = bytearray()
    for table in held:
        best = table == table.max(axis=1, keepdims=True)
        best &= best.sum(axis=1, keepdims=True) == 1
        entries += (np.rint(table * (SHADES / highest)) + (SHADES + 1) * best).astype("B").tobytes()
    shown = len(page.last.tables)
    captions = list(page.robots)
    for part in experiment.parts if experiment.mix else ():
        for place in part.places:
            captions[place] += f" · {part.name}"
    return {
        "speakers": experiment.speakers,
        "noun": experiment.meaning_noun,
        "robots": captions[:shown],
        "shapes": experiment.shapes[:shown],
        "labels": shortened(experiment.meaning_names(short=True)),
        "meanings": experiment.meaning_names(),
        "actions": action_names(world.actions, world.plan) if world else [],
        "highest": highest / ONE,
        "entries": base64.b64encode(entries).decode(),
    }
