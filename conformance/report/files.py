"""The files that a run leaves in its report folder."""

from pathlib import Path

import msgspec

from conformance.errors import CannotJudge
from conformance.report.junit import junit_xml
from conformance.report.model import Report
from conformance.report.pages import badge, html_page, markdown_summary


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
    except OSError as error:
        raise CannotJudge(f"cannot write the report to {folder}: {error.strerror}") from error
