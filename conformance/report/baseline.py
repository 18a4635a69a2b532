"""Known failures: the requirements that a backend's authors have yet to meet, and why."""

from pathlib import Path

import msgspec
import tomlkit

from conformance.errors import CannotJudge
from conformance.report.model import Result
from conformance.settings import read_toml
from conformance.spec.selection import find, known

FORMAT = 1
_TABLE = "known_failures"


class _File(msgspec.Struct):
    format: int = FORMAT
    known_failures: dict[str, object] = {}


def load_baseline(path: Path | None) -> dict[str, str]:
    """The reasons, by requirement id."""
    if path is None:
        return {}
    table = read_toml(path, FORMAT)
    reasons: dict[str, str] = {}
    try:
        for key in table:
            known("key", key, _File.__struct_fields__)
        for id, reason in msgspec.convert(table, _File).known_failures.items():
            if not (isinstance(reason, str) and reason.strip()):
                raise CannotJudge(f"{id} needs a reason, in quotes")
            reasons[find(id).id] = reason.strip()
    except (msgspec.ValidationError, CannotJudge) as error:
        raise CannotJudge(f"{path}: {error}") from error
    return reasons


def write_baseline(path: Path, results: list[Result]) -> None:
    """Add what failed and drop what passed. Comments, reasons and other entries stay."""
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    document.setdefault("format", FORMAT)
    entries = document.setdefault(_TABLE, tomlkit.table())
    spelling = {find(key).id: key for key in entries}
    for result in results:
        if result.outcome == "passed" and result.id in spelling:
            del entries[spelling[result.id]]
        elif result.outcome in ("failed", "blocked") and result.id not in spelling:
            entries[result.id] = result.findings[0].summary
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(document.as_string(), encoding="utf-8")
    except OSError as error:
        raise CannotJudge(f"cannot write the baseline {path}: {error.strerror}") from error
