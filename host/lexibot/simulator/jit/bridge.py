"""Teaches numba the core's objects, so that it compiles their methods as they are written.

An object becomes a pointer to its `Layout`; FIXED attributes and class attributes become
constants; methods are inlined. Only the types defined here are affected.
"""

import dis
import inspect
import operator
from array import array
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    overload_method,
    register_jitable,
    register_model,
    type_callable,
)

from lexibot.rules.guard import operations
from lexibot.rules.guard.holdings import CONSTANT, LARGEST, SMALLEST, Bounds
from lexibot.simulator.jit import lines
from lexibot.simulator.jit.layout import (
    ALIGNMENT,
    VARYING,
    WORD,
    Field,
    Layout,
    Span,
    Union,
    signature,
)
from lexibot.simulator.jit.memory import at, tagged
from lexibot.simulator.jit.pipelines import Inlined
from lexibot.simulator.jit.primitives import IMPLEMENTED, implement
from lexibot.simulator.jit.unions import OneOf
from lexicore.act import deliver, missed
from lexicore.agent import Agent
from lexicore.channel import Channel

_INTEGER = ir.IntType(8 * WORD)
_MIXER = 0x5851F42D4C957F2D
_LAYOUTS: dict[str, Layout] = {}
_REGISTERED: set[Callable[..., Any]] = set()
# Inlined by numba, before LLVM sees them. Left to LLVM, an act takes a quarter longer.
_SPLICED = (deliver,)


class Instance(types.Type):
    """numba's type for an object of the core. Each layout has a subclass with its methods."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        super().__init__(f"{layout.cls.__name__}_{signature(layout)}")


class Items(types.Type):
    """numba's type for an array of integers, or a list of objects."""

    def __init__(self, item: str | Layout) -> None:
        self.layout = item if isinstance(item, Layout) else None
        self.item = (
            instance_type(item) if isinstance(item, Layout) else numba.from_dtype(np.dtype(item))
        )
        super().__init__(f"Items({self.item})")


@register_model(Items)
class _ItemsModel(models.StructModel):
    def __init__(self, manager: Any, items: Items) -> None:
        numbers = [(name, types.int64) for name in ("length", "lowest", "highest")]
        super().__init__(manager, items, [("data", types.voidptr), *numbers])


def _options(function: Callable[..., Any], *, inline: bool = True) -> dict[str, Any]:
    # The core's arithmetic is proven by its tests; guarded code is checked.
    checked = not function.__module__.startswith("lexicore")
    return {
        "boundscheck": checked,
        "forceinline": inline,
        "pipeline_class": Inlined,
        "error_model": "python" if checked else "numpy",
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
        "_nrt": False,
    }


@cache
def instance_type(layout: Layout) -> Instance | OneOf:
    """Return numba's type for a layout, with the class's methods attached."""
    if layout.cls is Union:
        return OneOf(tuple(map(_field_type, layout.fields)))
    kind = type(layout.cls.__name__, (Instance,), {})
    register_model(kind)(models.OpaqueModel)
    for name, method in inspect.getmembers(layout.cls, inspect.isfunction):
        if not name.startswith("__"):
            _attach(kind, name, lines.quickened(inspect.unwrap(method), layout), layout.cls)
    for field in layout.fields:
        if isinstance(field.item, Layout):
            instance_type(field.item)
    instance: Instance = kind(layout)
    return instance


def _attach(kind: type, name: str, method: Callable[..., Any], cls: type) -> None:
    def implementation(*arguments: Any, **named: Any) -> Callable[..., Any]:
        return method

    implementation.__signature__ = inspect.signature(method)  # type: ignore[attr-defined]
    # A rule's own loop outlasts a call, and a copy of it for each caller is slow to compile.
    loops = any(step.opname == "FOR_ITER" for step in dis.get_instructions(method))
    options = _options(method, inline=not (loops and issubclass(cls, Agent)))
    overload_method(kind, name, jit_options=options, strict=False)(implementation)
    _register_callees(method)


def _register_callees(function: Callable[..., Any]) -> None:
    """Let compiled code call the functions that this one names, also through a module."""
    names = function.__code__.co_names
    found = [function.__globals__.get(name) for name in names]
    for value in found:
        if inspect.ismodule(value):
            found += [v for name in names if (v := vars(value).get(name)) and v not in found]
        elif inspect.isfunction(value) and value not in IMPLEMENTED | _REGISTERED:
            _REGISTERED.add(value)
            inline = "always" if value in _SPLICED else "never"
            register_jitable(inline=inline, **_options(value))(value)
            _register_callees(value)


