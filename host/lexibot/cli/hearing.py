"""How `listen` and `swarm` show a team's language."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from rich.cells import cell_len, set_cell_size
from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from lexibot.cli import options
from lexibot.radio.heard import Heard
from lexibot.util import shell
from lexibot.util.palette import signal_colour
from lexibot.util.text import aligned, counted, percent
from lexicore.fixed import NONE

LINE_SECONDS = 1.0  # between lines, where there is no terminal to redraw
OTHER_LINES = 6  # of the picture, beside the robots' rows
NAME_WIDTH = 14


def show_hearing(
    listen: Callable[..., Heard], opening: str, log: Path | None, as_json: bool, **how: Any
) -> None:
    """Show the language while `listen` runs, and then as it was heard last. Ctrl-C ends it well.

    The `opening` is printed once the first robots are heard, so that a refusal stands alone.
    """
    view = _View(opening)
    try:
        with view.live:
            listen(log=log, on_heard=view.show, **how)
    except KeyboardInterrupt:
        if view.last is None:
            raise
    heard = view.last
    assert heard
    if as_json:
        options.print_json({**asdict(heard), "log": log and str(log)})
        return
    rows = [["", *heard.robots]]
    for index, meaning in enumerate(heard.meanings):
        says = [words.says[index] if words.says else NONE for words in heard.robots.values()]
        rows.append([meaning, *map(_spelled, says)])
    if heard.meanings:
        click.echo("\n".join(aligned(rows)))
    for name, words in heard.robots.items():
        if words.problem or not words.says:
            click.echo(f"{name}: {words.problem or 'it has no lexicon'}")
    verdict = "They agree" if heard.agreed else "They have not agreed yet"
    click.echo(f"{verdict}: {percent(heard.efficiency)} of what they say would be understood.")
    if log:
        command = shell.command("lexibot", "report", log)
        click.echo(f"Recorded {heard.seconds:,.0f} s. To draw it: {command}")


class _View:
    """Redraws a picture on a terminal, and elsewhere prints a line when something has changed."""

    def __init__(self, opening: str) -> None:
        self._opening = opening
        console = Console(stderr=True)
        self.last: Heard | None = None
        self.live = Live(console=console, auto_refresh=False, transient=True)
        self._printed = 0.0, ""

    def show(self, heard: Heard) -> None:
        first, self.last = self.last is None, heard
        console = self.live.console
        if first:  # which may be all that is asked for
            console.print(Text(self._opening), end="", soft_wrap=True)
            return
        for name, event in heard.events.items():
            if event != "changed":
                console.print(Text(f"{heard.seconds:6.1f} s  {name} {event}"), soft_wrap=True)
        if console.is_interactive:
            self.live.update(_picture(heard, console.height), refresh=True)
            return
        line = f"{_standing(heard)}; words: {' '.join(map(_spelled, heard.lexicon))}"
        if heard.seconds >= self._printed[0] and line != self._printed[1]:
            click.echo(f"{heard.seconds:6.1f} s  {line}", err=True)
            self._printed = heard.seconds + LINE_SECONDS, line


def _standing(heard: Heard) -> str:
    robots = counted(len(heard.robots), "robot")
    standing = f"{robots}, {heard.settled} settled, {percent(heard.efficiency)} understood"
    return standing + ", agreed" * heard.agreed


def _picture(heard: Heard, height: int) -> Group:
    """Draw a row for each robot that fits, with its signal for each meaning."""
    names = [name.removeprefix("meaning ")[:NAME_WIDTH] for name in heard.meanings]
    widths = [max(3, cell_len(name)) for name in names]
    margin = max(map(cell_len, ["team", *heard.robots]))

    def cell(text: str, width: int, style: str = "") -> Text:
        made = Text(text, style)
        made.align("center", width)
        return made

    def row(label: str, signals: list[int], remark: str = "") -> Text:
        chips = (
            cell(_spelled(s), w, f"bold #ffffff on {signal_colour(s)}")
            for s, w in zip(signals, widths, strict=False)
        )
        return Text(" ").join([Text(set_cell_size(label, margin)), *chips, Text(remark, "dim")])

    shown = list(heard.robots.items())[: max(1, height - OTHER_LINES)]
    left_out = len(heard.robots) - len(shown)
    lines = [
        Text(f"{heard.seconds:,.0f} s: {_standing(heard)}", "bold"),
        Text(" ").join([cell("", margin), *map(cell, names, widths)]),
        *(row(name, w.says, w.problem or "settled" * bool(w.settled)) for name, w in shown),
        row("team", heard.lexicon, f"with {left_out} more robots" * (left_out > 0)),
        Text("Ctrl-C stops.", "dim"),
    ]
    for line in lines:
        line.no_wrap, line.overflow = True, "ellipsis"
    return Group(*lines)


def _spelled(signal: int) -> str:
    return "-" if signal == NONE else str(signal)
