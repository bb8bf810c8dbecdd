"""Has LLVM optimise a whole run at once.

Left alone, numba optimises each function before inlining it. A loop over a row is then shaped for
an unknown length, and stays so once the length is known; and every level of calls compiles again
all that lies beneath it. On a numba that lacks the private hooks used here, its own way is taken:
slower, with the same results.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from graphlib import TopologicalSorter
from operator import attrgetter
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock

_HOOKS = (
    "_optimize_final_module",
    "_finalize_specific",
    "_get_module_for_linking",
    "_verify_declare_only_symbols",
)
_INSIDES = ("_finalized", "_final_module", "_codegen._tm")


@contextmanager
def conditional_moves() -> Iterator[None]:
    """Enclose a compilation, in which LLVM must not turn conditional moves into branches.

    A row's best entry makes such branches unpredictable. The option changes no result, but it
    holds for the whole process, so nobody else may compile until it is set back.
    """
    with global_compiler_lock, ExitStack() as stack:
        if llvm.get_process_triple().startswith("x86_64"):
            llvm.set_option("", "-x86-cmov-converter=false")
            stack.callback(llvm.set_option, "", "-x86-cmov-converter=true")
        yield


@cache
def _has_hooks(codegen: Any) -> bool:
    """Whether this numba has the private members that the libraries below rely on."""
    try:
        attrgetter(*_HOOKS, *_INSIDES)(codegen.create_library("probe"))
    except AttributeError:
        return False
    return hasattr(llvm, "create_pipeline_tuning_options")


class _InlinedLibrary(JITCodeLibrary):
    """Holds one function as numba wrote it. It is linked and optimised only as part of a run."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.callees: list[Any] = []

    def add_linking_library(self, library: Any) -> None:
        self.callees.append(library)

    def _optimize_final_module(self) -> None:
        pass

    def _verify_declare_only_symbols(self) -> None:
        pass

    def _finalize_specific(self) -> None:
        self._finalized = True
        self.alone = super()._get_module_for_linking()  # a copy for the callers
        for function in self.get_defined_functions():
            function.linkage = "available_externally"  # so no machine code is made
        super()._finalize_specific()

    def _get_module_for_linking(self) -> Any:
        calls, waiting = {}, [self]
        while waiting:
            if (library := waiting.pop()) not in calls:
                calls[library] = getattr(library, "callees", [])
                waiting += calls[library]
        module = self.alone.clone()
        # LLVM links only what is called already, so callers go first.
        for callee in reversed([*TopologicalSorter(calls).static_order()][:-1]):
            ours = isinstance(callee, _InlinedLibrary)
            module.link_in(callee.alone if ours else callee._get_module_for_linking(), True)
        return module


class _UnrolledLibrary(JITCodeLibrary):
    PACKS = False  # whether to gather the unrolled steps into vectors
    UNROLLS = True

    def _optimize_final_module(self) -> None:
        self.optimise(vectorise=False)

    def optimise(self, *, vectorise: bool) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = vectorise
        tuning.loop_unrolling = (
            self.UNROLLS and not vectorise
        )  # it would leave no loop to vectorise
        tuning.slp_vectorization = self.PACKS
        tuning.loop_interleaving = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _CompactLibrary(_UnrolledLibrary):
    UNROLLS = False


class _PackedLibrary(_UnrolledLibrary):
    PACKS = True


class _VectorisedLibrary(_UnrolledLibrary):
    def _optimize_final_module(self) -> None:
        self.optimise(vectorise=True)
        self.optimise(vectorise=False)


def _pipeline(library: type) -> type:
    class Pipeline(Compiler):
        def define_pipelines(self) -> Any:
            state = self.state
            if _has_hooks(codegen := state.targetctx.codegen()):
                state.library = library(codegen, state.func_id.func_qualname)
                state.library.enable_object_caching()
            return super().define_pipelines()

    return Pipeline


Inlined = _pipeline(_InlinedLibrary)  # for what a run calls
Compact = _pipeline(_CompactLibrary)  # for a run at any size
Unrolled = _pipeline(_UnrolledLibrary)  # with short rows
Packed = _pipeline(_PackedLibrary)  # with rows that fit one vector
Vectorised = _pipeline(_VectorisedLibrary)  # with long rows
