"""The page of a `oneway` run: from states to signals to actions, on a map where there is one."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from matplotlib.figure import Figure

from lexibot.games.guidance import Advice, Guidance
from lexibot.reports.curves import Curves, Timeline
from lexibot.reports.figure_kit import INK, PANEL, WASH, bare
from lexibot.reports.game_page import GamePage
from lexibot.reports.snapshots import Snapshot, TableArray
from lexibot.reports.stage_figures import map_figure
from lexibot.reports.time_figures import trial_lengths
from lexibot.runlog.reader import RunLog
from lexibot.util.palette import signal_colour
from lexibot.worlds import TableWorldSpec
from lexibot.worlds.exact import ExactScorer
from lexibot.worlds.floor_plan import ARROWS, MARKS
from lexicore.fixed import NONE

LARGEST_MAP = 4096  # cells


class OnewayPage(GamePage):
    """Adds the map, the way from each state to an action, and the trials' lengths."""

    template = "oneway.html"
    success_label = "goals reached"
    dictionary_title = "The sender's signal"
    word_headings = ("State", "Signal", "Action", "Remark")

    def __init__(self, log: RunLog, timeline: Timeline) -> None:
        super().__init__(log, timeline)
        assert self.experiment.world
        self.world = self.experiment.world
        self.guidance = Guidance(self.world, self.standing.sent)
        self.standing = self.standing._replace(sent=self.guidance.sent)
        self.meanings = self.guidance.states

    def advice(self, snapshot: Snapshot) -> list[Advice]:
        return self.guidance.advice(self.log.cells_after(snapshot.rounds))

    def chance_level(self) -> float | None:
        ways = [len(actions) for actions in self.guidance.forward if actions]
        return fmean(ways) / self.world.actions if ways else None

    def first_efficiency(self) -> float:
        advice = self.advice(self.snapshots[0])
        if isinstance(self.world, TableWorldSpec):
            return fmean([each.helps for each in advice if each.helps is not None] or [0])
        taken = {each.state: tuple(each.actions) for each in advice if each.actions}
        if not (taken and self.world.odds):
            return 0  # no trial has given any evidence yet
        every = tuple(range(self.world.actions))
        scorer = ExactScorer(self.world.odds)
        return float(scorer.score(lambda state: taken.get(state, every), [0] * self.world.states))

    def figures(self, curves: Curves | None) -> Iterator[tuple[str, Figure]]:
        yield "wiring", wiring(self.guidance, self.advice(self.last), self.last.tables[1])
        if curves:
            yield "steps", trial_lengths(self, curves)

    def stage_figures(self) -> dict[str, Figure]:
        return {"map": map_figure(self.map)} if self.map else {}

    def context(self) -> dict[str, Any]:
        world = self.world
        if isinstance(world, TableWorldSpec):
            efficiency = "the share of states in which the greedy choices lead towards the goal"
        elif world.odds:
            efficiency = "the greedy choices' chance of the goal, as a share of the best chance"
        else:
            efficiency = "the evidence, from recent trials, that the greedy choices reach the goal"
        return {
            "efficiency_caption": f"Efficiency is {efficiency}.",
            "world_known": isinstance(world, TableWorldSpec),
            "map": self.map,
        }

    @cached_property
    def map(self) -> dict[str, Any] | None:
        """The map at each moment, for map.js."""
        world, plan = self.world, self.world.plan
        if not plan or sum(map(len, plan.rows)) > LARGEST_MAP:
            return None
        certain = isinstance(world, TableWorldSpec) or bool(
            world.odds and all(len(move) == 1 for move in world.odds.moves)
        )
        return {
            "rows": plan.rows,
            "cells": plan.cells,
            "marks": MARKS,
            "moves": plan.moves,
            "arrows": [ARROWS[move] for move in plan.moves],
            "certain": certain,
            "moments": [
                {
                    "advice": [
                        (a.state, a.one_of(a.signals), a.actions, a.on_path, a.helps)
                        for a in advice
                    ],
                    "path": [
                        (plan.cells[each.state], ahead)
                        for each in advice
                        for action in each.actions
                        if certain and each.on_path
                        if plan.mark(ahead := plan.ahead(each.state, action)) != "#"
                    ],
                }
                for advice in map(self.advice, self.snapshots)
            ],
        }


def wiring(guidance: Guidance, advice: Sequence[Advice], receiver: TableArray) -> Figure:
    """Draw lines from states to signals to actions; for a map, along the path only."""
    path = [each for each in advice if each.on_path or not guidance.world.plan]
    wired = [(each, signal) for each in path if (signal := each.one_of(each.signals)) != NONE]
    signals = list(dict.fromkeys(signal for _, signal in wired))  # in this order, few lines cross
    columns = [each.state for each in path], signals, range(len(guidance.moves))
    figure = Figure(figsize=(PANEL[0], max(PANEL[1], 0.6 + 0.19 * max(map(len, columns)))))
    axes = figure.subplots()

    def spot(column: int, item: int) -> tuple[int, float]:
        return column, -(columns[column].index(item) + 0.5) / len(columns[column])

    def wire(column: int, start: int, end: int, signal: int, style: str = "-") -> None:
        points = zip(spot(column, start), spot(column + 1, end), strict=True)
        axes.plot(*points, style, color=signal_colour(signal), linewidth=1.6)

    for each, signal in wired:
        wire(0, each.state, signal, signal, ":-"[bool(each.actions) and each.helps is not False])
        for action in each.actions:
            if receiver[signal, action] == receiver[signal].max():
                wire(1, signal, action, signal)
    for column, items in enumerate(columns):
        for item in items:
            fill, ink = (signal_colour(item), "white") if column == 1 else (WASH, INK)
            box = {"boxstyle": "round,pad=0.18", "facecolor": fill, "linewidth": 0}
            name = guidance.moves[item].removeprefix("action ") if column == 2 else item
            axes.text(
                *spot(column, item), f" {name} ", bbox=box, color=ink, ha="center", va="center"
            )
    axes.set(title="From state to signal to action", xlim=(-0.2, 2.2), ylim=(-1, 0), yticks=[])
    axes.set_xticks(range(3), ["state", "signal", "action"])
    bare(axes)
    figure.set_label("Lines from states to signals to actions, as the final dictionary lists them.")
    return figure
