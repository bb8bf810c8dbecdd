"""Renders a page that needs no network and no other file."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

import lexibot
from lexibot.reports.figure_kit import check_figure_folder
from lexibot.util import text
from lexibot.util.outputs import HTML, Output
from lexibot.util.palette import THEME, signal_colour

SHORT_CELL, LONG_WORD = 10, 18  # characters: the one is never broken, and the other anywhere
CHARACTER, PADDING = 0.6, 1.0  # in rem: a wide font's digit, and the space around a cell


def _shown(cell: Any) -> str:
    return cell.striptags() if isinstance(cell, Markup) else str(cell)


def _longest_word(cell: Any) -> int:
    shown = _shown(cell)
    return len(shown) if len(shown) <= SHORT_CELL else max(map(len, shown.split(" ")))


def _width_needed(rows: Sequence[Sequence[Any]]) -> int:
    """Estimate the least width, in rem, at which a table breaks none of its words and numbers."""
    words = (max(map(_longest_word, column)) for column in zip(*rows, strict=True))
    return round(sum(CHARACTER * min(word, LONG_WORD) + PADDING for word in words))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("lexibot.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(
    text=text, theme=THEME, signal_colour=signal_colour, width_needed=_width_needed
)
_TEMPLATES.filters["number"] = "{:,.0f}".format
_TEMPLATES.filters["utc"] = lambda unix: time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(unix))
_TEMPLATES.tests["short"] = lambda cell: len(_shown(cell)) <= SHORT_CELL
_TEMPLATES.tests["long"] = lambda cell: _longest_word(cell) > LONG_WORD


def page_output(out: str | Path | None, default: Path, figures: str | Path | None) -> Output:
    """Choose a page's file. If it or the figures' folder is unfit, say so before the work."""
    output = Output(out or default, HTML, default=not out)
    check_figure_folder(figures)
    return output


def write_page(template: str, out: Output, **context: Any) -> None:
    """Render a template to a file. It extends base.html, and fills `title` and `body`."""
    page = _TEMPLATES.get_template(template).render(version=lexibot.__version__, **context)
    with out.text() as file:
        file.write(page)
