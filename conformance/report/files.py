"""The files that a run leaves in its report folder."""

from pathlib import Path

import msgspec

from conformance.errors import CannotJudge
from conformance.report.junit import junit_xml
from conformance.report.model import Report


def write_report(report: Report, folder: Path) -> list[Path]:
    contents = {
        "report.json": msgspec.json.format(msgspec.json.encode(report)) + b"\n",
        "junit.xml": junit_xml(report),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        raise CannotJudge(f"cannot write the report to {folder}: {error.strerror}") from error
    return [folder / name for name in contents]
