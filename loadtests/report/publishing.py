"""Shows a report on the terminal, and leaves it in a folder as JSON and as a page."""

from pathlib import Path

import msgspec
import rich.table
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from rich.box import SIMPLE_HEAD
from rich.text import Text

from conformance.errors import CannotJudge
from conformance.report.console import cleanup_lines, plain_console
from loadtests.report import plots, tables
from loadtests.report.model import Report, Verdict

_EXIT_STATUS: dict[Verdict, int] = {"passed": 0, "failed": 1, "could-not-judge": 2}
_COLOURS: dict[Verdict, str] = {"passed": "green", "failed": "red", "could-not-judge": "yellow"}
_MOST_TROUBLES_PRINTED = 20
_TABLE_WIDTH = 120  # With less, a slow backend's figures crowd the operations' names out.

_templates = Environment(
    loader=ChoiceLoader([PackageLoader(__package__), PackageLoader("conformance.report")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def publish(report: Report, folder: Path) -> int:
    """Returns the exit status."""
    console = plain_console()
    console.width = max(console.width, _TABLE_WIDTH)
    if report.ramp:
        console.print(_for_terminal(tables.ramp_table(report)))
        console.print(str(report.ramp))
    if step := report.deciding_step:
        console.print(_for_terminal(tables.operations_table(report, step)))
    troubles = tables.troubles(report)[:_MOST_TROUBLES_PRINTED]
    for line in (*troubles, *tables.remarks(report), *cleanup_lines(report.cleanup)):
        console.print(line)
    _write(report, folder)
    console.print(f"Report: {folder / 'report.html'}, with JSON beside it.")
    headline = tables.HEADLINES[report.verdict]
    console.print(f"{headline}: {report.reason}", style=f"bold {_COLOURS[report.verdict]}")
    return _EXIT_STATUS[report.verdict]


def html_page(report: Report) -> str:
    return _templates.get_template("load.html").render(
        report=report, tables=tables, plots=plots, cleanup=cleanup_lines(report.cleanup)
    )


def _write(report: Report, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "report.json").write_bytes(
            msgspec.json.format(msgspec.json.encode(report)) + b"\n"
        )
        (folder / "report.html").write_bytes(html_page(report).encode())
    except OSError as error:
        raise CannotJudge(f"cannot write the report to {folder}: {error.strerror}") from error


def _for_terminal(table: tables.Table) -> rich.table.Table:
    first, *others = table.headings
    shown = rich.table.Table(first, box=SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in others:
        shown.add_column(heading, justify="right")
    for row in table.rows:
        shown.add_row(*(Text(cell.text, "red" if cell.is_bad else "") for cell in row))
    return shown
