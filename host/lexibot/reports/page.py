"""Renders a page that needs no network and no other file."""

from pathlib import Path
from typing import Any

import jinja2

import lexibot
from lexibot.files import replacing

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("lexibot.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_page(template: str, out: str | Path, **context: Any) -> None:
    """The template extends base.html, and fills its blocks `title` and `body`."""
    page = _TEMPLATES.get_template(template).render(version=lexibot.__version__, **context)
    with replacing(out) as draft:
        draft.write_text(page, encoding="utf-8")
