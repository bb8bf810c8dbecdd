"""Implements for numba what a guarded rule's operations cannot say in plain Python."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import NoneType, Optional, VarArg
from numba.extending import lower_builtin, type_callable

from lexibot.rules.errors import Flaw
from lexibot.rules.guard import blocks, operations

del blocks  # imported for its refusals

IMPLEMENTED: set[Callable[..., Any]] = set()  # so that their Python is not compiled
Generate = Callable[[Any, ir.IRBuilder, Any, Any], Any]


def implement(function: Callable[..., Any], typer: Callable[..., Any], generate: Generate) -> None:
    """Give numba a function's typing and code, in place of its Python.

    `typer` gives the result's type for those of the arguments, or None if they do not suit.
    """
    IMPLEMENTED.add(function)
    type_callable(function)(lambda context: typer)
    lower_builtin(function, VarArg(types.Any))(generate)


def _converted(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
    """Convert the argument to the result's type. numba raises TypeError if it is None."""
    return context.cast(builder, values[0], call.args[0], call.return_type)


def _assigned(value: Any) -> Any:
    if isinstance(value, NoneType):
        return None
    return value.type if isinstance(value, Optional) else value


def _number(value: Any) -> Any:
    return types.int64 if isinstance(_assigned(value), types.Integer | types.Boolean) else None


def _widened(value: Any) -> Any:
    return types.int64 if isinstance(value, types.Integer | types.Boolean) else value


def _refuse(context: Any, builder: ir.IRBuilder, call: Any, values: Any) -> Any:
    for block in builder.function.blocks:  # keep the refusal out of the way of the usual path
        branch = block.terminator
        if isinstance(branch, ir.ConditionalBranch) and builder.block in branch.operands:
            branch.set_weights([1 if to is builder.block else 2000 for to in branch.operands[1:]])
    with builder.if_then(cgutils.true_bit):
        context.call_conv.return_user_exc(builder, Flaw, ("a guard stopped it",))
    return context.get_dummy_value()


implement(operations.number, _number, _converted)
implement(operations.widened, _widened, _converted)
implement(operations.assigned, _assigned, _converted)
for _refusal in operations.REFUSALS:
    implement(_refusal, lambda a=None, b=None, c=None: types.none, _refuse)
