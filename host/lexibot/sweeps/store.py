"""A sweep's store: one SQLite file with the plan, and every batch of runs ever finished."""

import sqlite3
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple

from lexibot.errors import BadInput, Notice
from lexibot.measures.curve_sums import CurveSums, added
from lexibot.measures.records import Records
from lexibot.runlog.schema import RUN_LOG
from lexibot.sweeps.cells import SIMULATOR, Cell, SweepPlan
from lexibot.sweeps.rows import CURVE, SCHEMA, Batch, plan_from, plan_row
from lexibot.util.database import (
    Damaged,
    FileKind,
    Reader,
    Writer,
    check_structure,
    drafting,
    scratch_copy,
    value_of,
)
from lexibot.util.lock import Lock
from lexibot.util.text import some

STORE = FileKind("a sweep's store", 0x4C585357, 2, "sweep again to mend it")  # "LXSW"
FILE = "results.sqlite"
SUFFIX = ".sweep"
CURVE_CELLS, CURVE_RUNS = 96, 1000  # the first so many have learning curves

_PAGE = 4096
_PAGE_COUNT_AT = 28  # in the header
_LONGEST_GAP = 10_000  # so many unreadable rows in a row are taken for the table's end
_ADD_BATCH = f"INSERT INTO batches VALUES ({', '.join('?' * (len(Batch._fields) + 1))})"


def default_folder(source: str | Path) -> Path:
    return Path(source).with_suffix(SUFFIX)


def folder_of(path: str | Path) -> Path | None:
    """The store that a folder, its database or its experiment file stands for; else None."""
    path = Path(path)
    if path.suffix == ".toml":
        return default_folder(path)
    if path.name == FILE and path.is_file():
        return None if _is_marked(path, RUN_LOG) else path.parent
    return path if (path / FILE).is_file() else None


class Gap(NamedTuple):
    """Some runs of a cell, and what a store lacks of them."""

    cell: Cell
    seeds: range
    records: bool
    curve: bool


class Store:
    """The plan and the batches of a store. Every batch is checked for damage when it is opened."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._by_key: dict[str, list[tuple[Batch, int]]] = defaultdict(list)  # without records
        check_structure(connection)
        for rowid, *row in connection.execute("SELECT rowid, * FROM batches"):
            batch = Batch.checked(row)._replace(records=b"")
            self._by_key[batch.key].append((batch, rowid))

    def plan(self) -> SweepPlan:
        return plan_from(self._connection.execute("SELECT * FROM plan").fetchone())

    def batches(self, plan: SweepPlan, key: str, seeds: range) -> Iterator[Records]:
        """The finished runs among these seeds, in order, with the columns that each batch has."""
        for held, batch, rowid in self._covering(plan, key, seeds):
            records = self._filled(batch, rowid).decoded(plan)
            yield records[held.start - batch.first_seed : held.stop - batch.first_seed]

    def curve_sums(self, plan: SweepPlan, key: str) -> CurveSums | None:
        """The sums for a cell's learning curve, over those of its first runs that have them."""
        covering = self._covering(plan, key + CURVE, plan.seeds[:CURVE_RUNS])
        return added(self._filled(batch, rowid).sums() for _, batch, rowid in covering)

    def missing(self, plan: SweepPlan) -> list[Gap]:
        """The runs that are still to be played. Cells that share a key are played once."""
        drawn = {cell.key for cell in plan.cells[:CURVE_CELLS] if plan.on == SIMULATOR}
        gaps = []
        for key, cell in {cell.key: cell for cell in plan.cells}.items():
            records = self._holes(plan, key, plan.seeds)
            curve = self._holes(plan, key + CURVE, plan.seeds[: CURVE_RUNS * (key in drawn)])
            edges = {edge for hole in records + curve for edge in (hole.start, hole.stop)}
            for start, stop in pairwise(sorted(edges)):
                lacking = (any(start in hole for hole in holes) for holes in (records, curve))
                gaps.append(Gap(cell, range(start, stop), *lacking))
        return [gap for gap in gaps if gap.records or gap.curve]

    def _filled(self, batch: Batch, rowid: int) -> Batch:
        data = value_of(self._connection, "SELECT records FROM batches WHERE rowid = ?", rowid)
        return batch._replace(records=data)

    def _holes(self, plan: SweepPlan, key: str, seeds: range) -> list[range]:
        holes, start = [], seeds.start
        for held, _, _ in self._covering(plan, key, seeds):
            holes.append(range(start, held.start))
            start = held.stop
        return list(filter(None, [*holes, range(start, seeds.stop)]))

    def _covering(
        self, plan: SweepPlan, key: str, seeds: range
    ) -> Iterator[tuple[range, Batch, int]]:
        """The batches that serve the plan, each with its share of the seeds and its rowid."""
        start = seeds.start
        for batch, rowid in sorted(self._by_key[key]):
            stop = min(seeds.stop, batch.first_seed + batch.runs)
            held = range(max(start, batch.first_seed), stop)
            fewest = batch.runs if key.endswith(CURVE) else 1  # sums cannot be taken apart
            if len(held) >= fewest and batch.serves(plan):
                yield held, batch, rowid
                start = stop


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """Open the store as it is now, even while a sweep adds to it."""
    path = folder / FILE
    if not path.is_file():
        raise BadInput(f"{folder} holds no sweep; `lexibot sweep FILE.toml` makes FILE{SUFFIX}")
    with closing(Reader(path, STORE)) as file, STORE.reporting(path):
        yield Store(file.connection)


