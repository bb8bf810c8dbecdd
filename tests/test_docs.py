"""The manual's `sh` blocks run as written, its other commands parse, and its links work."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language="sh"):
    pattern = rf"^```{language}\n(.*?)^```"
    return "".join(re.findall(pattern, page.read_text("utf-8"), re.MULTILINE | re.DOTALL))


def script(page):
    """The page's shell commands, and then its Python if that stands by itself."""
    python = blocks(page, "python")
    whole = python.startswith("import lexibot")
    return blocks(page) + (f"python -c {shlex.quote(python)}" if whole else "")


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, folder):
    path, _, anchor = link.partition("#")
    return (folder / path).exists() and (not anchor or anchor in anchors(folder / path))


@pytest.mark.slow
@pytest.mark.posix
@pytest.mark.parametrize("page", [*filter(script, PAGES)], ids=lambda page: page.name)
def test_commands(page):
    shutil.copytree(ROOT / "examples", "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script(page)],
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def test_commands_that_need_hardware_or_a_person_parse():
    sessions = "".join(blocks(page, "console") for page in PAGES)
    lines = re.findall(r"^\$ (lexibot .*)", sessions, re.MULTILINE)
    assert lines
    for line in lines:
        cli.parse(line)


def test_the_readme_shows_what_its_first_command_prints():
    command, *shown = blocks(ROOT / "README.md", "console").split("$ ")[1].splitlines()
    printed = cli.lexibot(*shlex.split(command)[1:]).stdout
    assert printed.startswith("\n".join(shown))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!http)([^)]+)", page.read_text("utf-8"))
    links = [page.name + link if link.startswith("#") else link for link in links]
    assert [link for link in links if not leads_somewhere(link, page.parent)] == []
