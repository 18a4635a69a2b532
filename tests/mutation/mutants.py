"""Every mutant of the server, and its source with a mutant or with probes in it."""

import ast
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import reference_server
from tests.mutation.operators import replacements

SERVER = Path(reference_server.__file__).parent
LAYERS = ("services", "storage", "domain", "protocols/rest")
# What the suite does not judge: the inspector, the aids for tests, upgrades, and recall by meaning.
LEFT_OUT = (
    *("/inspect", "/control/", "/faults.py", "/lag.py", "/migrations/"),
    *("/meaning.py", "/vector", "/embed", "/blending.py"),
)
REACHED, GAVE = "_reached_", "_gave_"  # The probes: before a node, and with its value.


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str  # Below SERVER.
    line: int
    place: int  # Among the edits of its file.


def trees(mutants):
    """By file, with all of these in it. No two may be of one function."""
    found = {}
    for file in {it.file for it in mutants}:
        edits = list(_edits(tree := _parse(file)))
        new = dict(edits[it.place][2:] for it in mutants if it.file == file)
        found[file] = _rewritten(tree, lambda node, new=new: new.get(node, node))
    return found


def population():
    """Names hold no line numbers, so they outlive edits elsewhere."""
    seen = Counter()
    paths = (path for layer in LAYERS for path in sorted((SERVER / layer).rglob("*.py")))
    for file in (path.relative_to(SERVER).as_posix() for path in paths):
        if any(part in file for part in LEFT_OUT):
            continue
        for place, (function, spot, old, new) in enumerate(_edits(_parse(file))):
            name = f"{file.removesuffix('.py')}.{function.name}: {_brief(old)} => {_brief(new)}"
            seen[name] += 1
            name += f" #{seen[name]}" if seen[name] > 1 else ""
            yield Mutant(name, file, spot.lineno, place)


def probed(file, mutants):
    """The file's tree, in which the spot of each mutant reports that it was reached."""
    tree, names = _parse(file), {}
    edits = list(_edits(tree))
    for mutant in mutants:
        names.setdefault(edits[mutant.place][1], []).append(mutant.name)

    def probe(node):
        if node not in names:
            return node
        reached = ast.Call(ast.Name(REACHED, ast.Load()), [ast.Constant(tuple(names[node]))], [])
        if isinstance(node, ast.stmt):
            return [ast.Expr(reached), node]
        return ast.Call(ast.Name(GAVE, ast.Load()), [reached, node], [])

    return _rewritten(tree, probe)


def _parse(file):
    return ast.parse((SERVER / file).read_text(encoding="utf-8"))


def _edits(tree):
    for function in _functions(tree):
        for top in function.body:
            for spot, node in _walk(top, top):
                for new in replacements(node):
                    yield function, spot, node, new


def _functions(node):
    for child in node.body:
        if isinstance(child, ast.FunctionDef):
            yield child
        elif isinstance(child, ast.ClassDef):
            yield from _functions(child)


def _walk(spot, node, *, can_probe=True):
    """Nodes but for docstrings, annotations and the wording of refusals.

    Each comes with its spot: the nearest node at which a probe can tell that it runs.
    """
    if isinstance(node, ast.Raise):
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if can_probe and isinstance(node, _SPOTS):
        spot = node
    yield (node.test if can_probe and isinstance(node, ast.If | ast.IfExp) else spot), node
    annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
    can_probe = can_probe and not isinstance(node, ast.JoinedStr | ast.pattern)
    for child in ast.iter_child_nodes(node):
        if child not in annotations:
            yield from _walk(spot, child, can_probe=can_probe)


_SPOTS = (ast.stmt, ast.Call, ast.Compare, ast.BoolOp, ast.BinOp, ast.Constant, ast.JoinedStr)


def _brief(node):
    return ast.unparse(node).partition("\n")[0].strip()


def _rewritten(tree, rewrite):
    class Rewriting(ast.NodeTransformer):
        def visit(self, node):
            return rewrite(self.generic_visit(node))

    return ast.fix_missing_locations(Rewriting().visit(tree))
