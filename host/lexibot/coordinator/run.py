"""Starting a run on robots, and resuming one."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import msgspec

from lexibot.benches import Bench
from lexibot.benches.choice import open_bench
from lexibot.coordinator.conductor import conduct
from lexibot.coordinator.watcher import Watcher
from lexibot.errors import BadInput
from lexibot.games.experiment import Experiment
from lexibot.inputs.prepare import Source, complete, resolve
from lexibot.measures.language import dictionary
from lexibot.measures.outcome import Outcome
from lexibot.runlog.reader import RunLog
from lexibot.runlog.writer import LogWriter
from lexibot.settings.keywords import RunKeywords, WhereKeywords
from lexibot.settings.where import Where, split_options
from lexibot.util import shell, trust
from lexibot.worlds import reattach
from lexicore.fixed import NONE

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Run(Outcome):
    """A finished run. It stands for its log wherever a path to one is taken."""

    log: Path

    @property
    def tables(self) -> "list[NDArray[np.int16]]":
        """Each robot's final table, with 1.0 = 32767."""
        with RunLog(self.log) as log:
            return log.tables()

    @property
    def lexicon(self) -> dict[str | int, int | None]:
        """The commonest signal for each meaning, by its name or number; None if undecided."""
        with RunLog(self.log) as log:
            experiment = log.experiment
            words = dictionary(experiment.language(log.final_cells())[: experiment.speakers])
        names = experiment.given_names or range(len(words))
        signals = [None if word.commonest == NONE else word.commonest for word in words]
        return dict(zip(names, signals, strict=True))

    def __fspath__(self) -> str:
        return str(self.log)

    def summary(self) -> dict[str, Any]:
        return {**super().summary(), "log": str(self.log)}


def run(
    game: Source,
    *,
    log: str | Path | None = None,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    **options: Unpack[RunKeywords],
) -> Run:
    """Play one run on robots, and log it: by default in a new file under runs/.

    `game` may be an experiment file, which `options` override.
    `options` are the game's settings, and the fields of `Where`, such as `on` and `port`.
    Pass a `bench` to reach robots in a way of your own.
    """
    with seated(game, options, bench) as (experiment, where, bench):
        return run_on(bench, experiment, where, log, watcher)


def run_on(
    bench: Bench,
    experiment: Experiment,
    where: Where,
    log: str | Path | None,
    watcher: Watcher | None = None,
) -> Run:
    with closing(LogWriter.create(log, experiment)) as writer:
        outcome = conduct(experiment, where, bench, writer, watcher or Watcher())
    return Run(**vars(outcome), log=writer.path)


def resume(
    log: str | PathLike[str],
    *,
    bench: Bench | None = None,
    watcher: Watcher | None = None,
    world: Any = None,
    **where: Unpack[WhereKeywords],
) -> Run:
    """Continue a run from its last logged round, on the same robots unless `where` differs.

    A run whose world was an object needs it again, as `world`.
    """
    with closing(LogWriter.reopen(Path(log))) as writer:
        with RunLog(log) as stored:
            experiment, outcome = stored.experiment, stored.outcome
            place = where_again(stored.where, stored.names, where)
        if outcome is None:
            experiment.load_rules()  # refuses another version before any robot is sought
            reattach(experiment.world, world)
            with reopened(place, where, bench) as bench:
                check_team(bench, experiment)
                outcome = conduct(experiment, place, bench, writer, watcher or Watcher())
    return Run(**vars(outcome), log=Path(log))


def where_again(before: Where, names: Sequence[str], changes: Mapping[str, Any]) -> Where:
    """Boards are sought by name, since their ports may have changed in the meantime."""
    changed, others = split_options(changes)
    if others:
        raise BadInput(f"a resumed run keeps its settings, so {next(iter(others))} cannot be given")
    # A team, an address or a program is kept only while the robots are reached in the same way.
    same_way = changed.get("on", before.on) == before.on and before.on in ("radio", "micropython")
    moved = "port" in changed or (changed.keys() & {"on", "robot"} and not same_way)
    kept = Where(wait=before.wait) if moved else before
    place = msgspec.structs.replace(kept, **changed)
    if _flashed(before) and _flashed(place) and not changed.keys() & {"port", "robot"}:
        return msgspec.structs.replace(place, robot=tuple(names))  # each keeps its role
    return place


def _flashed(where: Where) -> bool:
    return bool(where.port or where.robot) or where.on in ("boards", "radio")


@contextmanager
def opened(where: Where, bench: Bench | None) -> Iterator[Bench]:
    if bench:
        yield bench
    else:
        with closing(open_bench(where)) as ours:
            for option in _reaches(where):
                trust.remember(option)
            yield ours


def reopened(
    where: Where, changes: Mapping[str, Any], bench: Bench | None
) -> AbstractContextManager[Bench]:
    """Like `opened`, for a `where` that is, but for the user's `changes`, from anyone's log."""
    given = _reaches(Where(**split_options(changes)[0]))
    for fact in () if bench else _reaches(where):
        if fact not in given:
            option = shell.command(*shlex.split(fact))
            remedy = "give that again if you trust it, or choose the robots with --on"
            trust.require(fact, f"this run was started with {option}, an option", remedy)
    return opened(where, bench)


def _reaches(where: Where) -> list[str]:
    """The options that make a bench run a file, open a device or call an address.

    They are stored as facts of trust, so their spelling is the same on every platform.
    """
    named = [
        *(("program", str(Path(file).absolute())) for file in where.programs),
        ("gateway", where.gateway),
        *(("port", port) for port in where.port),
        *(("address", address) for address in where.address),
    ]
    return [f"--{option} {shlex.quote(value)}" for option, value in named if value]


@contextmanager
def seated(
    game: Source, options: Mapping[str, Any], bench: Bench | None
) -> Iterator[tuple[Experiment, Where, Bench]]:
    """Check the settings, then open the bench. Its robots set the team's size, unless given."""
    where_fields, settings = split_options(options)
    where = Where(**where_fields)
    request = resolve(game, settings)
    with opened(where, bench) as bench:
        experiment = complete(request, len(bench.present() or ()))
        check_team(bench, experiment)
        yield experiment, where, bench


def check_team(bench: Bench, experiment: Experiment) -> None:
    present = bench.present()
    if present is not None and len(present) != experiment.robots:
        raise BadInput(
            f"this run of {experiment.settings.game} takes {experiment.robots} robots, and there"
            f" are {len(present)}: {', '.join(present)}; choose them with --robot or --port"
        )
