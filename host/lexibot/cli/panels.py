"""The middle of the live view: the team's dictionary, or the map of its world."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, product
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len

from lexibot.cli.canvas import Box, Canvas
from lexibot.games.experiment import Experiment
from lexibot.games.rounds import Exchange
from lexibot.measures.language import Choices, Word
from lexibot.util.palette import signal_colour
from lexibot.util.text import counted, percent, printable, shortened
from lexibot.worlds.floor_plan import ARROWS, FLOOR, MARKS, FloorPlan
from lexicore.fixed import NONE

NOW = "bold #000000 on #ffd84d"  # whatever takes part in the latest exchange
CELL_WIDTH, NAME_WIDTH, LINK_WIDTH = 4, 16, 20
ROLES = (" sends", " hears")
GROUND = {"#": "on #3a3a3a", "G": "bold #000000 on #7ddc8c"}
DANGER = "bold #ff9470 on #000000"


class LinkState(NamedTuple):
    words: str
    style: str


class Glimpse(NamedTuple):
    """What the panels show of a run. It is a copy, so it can be drawn while the run goes on."""

    experiment: Experiment
    robots: Sequence[str]
    choices: Choices
    words: Sequence[Word]
    links: Mapping[int, LinkState]  # by place; empty if the robots have none
    troubled: Sequence[int]  # the places whose links had faults, the lost ones first
    latest: Exchange | None

    @property
    def pair(self) -> tuple[int, ...]:
        """The places of the latest exchange's sender and listener."""
        if not self.latest:
            return ()
        return getattr(self.latest, "speaker", 0), getattr(self.latest, "listener", 1)

    @property
    def longest(self) -> str:
        """The longest number of a signal or an action."""
        return str(max(columns for _, columns in self.experiment.shapes[:2]) - 1)

    @property
    def topic(self) -> int | None:
        """The meaning or state that the latest exchange was about."""
        return getattr(self.latest, self.experiment.meaning_noun, None)


