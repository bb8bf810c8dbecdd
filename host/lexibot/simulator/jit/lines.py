"""Quicker forms of three kernels, with code for each length of line. Their results are the same.

An exchange waits for the best entry of a row, and then for that of a column. A kernel's loop
compares the entries one after another, and LLVM keeps that chain; these forms compare them at once.
"""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import groupby
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import UniTuple
from numba.extending import intrinsic

from lexibot.simulator.jit.layout import Layout
from lexibot.simulator.jit.memory import at, tagged
from lexicore import kernels, table
from lexicore.fixed import ONE
from lexicore.wire.messages import MAX_SIZE

LANES = 8  # the entries in a vector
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


def _starts(builder: ir.IRBuilder, count: Any, longest: int, lanes: int) -> list[Any]:
    """Cover a line with vectors, and say where each starts. The last may overlap the one before."""
    return [*map(_INTEGER, range(0, longest - lanes, lanes)), builder.sub(count, _INTEGER(lanes))]


def _best(builder: ir.IRBuilder, longest: int, line: Any, step: Any, count: Any) -> Any:
    """Search a short line by a tournament, and a longer one by marking its best entries."""
    if longest <= LANES:
        return _best_by_tournament(builder, line, step, longest)
    starts = _starts(builder, count, longest, LANES)
    parts = (at(builder, line, builder.mul(start, step), _ENTRY) for start in starts)
    vectors = [_vector(builder, _entries(builder, part, step, LANES)) for part in parts]
    higher = reduce(lambda a, b: builder.select(builder.icmp_unsigned(">", a, b), a, b), vectors)
    top = _call(builder, "llvm.vector.reduce.umax.v8i16", _ENTRY, higher)
    tops, marks = _vector(builder, [top] * LANES), _INTEGER(0)
    for start, vector in zip(starts, vectors, strict=True):
        best = builder.bitcast(builder.icmp_signed("==", vector, tops), ir.IntType(LANES))
        marks = builder.or_(marks, builder.shl(builder.zext(best, _INTEGER), start))
    sole = builder.icmp_signed("==", builder.ctpop(marks), _INTEGER(1))
    return builder.select(sole, builder.cttz(marks, _BIT(1)), _INTEGER(-1))


def _scale(builder: ir.IRBuilder, longest: int, row: Any, step: Any, count: Any, by: Any) -> Any:
    """Scale a row. Its vectors may overlap, so all are loaded first."""
    lanes = min(LANES, 1 << longest.bit_length() - 1)
    narrow, wide = ir.VectorType(_ENTRY, lanes), ir.VectorType(_WIDE, lanes)
    starts = _starts(builder, count, longest, lanes)
    parts = [builder.bitcast(at(builder, row, i, _ENTRY), narrow.as_pointer()) for i in starts]
    loaded = [tagged(builder, builder.load(part, align=2), _ENTRIES) for part in parts]
    factors = _vector(builder, [builder.trunc(by, _WIDE)] * lanes)
    for part, entries in zip(parts, loaded, strict=True):
        scaled = builder.ashr(builder.mul(builder.sext(entries, wide), factors), wide([15] * lanes))
        tagged(builder, builder.store(builder.trunc(scaled, narrow), part, 2), _ENTRIES)
    return count


def _define(function: ir.Function, write: Any, lengths: Sequence[int], row: bool) -> None:
    """Write a switch on the line's length. Long lines of equally many vectors share a case."""
    line, step, count, *others = function.args
    builder = ir.IRBuilder(function.append_basic_block())
    switch = builder.switch(count, impossible := function.append_basic_block())
    ir.IRBuilder(impossible).unreachable()
    for longest, alike in groupby(lengths, lambda n: n if n <= LANES else -(-n // LANES) * LANES):
        builder.position_at_end(case := function.append_basic_block())
        for length in alike:
            switch.add_case(length, case)
        builder.ret(write(builder, longest, line, _INTEGER(1) if row else step, count, *others))


@cache
def _by_length(write: Any, lengths: Sequence[int], row: bool, inline: bool) -> Any:
    """Make a kernel for lines of these lengths. `write` generates its code for each of them."""

    @intrinsic
    def kernel(typing_context: Any, cells: Any, *numbers: Any) -> Any:
        return types.int64(cells, UniTuple(types.int64, len(numbers))), generate

    def generate(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
        start, *others = cgutils.unpack_tuple(builder, values[1])
        line = at(builder, builder.extract_value(values[0], 0), start, _ENTRY)
        name = f"lexibot.{write.__name__}{lengths, row, inline}"
        result = _call(builder, name, _INTEGER, line, *others)
        if result.callee.is_declaration:
            result.callee.linkage = "linkonce_odr"
            result.callee.attributes.add("alwaysinline" if inline else "noinline")
            _define(result.callee, write, lengths, row)
        return result

    return kernel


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
    """Return a method of a table with the quicker kernels."""
    row = method.__name__.endswith("row")  # each method that searches or scales says which line
    size = dict(layout.constants).get("columns" if row else "rows", 0)
    if method.__globals__ is not vars(table) or size > MAX_SIZE:
        return method
    lengths = range(size, size + 1) if size else range(1, MAX_SIZE + 1)
    inline = bool(size) or method.__name__.startswith("best_in")  # scoring waits for no search
    quicker = {"approach": _approach, "sole_best": _by_length(_best, lengths, row, inline)}
    if row:
        quicker["scale"] = _by_length(_scale, lengths, row, inline=True)
    return FunctionType(method.__code__, method.__globals__ | quicker, None, method.__defaults__)
