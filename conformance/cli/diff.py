"""`clawmem-conformance diff`"""

import sys
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, get_args

import click
import msgspec

from conformance.client.redaction import one_line
from conformance.errors import CannotJudge
from conformance.report.comparison import Kind, Outcomes, changes
from conformance.report.files import read_document

Document = dict[str, Any]
# Prints what changed, and returns whether anything regressed.
Comparer = Callable[[Document, Document], bool]

_CONFORMANCE = "conformance"
_OTHER_KINDS = entry_points(group="clawmem_conformance.comparers")


@click.command()
@click.argument("old", type=Path)
@click.argument("new", type=Path)
def diff(old: Path, new: Path) -> None:
    """Show what changed between two reports of `run`, or two of `load`.

    Exits 1 if a MUST regressed, or if the load results got worse beyond noise.
    """
    documents = read_document(old), read_document(new)
    kind, other = (document.get("kind", _CONFORMANCE) for document in documents)
    if kind != other or kind not in (_CONFORMANCE, *_OTHER_KINDS.names):
        raise CannotJudge(f"cannot compare a {kind} report with a {other} report")
    compare: Comparer = _compare if kind == _CONFORMANCE else _OTHER_KINDS[kind].load()
    try:
        sys.exit(int(compare(*documents)))
    except msgspec.ValidationError as error:
        raise CannotJudge(f"{old} or {new} is not a {kind} report: {error}") from error


def _compare(old_document: Document, new_document: Document) -> bool:
    old, new = (msgspec.convert(document, Outcomes) for document in (old_document, new_document))
    found = changes(old, new)
    for kind in get_args(Kind):
        if group := [change for change in found if change.kind == kind]:
            click.echo(f"{kind} ({len(group)})")
            for change in group:
                entry, path = (
                    change.requirement,
                    " -> ".join(filter(None, (change.old, change.new))),
                )
                click.echo(one_line(f"  {entry.id} ({entry.level}) {path}: {entry.text}", 500))
            click.echo()
    if not found:
        click.echo("No requirement's outcome changed.")
    click.echo(one_line(f"Verdict: {old.verdict} -> {new.verdict}"))
    return any(c.kind == "Regressions" and c.requirement.level == "MUST" for c in found)
