"""Teaches numba an object that is of one of several types, such as a robot in a mixed team.

Its value is a pointer and the number of its type. Each use of it becomes a switch on that number.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import VarArg, unliteral
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)


class OneOf(types.Type):
    """numba's type for a pointer to an object of any of these types."""

    def __init__(self, kinds: tuple[types.Type, ...]) -> None:
        self.kinds = kinds
        super().__init__(f"OneOf{kinds}")


@register_model(OneOf)
class _Model(models.StructModel):
    def __init__(self, manager: Any, union: OneOf) -> None:
        super().__init__(manager, union, [("pointer", types.voidptr), ("kind", types.int64)])


def _switch(builder: ir.IRBuilder, union: OneOf, value: Any, use: Callable[..., Any]) -> Any:
    """Generate `use(type, pointer)` for each type, and return the result of the one that holds."""
    pointer, number = cgutils.unpack_tuple(builder, value)
    cases = [builder.append_basic_block() for _ in union.kinds]
    end = builder.append_basic_block()
    switch = builder.switch(number, cases[0])
    results = []
    for index, (kind, case) in enumerate(zip(union.kinds, cases, strict=True)):
        switch.add_case(index, case)
        builder.position_at_end(case)
        results.append((use(kind, pointer), builder.block))
        builder.branch(end)
    builder.position_at_end(end)
    joined = builder.phi(results[0][0].type)
    for result in results:
        joined.add_incoming(*result)
    return joined


@infer_getattr
class _Attributes(AttributeTemplate):
    key = OneOf

    def generic_resolve(self, union: OneOf, name: str) -> types.Type | None:
        found = tuple(self.context.resolve_getattr(kind, name) for kind in union.kinds)
        if None in found:
            return None
        if isinstance(found[0], types.BoundFunction):
            return types.BoundFunction(_method(name), union)
        return found[0] if len(set(found)) == 1 else OneOf(found)


@lower_getattr_generic(OneOf)
def _get(context: Any, builder: ir.IRBuilder, union: OneOf, value: Any, name: str) -> Any:
    def get(kind: types.Type, pointer: Any) -> Any:
        return context.get_getattr(kind, name)(context, builder, kind, pointer, name)

    part = _switch(builder, union, value, get)
    if isinstance(context.typing_context.resolve_getattr(union, name), OneOf):
        return builder.insert_value(value, part, 0)
    return part


@lower_setattr_generic(OneOf)
def _set(context: Any, builder: ir.IRBuilder, call: Any, values: Any, name: str) -> None:
    def store(kind: types.Type, pointer: Any) -> Any:
        context.get_setattr(name, types.none(kind, call.args[1]))(builder, (pointer, values[1]))
        return context.get_dummy_value()

    _switch(builder, call.args[0], values[0], store)


@cache
def _method(name: str) -> type:
    """Return the typing of a call of this method, and register its code."""

    def resolved(context: Any, kind: types.Type, arguments: Any) -> tuple[Any, Any]:
        method = context.resolve_getattr(kind, name)
        return method, context.resolve_function_type(method, tuple(arguments), {})

    class Method(AbstractTemplate):
        key = (OneOf, name)

        def generic(self, arguments: Any, named: Any) -> Any:
            arguments = list(map(unliteral, arguments))
            calls = [resolved(self.context, kind, arguments)[1] for kind in self.this.kinds]
            # If a hook need return nothing, nobody reads what some rule returns from it.
            whole = all(isinstance(call.return_type, types.Integer) for call in calls)
            return (types.int64 if whole else types.none)(*arguments).replace(recvr=self.this)

    @lower_builtin(Method.key, OneOf, VarArg(types.Any))
    def generate(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
        def invoke(kind: types.Type, pointer: Any) -> Any:
            method, own = resolved(context.typing_context, kind, call.args[1:])
            result = context.get_function(method, own)(builder, (pointer, *values[1:]))
            if call.return_type == types.none:
                return context.get_dummy_value()
            return context.cast(builder, result, own.return_type, call.return_type)

        return _switch(builder, call.args[0], values[0], invoke)

    return Method