def _constant(layout: Layout, name: str) -> Any:
    return dict(layout.constants).get(name, getattr(layout.cls, name, None))


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Instance

    def generic_resolve(self, instance: Instance, name: str) -> types.Type | None:
        if field := instance.layout.field(name):
            return _field_type(field)
        value = _constant(instance.layout, name)
        if isinstance(value, array):
            return Items(value.typecode)
        return types.int64 if isinstance(value, int) else None


def _field_type(field: Field) -> types.Type:
    if field.item is None:
        return types.int64
    return instance_type(field.item) if field.length is None else Items(field.item)


def _word(builder: ir.IRBuilder, base: Any, offset: int) -> Any:
    return at(builder, base, _INTEGER(offset // WORD), _INTEGER)


@lower_getattr_generic(Instance)
def _get(context: Any, builder: ir.IRBuilder, instance: Instance, base: Any, name: str) -> Any:
    field = instance.layout.field(name)
    if field is None:
        value = _constant(instance.layout, name)
        if isinstance(value, int):
            return _INTEGER(int(value))
        cells = context.make_constant_array(builder, numba.typeof(np.array(value)), np.array(value))
        data = context.make_array(numba.typeof(np.array(value)))(context, builder, cells).data
        return _items(builder, data, len(value), CONSTANT)
    word = _word(builder, base, field.offset)
    if field.item is None:
        load = tagged(builder, builder.load(word), name)
        if getattr(instance.layout.cls, "GUARDED", False):  # spares the guards some of their work
            limits = [_INTEGER(SMALLEST), _INTEGER(LARGEST + 1)]
            load.set_metadata("range", builder.module.add_metadata(limits))
        return load
    if field.length is None:
        return builder.bitcast(word, cgutils.voidptr_t)
    if field.length != VARYING:
        return _items(builder, word, field.length, field.bounds)
    pointer = builder.bitcast(word, cgutils.voidptr_t.as_pointer())
    numbers = (_word(builder, word, WORD * index) for index in range(1, len(Span._fields)))
    span = [tagged(builder, builder.load(place), "[]") for place in (pointer, *numbers)]
    return cgutils.make_anonymous_struct(builder, span)


def _items(builder: ir.IRBuilder, data: Any, length: int, bounds: Bounds) -> Any:
    return cgutils.make_anonymous_struct(
        builder, [builder.bitcast(data, cgutils.voidptr_t), *map(_INTEGER, (length, *bounds))]
    )


@lower_setattr_generic(Instance)
def _set(context: Any, builder: ir.IRBuilder, call: Any, values: Any, name: str) -> None:
    field = call.args[0].layout.field(name)
    if field is None or field.fixed or field.item is not None:
        raise numba.TypingError(f"only integer attributes can be assigned, and {name} is not one")
    tagged(builder, builder.store(values[1], _word(builder, values[0], field.offset)), name)


def _item_pointer(context: Any, builder: ir.IRBuilder, items: Items, values: Any) -> Any:
    data, length, *_ = cgutils.unpack_tuple(builder, values[0])
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", values[1], length)):
            context.call_conv.return_user_exc(builder, IndexError, ("array index out of range",))
    if items.layout:
        offset = builder.mul(values[1], _INTEGER(items.layout.size))
        return at(builder, data, offset, ir.IntType(8))
    return at(builder, data, values[1], context.get_value_type(items.item))


@type_callable(operator.getitem)
def _type_load(context: Any) -> Any:
    def typer(items: Any, index: Any) -> Any:
        if isinstance(items, Items) and isinstance(index, types.Integer):
            return items.item if items.layout else types.int64
        return None

    return typer


@lower_builtin(operator.getitem, Items, types.Integer)
def _load(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
    item = call.args[0].item
    pointer = _item_pointer(context, builder, call.args[0], values)
    if isinstance(item, Instance):
        return pointer
    if isinstance(item, OneOf):
        number = tagged(builder, builder.load(_word(builder, pointer, 0)), "[]")
        member = at(builder, pointer, _INTEGER(ALIGNMENT), ir.IntType(8))
        return cgutils.make_anonymous_struct(builder, [member, number])
    return builder.sext(tagged(builder, builder.load(pointer), f"[{item}]"), _INTEGER)


@type_callable(operator.setitem)
def _type_store(context: Any) -> Any:
    def typer(items: Any, index: Any, value: Any) -> Any:
        whole = isinstance(index, types.Integer) and isinstance(
            value, types.Integer | types.Boolean
        )
        return types.none if isinstance(items, Items) and whole else None

    return typer


@lower_builtin(operator.setitem, Items, types.Integer, types.Any)
def _store(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
    item = call.args[0].item
    wide = context.cast(builder, values[2], call.args[2], types.int64)
    value = context.cast(builder, wide, types.int64, item)
    pointer = _item_pointer(context, builder, call.args[0], values)
    tagged(builder, builder.store(value, pointer), f"[{item}]")
    return context.get_dummy_value()


@type_callable(len)
def _type_length(context: Any) -> Any:
    return lambda items: types.int64 if isinstance(items, Items) else None


@lower_builtin(len, Items)
def _length(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


def _holds(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
    if not isinstance(call.args[0], Items):  # the engine's own array, which takes any table
        return cgutils.true_bit
    *_, lowest, highest = cgutils.unpack_tuple(builder, values[0])
    return builder.and_(
        builder.icmp_signed(">=", values[1], lowest), builder.icmp_signed("<=", values[1], highest)
    )


def _state_of(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
    """Generate a hash of the object's memory, which a change of any one word changes."""
    total = cgutils.alloca_once_value(builder, _INTEGER(0))
    robot = values[0], _INTEGER(call.args[0].layout.size)
    for start, size in (robot, *_spanned(context, builder, call.args[0], values[0])):
        words = builder.udiv(builder.add(size, _INTEGER(WORD - 1)), _INTEGER(WORD))
        with cgutils.for_range(builder, words) as loop:
            word = builder.load(at(builder, start, loop.index, _INTEGER))
            mixed = builder.mul(builder.xor(builder.load(total), word), _INTEGER(_MIXER))
            builder.store(builder.xor(mixed, builder.lshr(mixed, _INTEGER(32))), total)
    return builder.load(total)


def _spanned(context: Any, builder: ir.IRBuilder, instance: Any, base: Any) -> Iterator[Any]:
    """Yield the address and the bytes of each array that a robot holds outside itself."""
    for field in instance.layout.fields:
        if isinstance(field.item, Layout):
            part = _get(context, builder, instance, base, field.name)
            yield from _spanned(context, builder, instance_type(field.item), part)
        elif field.length == VARYING:
            span = _get(context, builder, instance, base, field.name)
            data, length, *_ = cgutils.unpack_tuple(builder, span)
            yield data, builder.mul(length, _INTEGER(np.dtype(field.item).itemsize))


implement(operations.holds, lambda items, value: types.boolean, _holds)
implement(operations.state_of, lambda robot: types.int64, _state_of)


def handle(layout: Layout, memory: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """Wrap an image's memory as an argument whose numba type names the layout."""
    _LAYOUTS[signature(layout)] = layout
    return memory.view([(signature(layout), np.uint8)])


@intrinsic
def unwrap(typing_context: Any, argument: Any) -> Any:
    """Return the object behind a `handle`. Only compiled code can call this."""
    (name,) = argument.dtype.fields
    instance = instance_type(_LAYOUTS[name])
    typing_context.refresh()

    def generate(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
        context.refresh()
        data = context.make_array(argument)(context, builder, values[0]).data
        return builder.bitcast(data, cgutils.voidptr_t)

    return instance(argument), generate


@intrinsic
def renew(typing_context: Any, argument: Any) -> Any:
    """In compiled code, before a run: give a user's rule its robots as they were built.

    The core's rules reset all that they change. A user's may not, for some parameter.
    """
    (name,) = argument.dtype.fields

    def generate(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
        if _LAYOUTS[name].declares("GUARDED"):
            memory = context.make_array(argument)(context, builder, values[0])
            half = builder.lshr(memory.nitems, _INTEGER(1))
            first, second = (
                at(builder, memory.data, start, ir.IntType(8)) for start in (_INTEGER(0), half)
            )
            cgutils.raw_memcpy(builder, first, second, half, 1)
        return context.get_dummy_value()

    return types.none(argument), generate


@overload(missed, inline="always", jit_options=_options(missed), strict=False)
def _missed(medium: Instance, heard: Any) -> Callable[[Any, int], bool]:
    """Compile `missed` as False for a plain channel, which misses nothing.

    Even a test that never holds can halve the speed of an act.
    """
    return (lambda medium, heard: False) if medium.layout.cls is Channel else missed


_REGISTERED.add(missed)  # by the overload above


def audit(game: Any) -> None:
    """After a round: score a rule that has its own scoring hooks, since they may fail.

    A run on robots scores every round.
    """
    game.right()


@overload(audit, jit_options=_options(audit), strict=False)
def _audit(game: Instance) -> Callable[[Any], None]:
    return audit if game.layout.declares("SCORES_ITSELF") else lambda game: None
