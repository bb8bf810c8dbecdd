"""A terminal's screen as cells to draw on, with digits that grow to fill their box."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

# Five rows of dots for each character, each row as a binary number
_FONT = {
    "0": (7, 5, 5, 5, 7),
    "1": (2, 6, 2, 2, 7),
    "2": (7, 1, 7, 4, 7),
    "3": (7, 1, 7, 1, 7),
    "4": (5, 5, 7, 1, 1),
    "5": (7, 4, 7, 1, 7),
    "6": (7, 4, 7, 5, 7),
    "7": (7, 1, 1, 1, 1),
    "8": (7, 5, 7, 5, 7),
    "9": (7, 5, 7, 1, 7),
    "?": (7, 1, 3, 0, 2),
    "%": (25, 26, 4, 11, 19),
    "←": (4, 8, 31, 8, 4),
    "→": (4, 2, 31, 2, 4),
    "↑": (4, 14, 21, 4, 4),
    "↓": (4, 4, 21, 14, 4),
}
_HALVES = {"00": " ", "10": "▀", "01": "▄", "11": "█"}  # a cell is two square dots high


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def cut(self, height: int) -> "tuple[Box, Box]":
        """Split the box into its first rows and the rest."""
        height = max(0, min(height, self.height))
        rest = self._replace(y=self.y + height, height=self.height - height)
        return self._replace(height=height), rest


class Canvas:
    """Text is never read as markup, and what falls outside the canvas is dropped."""

    def __init__(self, width: int, height: int) -> None:
        self.box = Box(0, 0, width, height)
        self._characters = [[" "] * width for _ in range(height)]
        self._styles = [[""] * width for _ in range(height)]

    def put(self, x: int, y: int, text: str, style: str = "", most: int | None = None) -> int:
        """Write a line of at most so many cells, and return the column after it."""
        room = self.box.width - x if most is None else min(most, self.box.width - x)
        if not 0 <= y < self.box.height or room < 1:
            return x
        cells = _cells(text)
        if len(cells) > room:
            cells = _cells(set_cell_size(text, room - 1) + "…")
        self._characters[y][x : x + len(cells)] = cells
        self._styles[y][x : x + len(cells)] = [style] * len(cells)
        return x + len(cells)

    def fill(self, box: Box, text: str, style: str, longest: str = "") -> None:
        """Paint a box, with the text in its middle, as large as `longest` could be there."""
        lines = _enlarged(text, longest or text, box.width, box.height)
        above = (box.height - len(lines)) // 2
        for row in range(box.height):
            line = lines[row - above] if 0 <= row - above < len(lines) else ""
            spare = box.width - cell_len(line)
            line = " " * (spare // 2) + line + " " * (spare - spare // 2)
            self.put(box.x, box.y + row, line, style, box.width)

    def lines(self) -> list[list[Segment]]:
        lines = []
        for characters, styles in zip(self._characters, self._styles, strict=True):
            line, start = [], 0
            for style, same in groupby(styles):
                stop = start + len(list(same))
                line.append(Segment("".join(characters[start:stop]), Style.parse(style)))
                start = stop
            lines.append(line)
        return lines


def _cells(text: str) -> list[str]:
    """Give each cell its part of a text. A character may be two cells wide, or take up none."""
    if cell_len(text) == len(text) and max(text, default="") < "\u2e80":
        return list(text)
    cells: list[str] = []
    for character in text:
        if width := cell_len(character):
            cells += [character, ""][:width]
        elif cells:
            cells[-1] += character
    return cells


def _dots(text: str) -> list[str]:
    glyphs = [[f"{row:0{max(_FONT[c]).bit_length()}b}" for row in _FONT[c]] for c in text]
    return ["0".join(row) for row in zip(*glyphs, strict=True)]


@lru_cache(maxsize=1024)
def _enlarged(text: str, longest: str, width: int, height: int) -> list[str]:
    """Draw a text in dots with a margin, or leave it as it is if the font or the room is short."""
    if not text or set(text) - _FONT.keys():
        return [text]
    dots = _dots(text)
    scale = min((width - 2) // len(_dots(longest)[0]), (2 * height - 2) // len(dots))
    if scale < 1:
        return [text]
    rows = ["".join(dot * scale for dot in row) for row in dots for _ in range(scale)]
    spare = 2 * height - len(rows)
    blank = ["0" * len(rows[0])]
    rows = blank * (spare - spare // 2) + rows + blank * (spare // 2)
    pairs = zip(rows[::2], rows[1::2], strict=True)
    return ["".join(_HALVES[a + b] for a, b in zip(*pair, strict=True)) for pair in pairs]