def draw_dictionary(canvas: Canvas, box: Box, glimpse: Glimpse) -> int:
    """Draw a row for each robot and a column for each meaning; return the first free line.

    A large team goes on in blocks to the right, and many meanings in blocks below.
    """
    names = [printable(name) for name in glimpse.experiment.meaning_names(short=True)]
    robots, meanings = len(glimpse.robots), len(names)
    caption, box = box.cut(1)
    labels = min(NAME_WIDTH, max(map(cell_len, glimpse.robots))) + len(ROLES[0]) + 1
    margins = labels + LINK_WIDTH * bool(glimpse.links)
    narrowest = max(CELL_WIDTH, min(NAME_WIDTH // 2, max(map(cell_len, names))) + 1)
    other_rows = 3 if glimpse.experiment.speakers > 1 else 1

    rows = max(1, min(robots, box.height - other_rows))
    columns = max(1, min(meanings, (box.width - margins) // narrowest))
    across = max(1, min(ceil(robots / rows), box.width // (margins + meanings * narrowest)))
    down = max(1, min(ceil(meanings / columns), box.height // (rows + other_rows)))
    places = _kept(robots, across * rows, chain(glimpse.pair, glimpse.troubled))
    topics = _kept(meanings, down * columns, [] if glimpse.topic is None else [glimpse.topic])
    rows, columns = ceil(len(places) / across), ceil(len(topics) / down)
    width, height = box.width // across, box.height // down
    cell_width = max(CELL_WIDTH, (width - margins) // columns)
    tall_rows = rows + (other_rows > 1)  # the team's is as tall as a robot's
    cell_height = max(1, min(cell_width, (height - other_rows + (other_rows > 1)) // tall_rows))

    left_out = {
        "robot": robots - len(places),
        glimpse.experiment.meaning_noun: meanings - len(topics),
    }
    more = " and ".join(counted(count, f"more {noun}") for noun, count in left_out.items() if count)
    ending = f" (not shown: {more})" if more else ""
    x = canvas.put(*caption[:2], glimpse.experiment.choices_caption, "dim", box.width - len(ending))
    canvas.put(x, caption.y, ending, "dim")
    names = shortened(names, cell_width - 1)
    bottom = box.y
    for i, j in product(range(across), range(down)):
        x, y = box.x + i * width, box.y + j * height
        table = _Table(canvas, glimpse, Box(x, y, cell_width, cell_height), labels)
        table.head({topic: names[topic] for topic in topics[j * columns : (j + 1) * columns]})
        for place in places[i * rows : (i + 1) * rows]:
            table.add_robot(place)
        if other_rows > 1 and i == 0:
            table.add_team()
        bottom = max(bottom, table.y)
    return bottom


def _kept(count: int, room: int, wanted: Iterable[int]) -> list[int]:
    """Choose which of so many to show: those that are wanted, and then the first."""
    return sorted(list(dict.fromkeys(chain(wanted, range(min(count, room)))))[:room])


class _Table:
    """Draws one block of the dictionary, row by row."""

    def __init__(self, canvas: Canvas, glimpse: Glimpse, cell: Box, labels: int) -> None:
        self._canvas, self._glimpse, self._labels = canvas, glimpse, labels
        self._longest = glimpse.longest
        self._x, self.y, self._width, self._height = cell

    def head(self, names: Mapping[int, str]) -> None:
        self._topics = list(names)
        now = self._glimpse.topic
        self._add("", "", [(name, NOW if t == now else "bold") for t, name in names.items()], 1)

    def add_robot(self, place: int) -> None:
        glimpse = self._glimpse
        choices = [glimpse.choices[place][topic] for topic in self._topics]
        speaks = place < glimpse.experiment.speakers
        cells = [(_number(choice), _chip(choice) if speaks else "bold") for choice in choices]
        role = dict(zip(glimpse.pair, ROLES, strict=False)).get(place, "")
        style = {ROLES[0]: NOW, ROLES[1]: "bold reverse"}.get(role, "")
        end = self._add(glimpse.robots[place] + role, style, cells, self._height)
        if link := glimpse.links.get(place):
            self._canvas.put(*end, *link, LINK_WIDTH - 1)

    def add_team(self) -> None:
        words = [self._glimpse.words[topic] for topic in self._topics]
        split = "split" if self._width > len("split") else "tie"
        commonest = [
            (split if w.split else _number(w.commonest), _chip(w.commonest)) for w in words
        ]
        self._add("commonest", "bold", commonest, self._height)
        speakers = self._glimpse.experiment.speakers
        agreed = [
            ("all", "bold green")
            if w.speakers == speakers
            else (percent(w.speakers / speakers), "")
            for w in words
        ]
        shown = [
            ("–", "") if w.commonest == NONE else a for w, a in zip(words, agreed, strict=True)
        ]
        self._add("sent by", "bold", shown, 1)

    def _add(
        self, label: str, style: str, cells: Iterable[tuple[str, str]], height: int
    ) -> tuple[int, int]:
        """Draw a row, and return where its label's line ends."""
        filled = max(1, height - 1)
        x, middle = self._x + self._labels, self.y + (filled - 1) // 2
        self._canvas.put(self._x, middle, label, style, self._labels - 1)
        for cell in cells:
            self._canvas.fill(Box(x, self.y, self._width - 1, filled), *cell, self._longest)
            x += self._width
        self.y += height
        return x, middle


def draw_map(canvas: Canvas, box: Box, glimpse: Glimpse, plan: FloorPlan) -> int:
    """Draw each cell's signal and move; return the first free line.

    Of a map that does not fit, the part around the receiver is shown.
    """
    caption, box = box.cut(1 + bool(glimpse.links))
    x = box.x
    for place, link in glimpse.links.items():
        x = canvas.put(x, caption.y + 1, f"{glimpse.robots[place]} {link.words}", link.style) + 2

    rows, columns = len(plan.rows), len(plan.rows[0])
    width = max(CELL_WIDTH, box.width // columns)
    height = max(1, min(width // 2, box.height // rows))
    width = min(width, 5 * height + 1)
    here = plan.cells[glimpse.topic or 0]
    tops = _window(rows, box.height // height, here[0])
    lefts = _window(columns, box.width // width, here[1])
    part = "" if (len(tops), len(lefts)) == (rows, columns) else " (part of the map)"
    about = f"Each cell's signal and move{part}. Yellow marks the latest."
    canvas.put(*caption[:2], about, "dim", box.width)
    longest = glimpse.longest + ARROWS["up"]
    states = {cell: state for state, cell in enumerate(plan.cells)}
    for (y, row), (x, column) in product(enumerate(tops), enumerate(lefts)):
        tile = Box(box.x + x * width, box.y + y * height, width - 1, height - (height > 2))
        mark, state = plan.rows[row][column], states.get((row, column))
        if mark not in FLOOR or state is None:
            canvas.fill(
                tile, _fitting(tile, MARKS[mark], mark) * (mark != "#"), GROUND.get(mark, DANGER)
            )
            continue
        signal, action = (choices[state] for choices in glimpse.choices)
        move = "?" if action == NONE else ARROWS[plan.moves[action]]
        text = _number(signal) + move * (signal != NONE)
        marker, style = ("●", NOW) if state == glimpse.topic else ("", _chip(signal))
        if tile.height == 1:
            canvas.fill(tile, _fitting(tile, marker + text, text), style)
        else:
            canvas.fill(tile.cut(1)[0], "", style)
            canvas.fill(tile.cut(1)[1], text, style, longest)
            name = "start" if mark == "S" else f"state {state}"
            canvas.put(
                *tile[:2],
                _fitting(tile, marker + name, marker + mark.strip(".")),
                style.removeprefix("bold "),
            )
    return box.y + len(tops) * height


def _fitting(box: Box, text: str, shorter: str) -> str:
    return text if len(text) <= box.width else shorter


def _window(count: int, room: int, wanted: int) -> range:
    """Choose the stretch of rows or columns that fits, with the wanted one near its middle."""
    first = max(0, min(wanted - room // 2, count - room))
    return range(first, min(count, first + room))


def _number(choice: int) -> str:
    return "?" if choice == NONE else str(choice)


def _chip(signal: int) -> str:
    return f"bold #ffffff on {signal_colour(signal)}"