class StoreWriter:
    """Gives a store a new plan, and adds its runs. Only one process can do so at a time.

    A store that is damaged, or has an earlier format, is first built anew from its sound batches.
    """

    def __init__(self, folder: Path, plan: SweepPlan) -> None:
        path = folder / FILE
        self._plan = plan
        with ExitStack() as self._on_close:
            self._on_close.enter_context(closing(Lock(path)))
            remark = _make_ready(path, plan)
            self._file = self._on_close.enter_context(closing(Writer(path, STORE)))
            with self._file.transaction() as connection:
                connection.execute("UPDATE plan SET plan = ?, checksum = ?", plan_row(plan))
                self.missing = Store(connection).missing(plan)
            self._only_curve = [gap for gap in self.missing if not gap.records]
            if remark:
                numbers = {id(cell): number for number, cell in enumerate(plan.cells)}
                lost = ((cell, seeds) for cell, seeds, records, _ in self.missing if records)
                runs = [f"cell {numbers[id(c)]} seeds {s[0]}-{s[-1]}" for c, s in lost]
                to_play = f"playing {some(runs, 6)}" if runs else "none of these runs was lost"
                warnings.warn(f"{path} {remark}; {to_play}", Notice, stacklevel=1)
            self._on_close = self._on_close.pop_all()

    def add(self, key: str, records: Records, sums: CurveSums | None) -> int:
        """Commit these runs, whose seeds are consecutive. Return how many were new."""
        batch = Batch.of(self._plan, key, records)
        held = any(g.cell.key == key and batch.first_seed in g.seeds for g in self._only_curve)
        with self._file.transaction() as connection:
            if not held:
                connection.execute(_ADD_BATCH, batch.row())
            if sums:
                connection.execute(_ADD_BATCH, batch.for_curve(sums).row())
        return 0 if held else batch.runs

    def close(self) -> None:
        self._on_close.close()


def _make_ready(path: Path, plan: SweepPlan) -> str:
    """Leave a sound store of today's format at the path. Return what was amiss with it."""
    remark = ""
    if path.exists():
        try:
            with closing(Reader(path, STORE)) as file, STORE.reporting(path):
                Store(file.connection).plan()
                if file.format == STORE.format:
                    return ""
                remark = f"has an earlier format, whose results stay in {_keep_copy(file, path)}"
        except Damaged:
            if not (_is_marked(path, STORE) or any(_sound_batches(path))):
                raise Damaged(
                    f"{path} is not {STORE.noun}, or is damaged; delete it, or name another --store"
                ) from None
            remark = "was damaged"
    with drafting(path, STORE, SCHEMA) as draft:
        draft.execute("INSERT INTO plan VALUES (?, ?)", plan_row(plan))
        if remark:
            draft.executemany(_ADD_BATCH, (batch.row() for batch in _sound_batches(path)))
    return remark


def _keep_copy(file: Reader, path: Path) -> Path:
    """Copy the store to a new folder within its own, where `load` still opens it."""
    names = (f"format-{file.format}{'-again' * n}" for n in count())
    folder = next(path.with_name(name) for name in names if not path.with_name(name).exists())
    folder.mkdir()
    with closing(sqlite3.connect(folder / FILE)) as copy:
        file.connection.backup(copy)
    return folder


def _sound_batches(path: Path) -> Iterator[Batch]:
    """The batches that pass their checks, however damaged the rest of the file is."""
    with scratch_copy(path) as copy:
        # SQLite reads nothing without a sound first page, so the copy gets an empty store's.
        empty = copy.with_name("empty")
        with drafting(empty, STORE, SCHEMA):
            pass
        with copy.open("r+b") as file:
            file.write(empty.read_bytes()[:_PAGE])
            file.seek(_PAGE_COUNT_AT)
            file.write(bytes(4))  # which tells it to go by the file's size
        with closing(sqlite3.connect(copy)) as connection:
            rowid = last_sound = 0
            while (rowid := rowid + 1) < last_sound + _LONGEST_GAP:
                with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
                    query = connection.execute("SELECT * FROM batches WHERE rowid = ?", [rowid])
                    if row := query.fetchone():
                        yield Batch.checked(row)
                        last_sound = rowid


def _is_marked(path: Path, kind: FileKind) -> bool:
    with path.open("rb") as file:
        return int.from_bytes(file.read(72)[68:]) == kind.application_id
