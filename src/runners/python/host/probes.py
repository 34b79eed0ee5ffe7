"""Coverage, from a call put before each statement and each expression that runs only on a condition.

Unlike a trace function it sees every thread and the arms within one line, and it leaves debuggers and coverage.py alone.
"""

import ast
import builtins
import re

from . import bytecode

PROBE = "__tdd_ran__"

ran = set()
# For each file: the name of each probe, with the line and column where its code starts and ends.
regions = {}

setattr(builtins, PROBE, ran.add)


def can_probe(source):
    """Some libraries compile a function's bytecode themselves, or send it to another interpreter."""
    return not re.search(rb"^\s*(from|import) (numba|cloudpickle|dill|pyspark|ray)\b", source, re.MULTILINE)


def compile_with_probes(source, path, file):
    def make():
        prober = Prober(file)
        tree = ast.fix_missing_locations(prober.visit(ast.parse(source, path)))
        return compile(tree, path, "exec", dont_inherit=True), prober.regions

    code, regions[file] = bytecode.remembered(("probes", file), path, source, make)
    return code


def coverage():
    return {file: [[*place, name in ran] for name, place in found.items()] for file, found in regions.items()}


class Prober(ast.NodeTransformer):
    def __init__(self, file):
        self.file = file
        self.regions = {}

    def generic_visit(self, node):
        # An annotation may be kept as text, which must not change.
        hints = {field: getattr(node, field) for field in ("annotation", "returns") if getattr(node, field, None)}
        vars(node).update(dict.fromkeys(hints))
        super().generic_visit(node)
        vars(node).update(hints)

        if isinstance(node, ast.IfExp):
            node.body, node.orelse = self.watched(node.body), self.watched(node.orelse)
        elif isinstance(node, ast.Lambda):
            node.body = self.watched(node.body)
        elif isinstance(node, ast.BoolOp):
            node.values[1:] = map(self.watched, node.values[1:])
        elif not isinstance(node, ast.ClassDef):
            for field in ("body", "orelse", "finalbody"):
                if isinstance(getattr(node, field, None), list):
                    setattr(node, field, [step for one in getattr(node, field) for step in self.announced(one)])
        return node

    def watched(self, expression):
        either = ast.BoolOp(ast.Or(), [self.probe(expression, expression), expression])
        return ast.copy_location(either, expression)

    def announced(self, statement):
        is_docstring = isinstance(statement, ast.Expr) and isinstance(getattr(statement.value, "value", None), str)
        if is_docstring or getattr(statement, "module", None) == "__future__":
            return [statement]
        # Of a statement that holds others, only the head runs for certain.
        is_compound = hasattr(statement, "body") or hasattr(statement, "cases")
        last = (getattr(statement, "test", None) or getattr(statement, "iter", None)) if is_compound else statement
        return [ast.copy_location(ast.Expr(self.probe(statement, last)), statement), statement]

    def probe(self, first, last):
        start = (first.lineno, first.col_offset)
        place = (*start, *((last.end_lineno, last.end_col_offset) if last else (start[0], start[1] + 1)))
        name = f"{self.file}{place}"
        self.regions[name] = place
        return ast.copy_location(ast.Call(ast.Name(PROBE, ast.Load()), [ast.Constant(name)], []), first)
