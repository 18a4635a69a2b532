"""The small edits that make mutants. Each operator yields what could stand in a node's place."""

import ast
import re
from copy import copy

_COMPARISONS = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}
_ARITHMETIC = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
}
_LEVELS = {
    "NONE": ["READ"],
    "READ": ["WRITE"],
    "WRITE": ["READ", "ADMIN"],
    "ADMIN": ["WRITE"],
}
_TIDYING = ("lower", "casefold", "strip")
# A letter added to SQL would only be a syntax error, which any check catches.
_SQL = re.compile(r"\b(SELECT|FROM|WHERE|JOIN|AND|UPDATE|INTO|ORDER BY)\b")
_SQL_EDITS = {
    r"\b(WHERE|AND) ([\w.]+ (?:!?=|[<>]=?|IS(?: NOT)?) [\w.:?']+)(?=[\s)]|$)": r"\1 (\2 OR 1)",
    r" ([<>]) ": r" \1= ",
    r" ([<>])= ": r" \1 ",
    r" DESC\b": "",
    r"\b(ORDER BY [\w.]+)(?=,| LIMIT|$)": r"\1 DESC",
    r"\b(DISTINCT|LEFT) ": "",
}


def replacements(node):
    for operator in (_logic, _arithmetic, _branches, _statements, _values, _calls):
        yield from operator(node)


def _but(node, **fields):
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _without_each(items):
    return (items[:place] + items[place + 1 :] for place in range(len(items)))


def _logic(node):
    match node:
        case ast.Compare(ops=ops):
            for place, op in enumerate(ops):
                yield _but(node, ops=[*ops[:place], _COMPARISONS[type(op)](), *ops[place + 1 :]])
        case ast.BoolOp(op=op, values=values):
            yield _but(node, op=ast.Or() if isinstance(op, ast.And) else ast.And())
            for rest in _without_each(values):
                yield _but(node, values=rest) if rest[1:] else rest[0]
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield operand


def _arithmetic(node):
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in _ARITHMETIC:
        yield _but(node, op=_ARITHMETIC[type(node.op)]())


def _branches(node):
    match node:
        case ast.If(test=test):
            # The test still runs, since it may bind a name.
            for op, outcome in ((ast.And(), False), (ast.Or(), True)):
                yield _but(node, test=ast.BoolOp(op, [test, ast.Constant(outcome)]))
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.comprehension(ifs=[_, *_]):
            yield _but(node, ifs=[])


def _statements(node):
    match node:
        case ast.Expr(value=ast.Call()) | ast.AugAssign() | ast.Continue() | ast.Break():
            yield ast.Pass()


def _values(node):
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield ast.Constant(value + 1)
        case ast.Constant(value=str(value)) if _SQL.search(value):
            for pattern, new in _SQL_EDITS.items():
                for it in re.finditer(pattern, value):
                    yield ast.Constant(value[: it.start()] + it.expand(new) + value[it.end() :])
        case ast.Constant(value=str(value)):
            yield ast.Constant(value + "x")
        case ast.Attribute(value=ast.Name(id="Level"), attr=level):
            yield from (_but(node, attr=neighbour) for neighbour in _LEVELS.get(level, ()))


def _calls(node):
    match node:
        case ast.Call(func=ast.Attribute(value=text, attr=method), args=[]) if method in _TIDYING:
            yield text
        case ast.Call(func=ast.Name(id="found"), args=[perhaps]):
            yield perhaps
        case ast.Call(func=ast.Name(id="given"), args=[_, unchanged]):
            yield unchanged
        case ast.Call(keywords=keywords):
            yield from (_but(node, keywords=rest) for rest in _without_each(keywords))
