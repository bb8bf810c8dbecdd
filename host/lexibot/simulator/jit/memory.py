"""Generates LLVM's accesses to an image's memory."""

from typing import Any

from llvmlite import ir


def at(builder: ir.IRBuilder, base: Any, index: Any, item: ir.Type) -> Any:
    """Point to one of the items of this type that lie from `base` on."""
    return builder.gep(builder.bitcast(base, item.as_pointer()), [index], inbounds=True)


def tagged(builder: ir.IRBuilder, access: Any, kind: str) -> Any:
    """Tell LLVM that memory of different kinds never overlaps, so it can stay in registers."""
    node = builder.module.add_metadata
    zero = ir.IntType(64)(0)
    described = node([kind, node(["lexicore"]), zero])
    access.set_metadata("tbaa", node([described, described, zero]))
    return access
