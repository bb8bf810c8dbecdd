"""The live view's picture: the team's dictionary as it forms, and each robot's link."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import accumulate

from rich.cells import cell_len
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from lexibot.coordinator.watcher import Scene
from lexibot.games.rounds import Exchange
from lexibot.measures.language import dictionary
from lexibot.runlog.rows import Fault, FaultKind
from lexibot.util.palette import signal_colour
from lexibot.util.text import counted, duration, percent, printable
from lexicore.fixed import NONE

RECENT = 3  # exchanges shown
OTHER_LINES = 11 + RECENT  # all but the robots' rows
CHIP_WIDTH, NAME_WIDTH, LINK_WIDTH, BAR_WIDTH = 4, 14, 20, 20
LEVELS = "▁▂▃▄▅▆▇█"

GridRow = tuple[Text, Sequence[Text], Text]  # a label, a cell for each meaning, and a link


class Dashboard:
    """Gathers what happens in a run, and draws it.

    Names go in as `Text`, in which rich reads no markup.
    """

    def __init__(self, scene: Scene, place_in_study: str, hint: str) -> None:
        self.efficiencies: deque[float] = deque(maxlen=BAR_WIDTH)
        self._scene = scene
        self._place_in_study = place_in_study
        self._hint = hint
        self._robots = scene.robots
        self._exchanges = scene.exchanges
        self._recent: deque[Exchange] = deque(maxlen=RECENT)
        self._faults: Counter[str] = Counter()
        self._lost: set[str] = set()
        self._latencies: dict[int, str] = {}

    def add_exchange(self, exchange: Exchange) -> None:
        self._exchanges += 1
        self._recent.append(exchange)

    def add_fault(self, fault: Fault) -> None:
        if fault.kind == FaultKind.PRINT:
            return
        if fault.kind == FaultKind.FOUND:
            self._lost.discard(fault.robot)
            return
        self._faults[fault.robot] += 1
        if fault.kind == FaultKind.LOST:
            self._lost.add(fault.robot)

    def picture(self, width: int, height: int) -> Group:
        """Draw the run as it stands, to fit a terminal of this size."""
        caption = self._scene.experiment.choices_caption
        rows = list(self._rows(max(2, height - OTHER_LINES)))
        lines = [*self._heading(), Text(), Text(caption, "dim")]
        closing = [Text(), *self._narration(), Text(self._hint, "dim")]
        for line in (*lines, *closing):
            line.no_wrap, line.overflow = True, "ellipsis"
        return Group(*lines, self._grid(rows, width), *closing)

    def _heading(self) -> Iterator[Text]:
        scene, experiment = self._scene, self._scene.experiment
        settings = experiment.settings
        about = [f"seed {settings.seed}", f"rule {printable(settings.rule)}", self._place_in_study]
        yield Text.assemble((settings.game, "bold"), *(f" · {part}" for part in about if part))
        yield Text(
            f"{experiment.round_noun.title()} {scene.rounds + 1:,}"
            f" of {'at most ' * experiment.stops_when_solved}{scene.max_rounds:,}"
            f" · {counted(self._exchanges, 'exchange')}"
        )
        efficiency = self.efficiencies[-1] if self.efficiencies else None
        filled = int(BAR_WIDTH * (efficiency or 0))
        yield Text.assemble(
            "Efficiency ",
            ("━" * filled, "green"),
            ("─" * (BAR_WIDTH - filled), "dim"),
            (" to come  " if efficiency is None else f" {percent(efficiency)}  ", "bold"),
            ("".join(LEVELS[int(share * (len(LEVELS) - 1))] for share in self.efficiencies), "dim"),
        )

    def _rows(self, room: int) -> Iterator[GridRow]:
        choices, robots = self._scene.choices(), self._robots
        speakers = self._scene.experiment.speakers
        # If some robots must be left out, those with a lost or faulty link stay.
        by_trouble = sorted(
            range(len(robots)),
            key=lambda p: (robots[p] not in self._lost, robots[p] not in self._faults),
        )
        for place in sorted(by_trouble[:room]):
            yield self._robot_row(
                place, [*map(_signal if place < speakers else _act, choices[place])]
            )
        if len(robots) > room:
            yield Text(f"+{len(robots) - room:,} more", "dim"), [], Text()
        if speakers > 1:
            words = dictionary(choices[:speakers])
            yield Text("team", "bold"), [_signal(word.commonest) for word in words], Text()
            shares = [word.speakers / speakers for word in words]
            agreed = [Text(percent(share), "green" if share == 1 else "yellow") for share in shares]
            yield Text("agreed", "bold"), agreed, Text()

    def _robot_row(self, place: int, cells: Sequence[Text]) -> GridRow:
        name = self._robots[place]
        if (seconds := self._scene.latency(place)) is not None:
            self._latencies[place] = duration(seconds)
        link = Text.assemble(("● ", "green"), self._latencies.get(place, "ready"))
        if name in self._lost:
            link = Text("○ lost", "bold red")
        if faults := self._faults[name]:
            link.append(f" {counted(faults, 'fault')}", "yellow")
        return Text(name), cells, link

    def _grid(self, rows: Sequence[GridRow], width: int) -> Table:
        """Lay the rows out with a column for each meaning, as many as fit."""
        names = self._scene.experiment.meaning_names(short=True)
        widths = [min(NAME_WIDTH, max(CHIP_WIDTH, cell_len(name))) for name in names]
        labels = min(NAME_WIDTH, max(label.cell_len for label, _, _ in rows))
        room = width - labels - LINK_WIDTH - 2
        shown = max(1, sum(used <= room for used in accumulate(each + 1 for each in widths)))
        left_out = f"+{len(names) - shown} " if shown < len(names) else ""
        columns = [
            Column(Text(name), width=each, justify="center", no_wrap=True)
            for name, each in zip(names[:shown], widths, strict=False)
        ]
        table = Table(
            Column(width=labels, no_wrap=True),
            *columns,
            Column(Text.assemble((left_out, "dim"), " link"), no_wrap=True),
            box=None,
            padding=(0, 1, 0, 0),
        )
        for label, cells, link in rows:
            table.add_row(label, *(cells[:shown] or [Text()] * shown), Text(" ") + link)
        return table

    def _narration(self) -> Iterator[Text]:
        experiment = self._scene.experiment
        yield from (Text() for _ in range(RECENT - len(self._recent)))
        for exchange in self._recent:
            style = "" if exchange is self._recent[-1] else "dim"
            if (succeeded := experiment.succeeded(exchange)) is not None:
                style += " green" if succeeded else " red"
            yield Text(experiment.narrate(exchange, self._robots), style)


def _act(action: int) -> Text:
    return Text(f" {_number(action)}", "bold")


def _number(choice: int) -> str:
    return "?" if choice == NONE else str(choice)


def _signal(signal: int) -> Text:
    return Text.assemble((f"{_number(signal):^3}", f"bold #ffffff on {signal_colour(signal)}"))
