"""Figures in one style, for pages and for files."""

import io
import math
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure

from lexibot.util.outputs import FIGURE_MARK, FIGURES, Output
from lexibot.util.palette import THEME
from lexibot.util.text import shortened

# On a page, these follow the theme. Any other colour stays as it is.
PAPER, WASH, LINE, MUTED, INK, ACCENT, GOOD, ALARM = (light for light, _ in THEME.values())
COLOURS = (ACCENT, "#e07b28", "#12926a", "#b8478f", "#56b4e9", "#8a6d1d", "#6c56c4", MUTED)
PANEL = (4.2, 2.7)  # inches: as wide as a phone can show whole, and half of a wider page
STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "figure.figsize": (7.0, 3.6),
    "font.family": "DejaVu Sans",
    "font.size": 9,
    "grid.color": LINE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "svg.hashsalt": "lexibot",  # the same data gives the same file
    "text.color": INK,
    "text.parse_math": False,  # a user's name may hold a $
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


def styled() -> AbstractContextManager[None]:
    """Return the context within which figures must be made and saved."""
    return mpl.rc_context(STYLE)


def bare(axes: Axes) -> None:
    """Remove the frame and the tick marks, as suits a grid of coloured cells."""
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelcolor=INK)


def name_ticks(axis: Axis, names: Sequence[str], most: int, length: int = 24) -> None:
    """Put the names along an axis, at even steps if there are more than `most`."""
    step = math.ceil(len(names) / most)
    axis.set_ticks(range(0, len(names), step), shortened(names, length)[::step])


def deepening(colour: str) -> Colormap:
    """Make a scale on which a colour shows ever more against the page, in either theme."""
    return LinearSegmentedColormap.from_list("", [(*to_rgb(colour), 0.08), (*to_rgb(colour), 1)])


def ink_on(colour: Any) -> str:
    """Choose black or white for text on a colour, in either theme."""
    red, green, blue = to_rgb(colour)
    return "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.55 else "white"


def inline(figure: Figure) -> Markup:
    """Render a figure as an element of a page, for the macro `figure` of kit.html."""
    data = io.StringIO()
    # The browser draws the text, so a name may be in a script that matplotlib's font lacks.
    with mpl.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        _lay_out(figure)
        figure.savefig(data, format="svg", transparent=True)
    width, height = figure.get_size_inches()
    shapes = re.sub(r'<g id="[^"]*"', "<g", data.getvalue().partition("</defs>")[2])
    box = f"0 0 {72 * width:g} {72 * height:g}"
    return Markup(f'<svg viewBox="{box}" style="--inches: {width:g}">{shapes}')


def save_figures(figures: Mapping[str, Figure], folder: str | Path) -> None:
    """Save each figure as PNG, SVG and PDF; or none, if one would replace a user's file."""
    files = [
        (figure, Output(Path(folder, name + format.suffixes[0]), format, default=True))
        for name, figure in figures.items()
        for format in FIGURES
    ]
    for figure, output in files:
        save_figure(figure, output)


def save_figure(figure: Figure, output: Output) -> None:
    """Save a figure, marked as Lexibot's own."""
    with output.binary() as file:
        figure.savefig(file, format=output.format.name.lower(), metadata={"Creator": FIGURE_MARK})


def check_figure_folder(folder: str | Path | None) -> None:
    """Refuse, before the work, a folder in which no figure can be saved."""
    if folder:
        Output(Path(folder, "figure.png"), FIGURES[0])


def _lay_out(figure: Figure) -> None:
    """Lay a figure out for good. Left to `savefig`, that would cost a second drawing."""
    if engine := figure.get_layout_engine():
        FigureCanvasSVG(figure)
        figure.set_dpi(72)  # as SVG measures text
        engine.execute(figure)
        with mpl.rc_context({"figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)
