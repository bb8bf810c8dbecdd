"""Turns what a user gave into an experiment: first the settings, then the files that they name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.games.registry import EXPERIMENTS
from lexibot.inputs.toml_file import blaming, names_file, read_experiment
from lexibot.inputs.values import checked
from lexibot.rules.lookup import find_rule
from lexibot.rules.mix import mixed_in
from lexibot.rules.parameters import with_rule_defaults
from lexibot.runlog.reader import RunLog
from lexibot.settings.declarations import spelled
from lexibot.settings.games import GameSettings
from lexibot.util import shell
from lexibot.util.once import once
from lexibot.util.outputs import belongs_to_database
from lexibot.worlds.topology import ARENA, Network

Source = str | Path | GameSettings  # a game's name, an experiment file, or settings


class Request(NamedTuple):
    """One experiment's settings, each checked on its own. No file that they name has been read."""

    settings: GameSettings
    runs: int | None = None  # as an experiment file gives them
    world: Any = None  # as it was given, since it may be an object


def prepare(source: Source, values: Mapping[str, Any], present: int = 0) -> Experiment:
    """Turn a user's settings into an experiment: `resolve` them, then `complete` them."""
    return complete(resolve(source, values), present)


def resolve(source: Source, values: Mapping[str, Any]) -> Request:
    """Check the settings of one experiment. `values` override those of the source."""
    given = {name: value for name, value in values.items() if value is not None}
    if isinstance(source, GameSettings):
        names = {"meaning_names": None} if "meanings" in given else {}
        given = asdict(source) | names | given
        source = source.game
    if not names_file(source):
        return Request(checked(str(source), given), world=given.get("world"))
    grid, runs, _ = read_experiment(source)
    grid = grid.overridden(given)
    with blaming(source):
        cell, *others = grid.cells()
    if others:
        raise BadInput(
            f"{source} is a grid over {', '.join(map(spelled, grid.axes))}; choose one value of"
            f" each with its option, or play them all: {shell.command('lexibot', 'sweep', source)}"
        )
    return Request(checked(grid.game, cell), runs, given.get("world"))


def complete(request: Request, present: int = 0) -> Experiment:
    """Read the files, fill in the defaults, and check the settings together.

    `present` robots are attached, which sets the size of a team unless that is given.
    """
    settings = request.settings
    rule, mix = find_rule(settings.game, settings.rule), mixed_in(settings)
    settings = with_rule_defaults(settings, [each.load() for each in (*mix, rule)])
    settings, recorded = _with_logged_links(settings)
    experiment = EXPERIMENTS[settings.game].of(settings, rule, recorded or request.world, present)
    experiment = replace(experiment, mix=mix)
    experiment.check_rules()
    if settings.start_from:
        tables = _earlier_tables(experiment, settings.start_from)
        experiment = replace(experiment, earlier_tables=tables)
    return experiment


def _with_logged_links(settings: GameSettings) -> tuple[GameSettings, Network | None]:
    """If the topology names a run log, take that run's network, or else its arena and size.

    A run can then be repeated without its file of edges.
    """
    path = getattr(settings, "topology", None)
    if not (isinstance(path, str) and belongs_to_database(Path(path))):
        return settings, None
    earlier = _logged_experiment(path)
    if earlier.links or earlier.labels or earlier.moments:
        network = Network(path, earlier.robots, earlier.links, earlier.labels, earlier.moments)
        return settings, network
    theirs = {n: getattr(earlier.settings, n, None) for n in ("robots", "range", "speed")}
    unset = {name: value for name, value in theirs.items() if getattr(settings, name) is None}
    return replace(settings, topology=ARENA if theirs["range"] else "complete", **unset), None


def _earlier_tables(experiment: Experiment, path: str) -> list[int]:
    earlier = _logged_experiment(path)
    if (earlier.settings.game, earlier.shapes) != (experiment.settings.game, experiment.shapes):
        rows, columns = earlier.shapes[0]
        raise BadInput(
            f"{path} holds {earlier.settings.game} with {earlier.robots} robots at"
            f" {rows}x{columns}; give the same game and sizes to start from it"
        )
    return _logged_tables(path)


@once
def _logged_experiment(path: str) -> Experiment:
    with RunLog(path) as log:
        return log.experiment


@once
def _logged_tables(path: str) -> list[int]:
    with RunLog(path) as log:
        return [entry for cells in log.tables_to_start_from() for entry in cells]
