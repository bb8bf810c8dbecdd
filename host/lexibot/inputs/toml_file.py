"""Experiment files: TOML with `game`, `runs` and any settings, where a list makes an axis."""

import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta, Struct

from lexibot.errors import BadInput
from lexibot.inputs.grid import Grid
from lexibot.inputs.values import checked_values, settings_class
from lexibot.settings.fields import about, declarations, spelled, unknown
from lexibot.settings.games import GAMES, GameSettings
from lexibot.settings.where import Where
from lexibot.util.files import read_text
from lexibot.worlds.outside import GYM

FORMAT = 1
MAX_BYTES = 1_000_000
DEFAULT_RUNS = 1000
MAX_RUNS = 10_000_000

_COMMAND_OPTIONS = {*declarations(Where), "jobs", "log", "out", "scheduler", "store"}
_FILE_OR_BUILT_IN = ("rule", "topology", "world")
_Settings = TypeVar("_Settings", bound=GameSettings)


class _Header(Struct):
    """The keys that are not settings."""

    game: Annotated[str, about("lexicon or oneway")]
    runs: Annotated[int, Meta(ge=1, le=MAX_RUNS), about("Runs of each cell")]
    format: Annotated[int, Meta(ge=1, le=1000), about("The version of this file's format")]


class ExperimentFile(NamedTuple):
    grid: Grid
    runs: int | None = None
    text: str = ""


def checked_runs(runs: Any, default: int) -> int:
    return default if runs is None else int(declarations(_Header)["runs"].check(runs))


def names_file(game: str | Path) -> bool:
    """Whether it stands for an experiment file, not for a game."""
    return game not in GAMES and (bool(PurePath(game).suffix) or Path(game).exists())


def read_experiment(source: str | Path) -> ExperimentFile:
    """A game's name reads as a file with no settings."""
    if not names_file(source):
        return ExperimentFile(Grid(settings_class(str(source)).game, {}))
    path = Path(source)
    text = read_text(path, "the experiment file", MAX_BYTES)
    with blaming(path):
        values = _parse(text)
        fields = declarations(_Header)
        header = {key: _header_value(key, values.pop(key)) for key in fields if key in values}
        if header.get("format", FORMAT) > FORMAT:
            raise BadInput(f"format {header['format']} is from a later Lexibot; upgrade to read it")
        _check_keys(values, header.get("game"))
        settings = {key: _located(key, value, path.parent) for key, value in values.items()}
        for key, value in settings.items():
            with _suggesting(key, value, header["game"]):
                Grid.of(header["game"], {key: value})
        return ExperimentFile(Grid.of(header["game"], settings), header.get("runs"), text)


def resolve(
    source: str | Path | _Settings, overrides: Mapping[str, Any], *, typed: bool = False
) -> tuple[str | _Settings, dict[str, Any], int | None]:
    """The game, settings and `runs` of one experiment. With `typed`, numbers may be text."""
    if not isinstance(source, str | Path):
        return source, dict(overrides), None
    if not names_file(source):
        game = settings_class(str(source)).game
        return game, checked_values(game, overrides, typed=True) if typed else dict(overrides), None
    grid, runs, _ = read_experiment(source)
    grid = grid.overridden(checked_values(grid.game, overrides, typed=typed))
    with blaming(source):
        settings, *others = grid.cells()
    if others:
        axes = ", ".join(map(spelled, grid.axes))
        raise BadInput(
            f"{source} is a grid over {axes}; choose one value of each with its option,"
            f" or play them all: lexibot sweep {shlex.quote(str(source))}"
        )
    return grid.game, checked_values(grid.game, settings), runs


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Say where the bad input is."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    import tomllib  # most commands read no file

    try:
        return tomllib.loads(text, parse_float=_number)
    except (ValueError, RecursionError) as error:
        number = re.search(r"at line (\d+)", str(error))
        line = f" in {text.split(chr(10))[int(number[1]) - 1][:60]!r}" if number else ""
        raise BadInput(
            f"not valid TOML{line}: {error}\nWrite each key once, as in:"
            " rule = 'aco', rho = 0.3, robots = [5, 10] or then-greedy = true"
        ) from None


def _number(text: str) -> int | float:
    """So that 1e6 can count runs."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _header_value(key: str, value: Any) -> Any:
    if key == "game":
        return settings_class(str(value)).game
    with _suggesting(key, value):
        return declarations(_Header)[key].check(value)


def _check_keys(values: Mapping[str, Any], game: str | None) -> None:
    settings = {name for struct in GAMES.values() for name in declarations(struct)}
    for key, value in values.items():
        if key.replace("-", "_") in settings:
            continue
        if key in _COMMAND_OPTIONS:
            raise BadInput(f"{key} is not part of an experiment; give --{key} to the command")
        known = declarations(settings_class(game)) if game else settings
        keys = map(spelled, [*declarations(_Header), *known])
        problem = unknown("a key of an experiment file", key, keys)
        if isinstance(value, dict):
            raise BadInput(f"{problem}. Settings need no [heading], and any list makes an axis")
        raise problem
    if game is None:
        raise BadInput('the game is missing; begin with game = "lexicon" or game = "oneway"')


@contextmanager
def _suggesting(key: str, value: Any, game: str | None = None) -> Iterator[None]:
    """Add the valid spelling of a value that is refused only for its quotes."""
    try:
        yield
    except BadInput as error:
        field = declarations(settings_class(game) if game else _Header).get(key.replace("-", "_"))
        items = value if isinstance(value, list) else [value]
        try:
            meant = [field.check(item, typed=True) for item in items] if field else items
        except BadInput:
            meant = items
        if meant == items:
            raise
        written = str(meant if isinstance(value, list) else meant[0]).lower()
        raise BadInput(f"{error}; the nearest is {key} = {written}") from None


def _located(key: str, value: Any, folder: Path) -> Any:
    """Files are found from the experiment file's folder. No built-in's name has a . or a /."""
    if isinstance(value, list):
        return [_located(key, item, folder) for item in value]
    if not isinstance(value, str) or value.startswith(GYM):
        return value
    if spelled(key) == "start-from" or (key in _FILE_OR_BUILT_IN and re.search(r"[./]", value)):
        return str(folder / Path(value).expanduser())
    return value
