"""Rewrites a rule's source so that all it does passes through a `Probe`."""

import ast

from lexicore.fixed import NONE

PROBE = "_probe_"  # the global that must hold it
LARGEST = 2**30 - 1

# For each hook that chooses: its lowest answer, and the attribute that counts the answers
CHOICES = {
    "choose_signal": (0, "signals"),
    "choose_meaning": (NONE, "meanings"),
    "choose_topic": (0, "meanings"),
    "signal_for": (NONE, "signals"),
    "meaning_of": (NONE, "meanings"),
    "choose": (0, "outputs"),
    "policy": (NONE, "outputs"),
}


def instrumented(source: str) -> ast.Module:
    tree: ast.Module = _Instrument().visit(ast.parse(source))
    return ast.fix_missing_locations(tree)


def _probed(check: str, at: ast.AST, *arguments: ast.expr) -> ast.Call:
    method = ast.Attribute(ast.Name(PROBE, ast.Load()), check, ast.Load())
    call = ast.copy_location(ast.Call(method, list(arguments), []), at)
    call.end_lineno, call.end_col_offset = (
        call.lineno,
        call.col_offset,
    )  # so its first line is named
    return call


class _Instrument(ast.NodeTransformer):
    def __init__(self) -> None:
        self._function: ast.FunctionDef | None = None
        self._globals: set[str] = set()

    def visit_Module(self, node: ast.Module) -> ast.AST:
        assigned = [s for s in node.body if isinstance(s, ast.Assign | ast.AnnAssign)]
        self._globals = {name for statement in assigned for name in _stored(statement)}
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer = self._function, self._globals
        self._function, self._globals = node, self._globals - _stored(node)
        if node.name in CHOICES:  # falling off the end returns None
            node.body.append(ast.copy_location(ast.Return(), node))
        node.returns = None
        self.generic_visit(node)
        self._function, self._globals = outer
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        function = self._function
        if function and function.name in CHOICES and function.args.args:
            agent = ast.Name(function.args.args[0].arg, ast.Load())
            choice = node.value or ast.Constant(None)
            node.value = _probed("chosen", node, agent, ast.Constant(function.name), choice)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        self.generic_visit(node)
        node.test = _probed("looping", node, node.test)
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        watched = node.id in self._globals and isinstance(node.ctx, ast.Load)
        return _probed("named", node, node) if watched else node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        large = isinstance(node.value, int) and node.value > LARGEST
        return _probed("value", node, node) if large else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        return _probed("value", node, node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return _probed("computed", node, node, ast.Constant(isinstance(node.op, ast.Mult)))

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST | list[ast.AST]:
        target = node.target
        if isinstance(target, ast.Name):
            self.generic_visit(node)
            return [node, ast.Expr(_probed("value", node, ast.Name(target.id, ast.Load())))]
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        node.value = _probed("within", node, node.value)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self._guard(node)
        return _probed("read", node, node) if isinstance(node.ctx, ast.Load) else node

    def _guard(self, node: ast.Attribute) -> ast.Attribute:
        node.value = _probed("within", node, self.visit(node.value))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id == "super":  # it reads its frame
            return node
        method = node.func if isinstance(node.func, ast.Attribute) else None
        function = self._guard(method) if method else self.visit(node.func)
        call = _probed("call", node, function, *map(self.visit, node.args))
        call.keywords = [self.visit(keyword) for keyword in node.keywords]
        return call


def _stored(node: ast.AST) -> set[str]:
    names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
    return names | {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}
