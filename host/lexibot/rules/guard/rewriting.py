"""Rewrites a rule's code to call the checked `operations`, without a change of meaning.

The names that it adds start with a dot, so that none is the rule's own.
"""

import ast
from collections.abc import Callable
from itertools import count
from typing import Any

from lexibot.rules.guard import operations
from lexibot.rules.guard.contracts import AnswerRange
from lexibot.rules.guard.syntax import reached, running, unassigned, variables

# The core's methods that change nothing
_READING = {"get", "index", "row_start", "column_start", "row_maximum", "column_maximum", "cooled"}
_READING |= {"sole_best_in_row", "sole_best_in_column", "total"}
_READING |= {"signal_for", "meaning_of", "policy"}
_MAY_OVERFLOW = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv)
_OWN_FUNCTION: dict[type, Callable[[int, int], int]] = {
    ast.LShift: operations.shifted_left,
    ast.RShift: operations.shifted_right,
    ast.Pow: operations.power,
}
_TURNS, _BEFORE = ".turns", ".before"


def _read(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _set(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _at(line: int, node: Any) -> Any:
    """Put new code on this line."""
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = 0
    return node


class _Rewriter(ast.NodeTransformer):
    """What both rewriters share: calls of the operations, and line numbers for new code."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names  # the module's globals so far

    def _global(self, name: str, value: object) -> ast.Name:
        self._names[f".{name}"] = value
        return _read(f".{name}")

    def _call(self, operation: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
        return ast.Call(self._global(operation.__name__, operation), list(arguments), [])

    def visit(self, node: ast.AST) -> Any:
        result = super().visit(node)
        for new in result if isinstance(result, list) else [result]:
            if new is not node and not hasattr(new, "lineno"):
                _at(node.lineno, new)  # type: ignore[attr-defined]
        return result

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        match node:
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
                return ast.Constant(-value)
            case ast.UnaryOp(ast.Not()):
                node.operand = self.visit(node.operand)
                return node
        return self._signed(node)

    def _signed(self, node: ast.UnaryOp) -> ast.expr:
        raise NotImplementedError


class BuildingRewriter(_Rewriter):
    """Rewrites code that builds a robot. It is never compiled, and may use lists."""

    def _checked(self, node: Any) -> ast.expr:
        self.generic_visit(node)
        operator = type(getattr(node, "op", None))
        if operator in _OWN_FUNCTION:
            return self._call(_OWN_FUNCTION[operator], node.left, node.right)
        repeats = operator is ast.Mult
        return self._call(operations.multiplied if repeats else operations.built, node)

    _signed = visit_BinOp = visit_Call = _checked  # noqa: N815

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.slice, ast.Slice) and node.slice.step:
            node.value = self._call(operations.stepped, node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        self.generic_visit(node)
        if isinstance(node.target, ast.Name):
            return [node, ast.Expr(self._call(operations.built, _read(node.target.id)))]
        return [node]  # what a robot holds is checked when it is sealed

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        turns = f"{_TURNS}{node.lineno}"
        node.body.insert(0, _set(turns, self._call(operations.turned, _read(turns))))
        return [_set(turns, ast.Constant(0)), node]


class LearningRewriter(_Rewriter):
    """Rewrites one function that runs while a robot learns."""

    def __init__(self, names: dict[str, Any], function: ast.FunctionDef, parent: type) -> None:
        super().__init__(names)
        self._function = function
        self._parent = parent  # of the function's class
        self._variables = variables(function)
        self._unassigned = unassigned(function)
        self._temporaries = count()
        self._choice: AnswerRange | None = None
        self._watched = False

    def rewrite(self, choice: AnswerRange | None, tree: ast.Module) -> None:
        """Rewrite the function in place.

        `tree` is the whole file as it was written; `choice` is given if the function chooses.
        """
        function = self._function
        self._choice = choice
        self._watched = bool(choice and choice.scoring and _may_write(tree, function.name))
        opening = [_set(name, ast.Constant(None)) for name in sorted(self._unassigned)]
        if any(isinstance(node, ast.For | ast.While) for node in ast.walk(function)):
            opening.append(_set(_TURNS, ast.Constant(0)))
        if self._watched:
            opening.append(_set(_BEFORE, self._call(operations.state_of, self._self())))
        function.body = [*opening, *self._block(function.body)]
        if choice:  # the end may be reached without a return
            function.body += [
                ast.Expr(self._call(operations.no_choice)),
                ast.Return(ast.Constant(0)),
            ]

    def _self(self) -> ast.Name:
        arguments = self._function.args
        return _read([*arguments.posonlyargs, *arguments.args][0].arg)

    def _block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        holder = ast.Module(block, [])
        self.generic_visit(holder)
        return holder.body

    # Expressions

    def _number(self, node: ast.expr) -> ast.expr:
        """Rewrite an expression so that it must give an integer."""
        result: ast.expr = self.visit(node)
        literal = isinstance(result, ast.Constant) and type(result.value) is int
        if literal or isinstance(node, ast.BinOp):
            return result
        return self._call(operations.number, result)

    def _computed(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> ast.expr:
        small = isinstance(right, ast.Constant) and right.value in range(32)
        if small and isinstance(operator, ast.LShift):
            return self._call(operations.fit, ast.BinOp(left, operator, right))
        if type(operator) in _OWN_FUNCTION and not (small and isinstance(operator, ast.RShift)):
            return self._call(_OWN_FUNCTION[type(operator)], left, right)
        result = ast.BinOp(left, operator, right)
        return self._call(operations.fit, result) if isinstance(operator, _MAY_OVERFLOW) else result

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        return self._computed(self._number(node.left), node.op, self._number(node.right))

    def _signed(self, node: ast.UnaryOp) -> ast.expr:
        return self._call(operations.fit, ast.UnaryOp(node.op, self._number(node.operand)))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        sides = [node.left, *node.comparators]
        if any(isinstance(side, ast.Constant) and side.value is None for side in sides):
            return self.generic_visit(node)
        node.left = self._number(node.left)
        node.comparators = [
            self.visit(side) if isinstance(operator, ast.In | ast.NotIn) else self._number(side)
            for operator, side in zip(node.ops, node.comparators, strict=True)
        ]
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self._unassigned and isinstance(node.ctx, ast.Load):
            return self._call(operations.assigned, node)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        literal = isinstance(node.slice, ast.Constant) and type(node.slice.value) is int
        if literal:  # numba needs to see it, for a tuple of unequal items
            return self.generic_visit(node)
        return self._call(operations.load, self.visit(node.value), self._number(node.slice))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = ast.unparse(node.func)
        if name in ("abs", "int", "max", "min", "range") and name not in self._names:
            if len(node.args) == 1 and name in ("max", "min"):
                node.args = [self.visit(node.args[0])]
            else:
                node.args = [self._number(argument) for argument in node.args]
            return self._call(operations.fit, node) if name == "abs" else node
        node.args = [self._argument(argument) for argument in node.args]
        for keyword in node.keywords:
            keyword.value = self._argument(keyword.value)
        self._resolve(node)
        return node

    def _argument(self, node: ast.expr) -> ast.expr:
        result: ast.expr = self.visit(node)
        text = isinstance(node, ast.Constant) and isinstance(node.value, str)  # of an exception
        plain = text or isinstance(node, ast.BinOp)
        return result if plain else self._call(operations.widened, result)

    def _resolve(self, call: ast.Call) -> None:
        """Rewrite the function that a call names.

        numba knows neither `super().spoke` nor `Parent.spoke`, so a global gets such a method.
        """
        match call.func:
            case ast.Attribute(ast.Call(ast.Name("super")), name):
                owner = self._parent
                call.args.insert(0, self._self())
            case ast.Attribute(through, name) if isinstance(found := self._find(through), type):
                owner = found
            case _:
                call.func = self.visit(call.func)
                return
        if hasattr(owner, name):
            call.func = self._global(
                f"{name}.{call.lineno}.{call.col_offset}", getattr(owner, name)
            )

    def _find(self, node: ast.expr) -> object:
        match node:
            case ast.Name(name) if name not in self._variables:
                return self._names.get(name)
            case ast.Attribute(owner, name):
                return getattr(self._find(owner), name, None)
        return None

    # Statements

    def _kept(self, value: ast.expr, before: list[ast.stmt]) -> ast.Name:
        """Evaluate the value into a new variable, by a statement added to `before`."""
        name = f".kept{next(self._temporaries)}"
        before.append(_set(name, value))
        return _read(name)

    def _stored(self, target: ast.expr, value: ast.Name) -> list[ast.stmt]:
        match target:
            case ast.Tuple(parts):
                names = [f".kept{next(self._temporaries)}" for _ in parts]
                unpacked = ast.Tuple([ast.Name(name, ast.Store()) for name in names], ast.Store())
                stores = map(self._stored, parts, map(_read, names))
                return [ast.Assign([unpacked], value), *(s for store in stores for s in store)]
            case ast.Subscript(items, index):
                arguments = self.visit(items), self._number(index), self._number(value)
                return [ast.Expr(self._call(operations.store, *arguments))]
            case ast.Attribute(owner, name):
                place = ast.Attribute(self.visit(owner), name, ast.Store())
                return [ast.Assign([place], self._number(value))]
        return [ast.Assign([target], value)]

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        if all(isinstance(target, ast.Name) for target in node.targets):
            node.value = self.visit(node.value)
            return [node]
        result: list[ast.stmt] = []
        value = self._kept(self.visit(node.value), result)
        return result + [s for target in node.targets for s in self._stored(target, value)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        if node.value is None:
            return [ast.Pass()]
        return self.visit_Assign(ast.Assign([node.target], node.value))

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        result: list[ast.stmt] = []
        target = node.target
        old: ast.expr
        if isinstance(target, ast.Name):
            old = _read(target.id)
        elif isinstance(target, ast.Attribute):
            target.value = self._kept(self.visit(target.value), result)
            old = ast.Attribute(target.value, target.attr, ast.Load())
        else:
            target.value = self._kept(self.visit(target.value), result)
            target.slice = self._kept(self.visit(target.slice), result)
            old = ast.Subscript(target.value, target.slice, ast.Load())
        left = self._number(_at(node.lineno, old))
        new = self._kept(self._computed(left, node.op, self._number(node.value)), result)
        return result + self._stored(target, new)

    def _counted(self, node: ast.For | ast.While) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, _set(_TURNS, self._call(operations.turned, _read(_TURNS))))
        return node

    visit_For = visit_While = _counted  # noqa: N815

    def visit_Return(self, node: ast.Return) -> ast.AST | list[ast.stmt]:
        if not self._choice:
            return self.generic_visit(node)
        if node.value is None:
            return [ast.Expr(self._call(operations.no_choice)), ast.Return(ast.Constant(0))]
        answers = ast.Attribute(self._self(), self._choice.counted_by, ast.Load())
        limits = ast.Constant(self._choice.lowest), answers
        result: list[ast.stmt] = []
        checked = self._call(operations.chosen, self._number(node.value), *limits)
        choice = self._kept(checked, result)
        if self._watched:
            watch = ast.Expr(self._call(operations.unchanged, self._self(), _read(_BEFORE)))
            result.append(_at(self._function.lineno, watch))
        return [*result, ast.Return(choice)]


def _may_write(tree: ast.Module, hook: str) -> bool:
    """Whether the text leaves open that this hook changes the robot."""
    functions = reached(tree, {hook})
    harmless = _READING | {function.name for function in functions}
    for node in (node for function in functions for node in running(function)):
        match node:
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                return True
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), name)) if name not in _READING:
                return True
            case ast.Call(ast.Attribute(_, name)) if name not in harmless:
                return True
    return False
