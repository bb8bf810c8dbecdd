"""Quicker forms of three kernels, for lines of up to 16 entries. Their results are the same.

An exchange waits for the best entry of a row, and then for that of a column. A kernel's loop
compares the entries one after another, and LLVM keeps that chain; these forms compare them at once.
"""

from collections.abc import Sequence
from functools import cache, reduce
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from lexibot.simulator.jit.layout import Layout
from lexibot.simulator.jit.memory import at, tagged
from lexicore import kernels, table
from lexicore.fixed import ONE

LANES = 8  # the entries in a vector
LONGEST = 2 * LANES
_BIT, _ENTRY, _WIDE, _INTEGER = map(ir.IntType, (1, 16, 32, 64))
_ENTRIES = "[int16]"  # their kind of memory


def _call(builder: ir.IRBuilder, name: str, result: ir.Type, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _vector(builder: ir.IRBuilder, values: list[Any]) -> Any:
    vector = ir.VectorType(values[0].type, len(values))(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, _WIDE(lane))
    return vector


def _entries(builder: ir.IRBuilder, line: Any, step: Any, count: int) -> list[Any]:
    places = (at(builder, line, builder.mul(step, _INTEGER(i)), _ENTRY) for i in range(count))
    return [tagged(builder, builder.load(place), _ENTRIES) for place in places]


def _knock_out(builder: ir.IRBuilder, players: list[tuple[Any, Any]]) -> tuple[Any, Any]:
    """Find the highest of some entries, each with its place, by the rounds of a tournament."""
    if len(players) == 1:
        return players[0]
    halves = players[: len(players) // 2], players[len(players) // 2 :]
    (one, here), (other, there) = (_knock_out(builder, half) for half in halves)
    beaten = builder.icmp_unsigned(">", other, one)
    return builder.select(beaten, other, one), builder.select(beaten, there, here)


def _best_by_tournament(builder: ir.IRBuilder, line: Any, step: Any, count: int) -> Any:
    entries = [builder.zext(entry, _WIDE) for entry in _entries(builder, line, step, count)]
    top, place = _knock_out(builder, [(entry, _INTEGER(i)) for i, entry in enumerate(entries)])
    lower = (builder.zext(builder.icmp_unsigned("<", entry, top), _WIDE) for entry in entries)
    sole = builder.icmp_signed("==", reduce(builder.add, lower), _WIDE(count - 1))
    return builder.select(sole, place, _INTEGER(-1))


def _best_by_vectors(builder: ir.IRBuilder, line: Any, step: Any, count: Any) -> Any:
    """Mark the best entries in the line's first vector and in its last, which may overlap."""
    offset = builder.sub(count, _INTEGER(LANES))
    ends = line, at(builder, line, builder.mul(offset, step), _ENTRY)
    first, last = (_vector(builder, _entries(builder, end, step, LANES)) for end in ends)
    higher = builder.select(builder.icmp_signed(">", first, last), first, last)
    top = _vector(
        builder, [_call(builder, "llvm.vector.reduce.smax.v8i16", _ENTRY, higher)] * LANES
    )
    early, late = (
        builder.zext(
            builder.bitcast(builder.icmp_signed("==", v, top), ir.IntType(LANES)), _INTEGER
        )
        for v in (first, last)
    )
    marks = builder.or_(early, builder.shl(late, offset))
    sole = builder.icmp_signed("==", builder.ctpop(marks), _INTEGER(1))
    return builder.select(sole, builder.cttz(marks, _BIT(1)), _INTEGER(-1))


def _define_best(function: ir.Function, lengths: Sequence[int]) -> None:
    """Write a function that searches a line of one of these lengths, with code for each."""
    line, step, count = function.args
    builder = ir.IRBuilder(function.append_basic_block())
    switch = builder.switch(count, longer := function.append_basic_block())
    for length in (length for length in lengths if length <= LANES):
        switch.add_case(length, case := function.append_basic_block())
        builder.position_at_end(case)
        builder.ret(_best_by_tournament(builder, line, step, length))
    builder.position_at_end(longer)
    if max(lengths) <= LANES:
        builder.unreachable()
        return
    with builder.if_then(builder.icmp_signed("==", step, _INTEGER(1))):  # a row is loaded whole
        builder.ret(_best_by_vectors(builder, line, _INTEGER(1), count))
    builder.ret(_best_by_vectors(builder, line, step, count))


@cache
def _best_among(*lengths: int) -> Any:
    """Return `sole_best` for lines of these lengths. It is inlined, unless they are many."""

    @intrinsic
    def sole_best(typing_context: Any, cells: Any, start: Any, step: Any, count: Any) -> Any:
        return types.int64(cells, *[types.int64] * 3), generate

    def generate(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
        line = at(builder, builder.extract_value(values[0], 0), values[1], _ENTRY)
        best = _call(builder, f"lexibot.sole_best{lengths}", _INTEGER, line, *values[2:])
        if best.callee.is_declaration:
            best.callee.linkage = "linkonce_odr"
            best.callee.attributes.add("alwaysinline" if len(lengths) <= 2 else "noinline")
            _define_best(best.callee, lengths)
        return best

    return sole_best


def _scale_ends(builder: ir.IRBuilder, row: Any, count: Any, factor: Any, lanes: int) -> None:
    """Scale a row's first vector and its last. They may overlap, so both are loaded first."""
    narrow, wide = ir.VectorType(_ENTRY, lanes), ir.VectorType(_WIDE, lanes)
    last = at(builder, row, builder.sub(count, _INTEGER(lanes)), _ENTRY)
    ends = [builder.bitcast(end, narrow.as_pointer()) for end in (row, last)]
    loaded = [tagged(builder, builder.load(end, align=2), _ENTRIES) for end in ends]
    factors = _vector(builder, [builder.trunc(factor, _WIDE)] * lanes)
    for end, entries in zip(ends, loaded, strict=True):
        scaled = builder.ashr(builder.mul(builder.sext(entries, wide), factors), wide([15] * lanes))
        tagged(builder, builder.store(builder.trunc(scaled, narrow), end, 2), _ENTRIES)


@intrinsic
def _scale_short_row(typing_context: Any, cells: Any, start: Any, count: Any, factor: Any) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
        row = at(builder, builder.extract_value(values[0], 0), values[1], _ENTRY)
        with builder.if_else(builder.icmp_signed("<", values[2], _INTEGER(LANES))) as branches:
            for branch, lanes in zip(branches, (LANES // 2, LANES), strict=True):
                with branch:
                    _scale_ends(builder, row, values[2], values[3], lanes)
        return context.get_dummy_value()

    return types.none(cells, *[types.int64] * 3), generate


_short_best = _best_among(*range(1, LONGEST + 1))


def _sole_best(cells: Any, start: int, step: int, count: int) -> Any:
    if count <= LONGEST:
        return _short_best(cells, start, step, count)
    return kernels.sole_best(cells, start, step, count)


def _scale(cells: Any, start: int, step: int, count: int, factor: int) -> None:
    if step == 1 and LANES // 2 <= count <= LONGEST:
        _scale_short_row(cells, start, count, factor)
    else:
        kernels.scale(cells, start, step, count, factor)


@intrinsic
def _usually(typing_context: Any, truth: Any) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
        return _call(builder, "llvm.expect.i1", _BIT, values[0], _BIT(1))

    return types.boolean(types.boolean), generate


def _approach(cells: Any, at: int, target: int, rate: int, rounding: int) -> None:
    if _usually((target >= 0) & (target <= ONE)):  # so this call need not wait for the clipping
        kernels.approach(cells, at, target, rate, rounding)
        return
    kernels.approach(cells, at, target, rate, rounding)


def quickened(method: Any, layout: Layout) -> Any:
    """Return a method of a table with the quicker kernels, at the sizes where they measure so."""
    if method.__globals__ is not vars(table):
        return method
    lengths = [size for name, size in layout.constants if name in table.Table.FIXED]
    quicker: dict[str, Any] = {"sole_best": _sole_best, "scale": _scale}
    if len(lengths) == 2:
        quicker = {"scale": _scale} if max(lengths) <= LANES else {}
        playing = method.__name__.startswith("best_in")  # in scoring, no search waits for another
        if (0 if playing else LANES // 2) < max(lengths) <= kernels.SHORT_LINE:
            quicker["sole_best"] = _best_among(*sorted(set(lengths)))
    quicker["approach"] = _approach
    return FunctionType(method.__code__, method.__globals__ | quicker, None, method.__defaults__)
