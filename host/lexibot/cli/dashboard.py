"""The live view's picture: the efficiency, the language as it forms, and the latest exchanges."""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Sequence
from operator import itemgetter

from lexibot.cli.canvas import Box, Canvas
from lexibot.cli.panels import Glimpse, LinkState, draw_dictionary, draw_map
from lexibot.coordinator.watcher import Scene
from lexibot.games.rounds import Exchange
from lexibot.measures.language import dictionary
from lexibot.runlog.rows import Fault, FaultKind
from lexibot.util.text import counted, duration, percent, printable, shortened

SIDE_WIDTH = 78  # of the efficiency and the exchanges, if they fit beside the language
MOST_RECENT = 100  # exchanges
FINEST = 1000  # the curve keeps no two points closer than this share of the run
LEVELS = " ▁▂▃▄▅▆▇█"
CURVE = "#2f9e6e"


class Dashboard:
    """Gathers what happens in a run. `picture` draws it as it was at the last `look`."""

    def __init__(self, scene: Scene, place_in_study: str) -> None:
        self._scene = scene
        settings = scene.experiment.settings
        rules = " + ".join(printable(part.name) for part in scene.experiment.parts)
        about = [settings.game, f"seed {settings.seed}", f"rule {rules}", place_in_study]
        self._title = " · ".join(filter(None, about))
        self._short_names = shortened([*map(printable, scene.experiment.called(scene.robots))])
        self._exchanges = self._first = scene.exchanges
        self._recent: deque[Exchange] = deque(maxlen=MOST_RECENT)
        self._curve: list[tuple[int, float]] = []  # exchanges and efficiency
        self._faults: Counter[str] = Counter()
        self._lost: set[str] = set()
        self._latencies: dict[int, str] = {}

    def add_exchange(self, exchange: Exchange) -> None:
        self._exchanges += 1
        self._recent.append(exchange)

    def add_efficiency(self, efficiency: float) -> None:
        if not self._curve or self._exchanges - self._curve[-1][0] > self._exchanges // FINEST:
            self._curve.append((self._exchanges, efficiency))

    def add_fault(self, fault: Fault) -> None:
        if fault.kind == FaultKind.FOUND:
            self._lost.discard(fault.robot)
        elif fault.kind != FaultKind.PRINT:
            self._faults[printable(fault.robot)] += 1
        if fault.kind == FaultKind.LOST:
            self._lost.add(fault.robot)

    def look(self) -> None:
        """Take in the run as it stands. Only one of the run's own threads may call this."""
        scene, experiment = self._scene, self._scene.experiment
        self._progress = (
            f"{experiment.round_noun.title()} {min(scene.rounds + 1, scene.max_rounds):,}"
            f" of {'at most ' * experiment.stops_when_solved}{scene.max_rounds:,}"
            f" · {counted(self._exchanges, 'exchange')}"
        )
        if scene.newest is not None:
            self._progress += f" · {self._short_names[scene.newest]} is the newest"
        self._told, self._end = list(self._recent), self._exchanges
        self._efficiency = scene.efficiency()
        if self._efficiency is not None:
            self.add_efficiency(self._efficiency)
        names, choices = scene.robots, scene.choices()
        troubled = [place for place, name in enumerate(names) if name in self._faults]
        self._glimpse = Glimpse(
            experiment,
            self._short_names,
            choices,
            dictionary(choices[: experiment.speakers]),
            {p: self._link(p) for p in (range(len(names)) if scene.linked else troubled)},
            sorted(troubled, key=lambda place: names[place] not in self._lost),
            self._told[-1] if self._told else None,
        )

    def picture(self, width: int, height: int, notes: Sequence[str], hint: str) -> Canvas:
        """Fill a terminal of this size. The last of the notes, and the hint, close the picture."""
        canvas = Canvas(width, height)
        note_lines = max(1, height // 24)
        closing = [*notes[-note_lines:], *filter(None, [hint])]
        for y, line in enumerate(closing, height - len(closing)):
            canvas.put(0, y, printable(line), "dim")
        canvas.put(0, 0, self._title, "bold")
        canvas.put(0, 1, self._progress)
        box = Box(0, 2, width, height - 2 - note_lines - bool(hint))
        if width >= 2 * SIDE_WIDTH:
            side = max(SIDE_WIDTH, width // 3)
            language = Box(0, 3, width - side - 2, box.height - 1)
            efficiency, exchanges = Box(width - side, 0, side, box.height + 2).cut(3 * height // 5)
            exchanges = exchanges.cut(1)[1]
        else:
            efficiency, box = box.cut(max(1, height // 4 - 3))
            language, exchanges = box.cut(box.height - max(1, height // 8))[0], box
        world = self._scene.experiment.world
        if world and world.plan:
            free = draw_map(canvas, language, self._glimpse, world.plan)
        else:
            free = draw_dictionary(canvas, language, self._glimpse)
        self._draw_efficiency(canvas, efficiency)
        self._draw_exchanges(canvas, box.cut(free - box.y)[1] if exchanges is box else exchanges)
        return canvas

    def _link(self, place: int) -> LinkState:
        name = self._scene.robots[place]
        if (seconds := self._scene.latency(place)) is not None:
            self._latencies[place] = duration(seconds)
        faults = counted(self._faults[name], "fault") if name in self._faults else ""
        if name in self._lost:
            return LinkState(f"○ lost {faults}", "bold red")
        latency = f"● {self._latencies.get(place, 'ready')} " if self._scene.linked else ""
        return LinkState(latency + faults, "yellow" if faults else "green")

    def _draw_efficiency(self, canvas: Canvas, box: Box) -> None:
        """Draw it as a bar, in large digits if there is room, and as a curve over the run."""
        line, box = box.cut(1)
        worded = "to come" if self._efficiency is None else percent(self._efficiency)
        x = canvas.put(line.x, line.y, f"Efficiency {worded:>4} ", "bold")
        length = line.x + line.width - x
        filled = int(length * (self._efficiency or 0))
        canvas.put(
            canvas.put(x, line.y, "━" * filled, CURVE), line.y, "─" * (length - filled), "dim"
        )
        if box.height > 10:
            digits, box = box.cut(box.height // 3)
            canvas.fill(digits, worded, "bold")
        if box.height > 3:
            box, axis = box.cut(box.height - 1)
            about = f"Efficiency over exchanges {self._first:,} to {self._end:,}"
            canvas.put(box.x + 5, axis.y, about, "dim")
        columns = box.width - 5
        step = max(1, (self._end - self._first) / max(1, columns - 1))
        marks = (self._first + column * step for column in range(columns))
        places = [
            bisect_right(self._curve, m, key=itemgetter(0)) for m in marks if m < self._end + 1
        ]
        heights = [self._curve[at - 1][1] * 8 * box.height if at else 0 for at in places]
        for row in range(box.height):
            y = box.y + box.height - 1 - row
            label = {0: "0%", box.height - 1: "100%"}.get(row, "") * (box.height > 1)
            bars = "".join(LEVELS[max(0, min(8, int(height) - 8 * row))] for height in heights)
            canvas.put(canvas.put(box.x, y, f"{label:>4}│", "dim"), y, bars, CURVE)

    def _draw_exchanges(self, canvas: Canvas, box: Box) -> None:
        experiment = self._scene.experiment
        shown = self._told[max(0, len(self._told) - box.height) :]
        for y, exchange in enumerate(shown, box.y + box.height - len(shown)):
            style = "bold" if exchange is shown[-1] else "dim"
            if (succeeded := experiment.succeeded(exchange)) is not None:
                style += " green" if succeeded else " red"
            words = printable(experiment.narrate(exchange, self._short_names))
            story, colon, result = words.rpartition(":")  # long names must not crowd this out
            x = canvas.put(box.x, y, story, style, box.width - len(colon + result))
            canvas.put(x, y, colon + result, style)
