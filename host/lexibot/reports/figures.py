"""Figures in one style, for pages and for files."""

import base64
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from lexibot.files import replacing

FORMATS = ("png", "svg", "pdf")
STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.use": True,
    "figure.figsize": (7.0, 3.6),
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "text.parse_math": False,  # a user's name may hold a $
}


@contextmanager
def styled() -> Iterator[None]:
    """Make, embed and save figures inside this."""
    with mpl.rc_context(STYLE):
        yield


def embedded(figure: Figure) -> str:
    """The figure as the `src` of an image."""
    data = io.BytesIO()
    figure.savefig(data, format="svg")
    return "data:image/svg+xml;base64," + base64.b64encode(data.getvalue()).decode()


def save_figures(figures: Mapping[str, Figure], folder: str | Path) -> None:
    for name, figure in figures.items():
        for suffix in FORMATS:
            with replacing(Path(folder, f"{name}.{suffix}")) as draft:
                figure.savefig(draft, format=suffix)
