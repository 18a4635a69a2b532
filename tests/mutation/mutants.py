"""Every mutant of the services, and their source with a mutant or with probes in it."""

import ast
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from reference_server import services
from tests.mutation.operators import replacements

SERVICES = Path(services.__file__).parent
# The inspector and faults on demand, which the suite does not judge, and what needs a model.
LEFT_OUT = ("inspector/", "search/lag.py", "search/meaning.py", "search/vector_indexing.py")
PROBE = "_reached_"


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str  # Below SERVICES.
    line: int  # Where the statement that holds the edit starts.
    place: int  # Among the edits of its file.

    @property
    def statement(self):
        return f"{self.file}:{self.line}"

    def tree(self):
        tree = _parse(self.file)
        _, _, old, new = list(_edits(tree))[self.place]
        return ast.fix_missing_locations(_Replacing(old, new).visit(tree))


def files():
    found = (path.relative_to(SERVICES).as_posix() for path in SERVICES.rglob("*.py"))
    return sorted(file for file in found if not file.startswith(LEFT_OUT))


def population():
    """Names hold no line numbers, so they outlive edits elsewhere."""
    seen = Counter()
    for file in files():
        for place, (function, statement, old, new) in enumerate(_edits(_parse(file))):
            name = f"{file.removesuffix('.py')}.{function.name}: {_brief(old)} => {_brief(new)}"
            seen[name] += 1
            name += f" #{seen[name]}" if seen[name] > 1 else ""
            yield Mutant(name, file, statement.lineno, place)


def probed(file):
    """The file's tree, in which each statement first reports that it was reached."""

    class Probing(ast.NodeTransformer):
        def visit(self, node):
            self.generic_visit(node)
            if node not in statements:
                return node
            return [ast.parse(f"{PROBE}('{file}:{node.lineno}')").body[0], node]

    tree = _parse(file)
    statements = {statement for _, statement, _, _ in _edits(tree)}
    return Probing().visit(tree)


def _parse(file):
    return ast.parse((SERVICES / file).read_text(encoding="utf-8"))


def _edits(tree):
    for function in _functions(tree):
        for top in function.body:
            for statement, node in _walk(top, top):
                for new in replacements(node):
                    yield function, statement, node, new


def _functions(node):
    for child in node.body:
        if isinstance(child, ast.FunctionDef):
            yield child
        elif isinstance(child, ast.ClassDef):
            yield from _functions(child)


def _walk(statement, node):
    """Nodes with their statements, but for docstrings, annotations and the wording of refusals."""
    if isinstance(node, ast.Raise):
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    statement = node if isinstance(node, ast.stmt) else statement
    yield statement, node
    annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        if child not in annotations:
            yield from _walk(statement, child)


def _brief(node):
    return ast.unparse(node).partition("\n")[0].strip()


class _Replacing(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)
