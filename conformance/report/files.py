"""The files that a run leaves in its report folder."""

from pathlib import Path
from typing import Any

import msgspec

from conformance.errors import CannotJudge
from conformance.report.junit import junit_xml
from conformance.report.model import FORMAT, Report
from conformance.report.pages import badge, html_page, markdown_summary
from conformance.spec.catalogue import catalogue


def read_document(path: Path) -> dict[str, Any]:
    """A report of any kind, from its file or its folder."""
    file = path / "report.json" if path.is_dir() else path
    try:
        document = msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=dict[str, Any])
    except OSError as error:
        raise CannotJudge(f"cannot read {file}: {error.strerror}") from error
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise CannotJudge(f"{file} is not a report in JSON and UTF-8: {error}") from error
    if (format := document.get("format")) != FORMAT:
        raise CannotJudge(f"{file} has format {format!r}; this release reads {FORMAT}")
    return document


def read_report(folder: Path) -> Report:
    file = folder / "report.json"
    try:
        report = msgspec.convert(read_document(file), Report)
    except msgspec.ValidationError as error:
        raise CannotJudge(f"{file} is not a report of `run`: {error}") from error
    if report.rerun.split()[1:2] != ["run"]:
        raise CannotJudge(f"{file} is not a report of `run`, but of `{report.rerun}`")
    return report


def write_report(report: Report, folder: Path) -> None:
    contents = {
        "report.json": msgspec.json.format(msgspec.json.encode(report)) + b"\n",
        "junit.xml": junit_xml(report),
        "report.html": html_page(report).encode(),
        "summary.md": markdown_summary(report).encode(),
        "badge.svg": badge(report).encode(),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            (folder / name).write_bytes(content)
        # An earlier run's script would show a fault that this report does not have.
        current = {folder / (it.replay or "") for r in report.requirements for it in r.findings}
        for script in folder.glob("replay/*.sh"):
            if script.stem in catalogue() and script not in current:
                script.unlink()
    except OSError as error:
        raise CannotJudge(f"cannot write the report to {folder}: {error.strerror}") from error
