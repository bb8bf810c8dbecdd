"""Renders a page that needs no network and no other file."""

from typing import Any

import jinja2

import lexibot
from lexibot.util.outputs import Output

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("lexibot.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_page(template: str, out: Output, **context: Any) -> None:
    """Render a template to a file. It extends base.html, and fills `title` and `body`."""
    page = _TEMPLATES.get_template(template).render(version=lexibot.__version__, **context)
    with out.text() as file:
        file.write(page)
