"""Known failures: the requirements that a backend's authors have yet to meet, and why."""

import re
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from conformance.errors import CannotJudge
from conformance.report.model import Known, Result
from conformance.settings import read_toml
from conformance.spec.selection import find, known

FORMAT = 1
_FAILURES, _BLOCKED = "known_failures", "blocked"
# How a blocked requirement was written among the failures, before it had a table of its own.
_FIX_FIRST = re.compile(r"fix ([A-Z]+-\d+) first")


class _File(msgspec.Struct):
    format: int = FORMAT
    known_failures: dict[str, object] = {}
    blocked: dict[str, object] = {}


def load_baseline(path: Path | None) -> dict[str, Known]:
    """By requirement id."""
    if path is None:
        return {}
    table = read_toml(path, FORMAT)
    entries: dict[str, Known] = {}
    try:
        for key in table:
            known("key", key, _File.__struct_fields__)
        file = msgspec.convert(table, _File)
        for key, reason in file.known_failures.items():
            entries[find(key).id] = _failure(key, reason)
        for key, causes in file.blocked.items():
            id = find(key).id
            entries[id] = Known(entries.get(id, Known()).failure, _causes(key, causes))
    except (msgspec.ValidationError, CannotJudge) as error:
        raise CannotJudge(f"{path}: {error}") from error
    return entries


def _failure(id: str, reason: object) -> Known:
    if not (isinstance(reason, str) and reason.strip()):
        raise CannotJudge(f"{id} needs a reason, in quotes")
    blocked = _FIX_FIRST.fullmatch(reason.strip())
    return Known(blocked_by=(blocked[1],)) if blocked else Known(reason.strip())


def _causes(id: str, causes: object) -> tuple[str, ...]:
    if not (causes and isinstance(causes, list) and all(isinstance(it, str) for it in causes)):
        raise CannotJudge(f'{id} under [{_BLOCKED}] needs a list of causes, as in ["ORGS-001"]')
    return tuple(find(it).id if re.fullmatch(r"\w+-\d+", it) else it for it in causes)


def write_baseline(path: Path, results: list[Result]) -> None:
    """Bring the entries of what was judged up to date. Comments, reasons and other entries stay."""
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    document.setdefault("format", FORMAT)
    failures = document.setdefault(_FAILURES, tomlkit.table())
    blocked = document.setdefault(_BLOCKED, tomlkit.table())
    for result in results:
        if result.outcome in ("passed", "failed", "blocked", "known-failure"):
            _update(failures, blocked, result)
    if not blocked:
        del document[_BLOCKED]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(document.as_string(), encoding="utf-8")
    except OSError as error:
        raise CannotJudge(f"cannot write the baseline {path}: {error.strerror}") from error


def _update(failures: Any, blocked: Any, result: Result) -> None:
    failure, causes = None, set[str]()
    for finding in result.findings:
        if finding.outcome == "failed" and (
            result.outcome == "failed" or not finding.missing_route
        ):
            failure = failure or finding.summary
        elif finding.outcome in ("failed", "blocked"):
            causes.update(filter(None, (finding.missing_route, finding.blocked_by)))
    key = _key(failures, result.id)
    if result.outcome == "passed" or _FIX_FIRST.fullmatch(failures.get(key, "")):
        failures.pop(key, None)
    if failure:
        failures.setdefault(key, failure)
    if causes:
        blocked[_key(blocked, result.id)] = sorted(causes)
    else:
        blocked.pop(_key(blocked, result.id), None)


def _key(table: Any, id: str) -> str:
    """`id` as the file spells it."""
    return next((key for key in table if key.strip().upper() == id), id)
