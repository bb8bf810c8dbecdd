"""The rows of a sweep's store, each with its checksum: the plan, and the batches of runs."""

import sqlite3
import sys
import zlib
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np

from lexibot.games.experiment import Experiment
from lexibot.games.registry import EXPERIMENTS
from lexibot.measures.curve_sums import CurveSums
from lexibot.measures.measure import Measure
from lexibot.measures.records import Records
from lexibot.runlog.migrations import upgraded
from lexibot.sweeps.cells import Cell, SweepPlan, by_identity
from lexibot.util.database import as_json, checksum

# Format 1 had the same tables in the same order, but for their last columns.
SCHEMA = """
    CREATE TABLE plan (plan TEXT, checksum INTEGER);  -- one row of JSON
    CREATE TABLE batches (key TEXT, first_seed INTEGER, runs INTEGER, records BLOB,
        columns TEXT, definitions TEXT, checksum INTEGER);
"""
CURVE = " curve"  # after a cell's key, in that of a batch that holds sums for its learning curve

_FORMAT_1_COLUMNS = [
    *[("seed", "<i4"), ("solved", "?"), ("exchanges", "<i8"), ("solved_at", "<i8")],
    *[("digest", "S16"), ("rounds", "<i4"), ("efficiency", "<f8")],
]
_FORMAT_1_LAST_COLUMNS = ("agreed_at", "kept", "goals", "capped")  # each game had two of them
_FORMAT_1_BYTES = 65


class Batch(NamedTuple):
    """The results of consecutive seeds."""

    key: str
    first_seed: int
    runs: int
    records: bytes
    columns: str = ""  # JSON: each one's name and numpy type; empty from format 1
    definitions: str = "{}"  # JSON: those of the plan for which they were played

    @classmethod
    def of(cls, plan: SweepPlan, key: str, records: Records) -> Self:
        described = as_json(records.dtype.descr), as_json(plan.definitions)
        return cls(key, int(records["seed"][0]), len(records), records.tobytes(), *described)

    @classmethod
    def checked(cls, row: Sequence[Any]) -> Self:
        """Read a row of the table, and raise SQLite's kind of error if it is damaged."""
        match row:
            case [key, first, runs, data, str(columns), str(defined), written]:
                if checksum([row[:-1]]) == written:
                    # Thousands of batches may be held, and most are described alike.
                    return cls(key, first, runs, data, sys.intern(columns), sys.intern(defined))
            case [str(key), int(first), int(runs), bytes(data), *added] if not any(added):
                if len(data) == runs * _FORMAT_1_BYTES:  # it had no checksum, but its seeds count
                    seeds: Any = np.ndarray(runs, "<i4", data, strides=_FORMAT_1_BYTES)
                    if np.array_equal(seeds, range(first, first + runs)):
                        return cls(key, first, runs, data)
        raise sqlite3.DatabaseError("a batch of runs fails its checksum")

    def row(self) -> tuple[Any, ...]:
        return *self, checksum([self])

    def for_curve(self, sums: CurveSums) -> Self:
        """Return the batch that holds these runs' sums."""
        data = zlib.compress(msgspec.json.encode([sums.rounds.tolist(), sums.totals.tolist()]), 1)
        measures = as_json([measure._asdict() for measure in sums.measures])
        return self._replace(key=self.key + CURVE, records=data, columns=measures)

    def sums(self) -> CurveSums:
        """Decode a batch that `for_curve` made."""
        rounds, totals = msgspec.json.decode(zlib.decompress(self.records))
        measures = [Measure(**fields) for fields in _decoded(self.columns)]
        return CurveSums(measures, np.array(rounds), np.array(totals, object))

    def serves(self, plan: SweepPlan) -> bool:
        """Tell whether the runs were scored as the plan's are, as far as both say."""
        then = _decoded(self.definitions)
        return all(then.get(name, now) == now for name, now in plan.definitions.items())

    def decoded(self, plan: SweepPlan) -> Records:
        if self.columns:
            return np.frombuffer(self.records, list(map(tuple, _decoded(self.columns))))
        names = [measure.name for measure in plan.measures]
        last = [(name, "<i8") for name in _FORMAT_1_LAST_COLUMNS if name in names]
        return np.frombuffer(self.records, _FORMAT_1_COLUMNS + last)


def plan_row(plan: SweepPlan) -> tuple[str, int]:
    """Encode a plan. What cells share, such as their links, stands once in the list `shared`."""
    shared: dict[str, int] = {}
    place_of = by_identity(lambda part: shared.setdefault(as_json(part), len(shared)))
    cells = []
    for cell in plan.cells:
        parts = msgspec.structs.asdict(cell.experiment)
        settings = parts.pop("settings")
        places = {name: place_of(part) for name, part in parts.items()}
        cells.append({"key": cell.key, "experiment": {"settings": settings}, "shared": places})
    whole = {"cells": cells, "shared": list(map(msgspec.Raw, shared))}
    text = as_json(msgspec.structs.asdict(plan) | whole)
    return text, checksum([text])


def plan_from(row: Sequence[Any] | None) -> SweepPlan:
    """Decode a row of the table `plan`, and raise SQLite's kind of error if it is damaged."""
    match row:
        case [str(text), written] if written == checksum([text]):
            stored = msgspec.json.decode(text)
            part = cache(lambda place, kind: msgspec.convert(stored["shared"][place], kind))
            cells = [Cell(cell["key"], _experiment(cell, part)) for cell in stored["cells"]]
            return msgspec.convert(stored | {"cells": cells}, SweepPlan)
        case [str(text)]:  # format 1
            match stored := msgspec.json.decode(text):
                case {"cells": [{}, *_]} if "shared" not in stored:
                    old = msgspec.convert(stored["cells"], list[dict[str, Any]])
                    whole = [c | {"experiment": upgraded(c.get("experiment"))} for c in old]
                    return msgspec.convert(stored | {"cells": whole, "definitions": {}}, SweepPlan)
    raise sqlite3.DatabaseError("its plan fails its checksum")


def _experiment(cell: Any, part: Any) -> Experiment:
    settings = cell["experiment"]["settings"]
    game = EXPERIMENTS[settings["game"]]
    kinds = _field_types(game)
    parts = {name: part(at, kinds[name]) for name, at in cell["shared"].items() if name in kinds}
    return game(settings=msgspec.convert(settings, kinds["settings"]), **parts)


@cache
def _field_types(game: type[Experiment]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(game)}


_decoded = cache(msgspec.json.decode)
