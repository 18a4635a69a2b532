"""The verdict that the user asked for: on everything, for some clients, or strictly."""

from conformance.report.clients import works_with
from conformance.report.model import Result, Support, Verdict
from conformance.report.verdict import counted, is_stale, judge

_FAILED_SHOULD = ("SHOULD", "failed")


def decide(
    results: list[Result], cut_short: str | None, clients: tuple[str, ...], strict: bool = False
) -> tuple[Verdict, str]:
    verdict, reason = _for(clients, results, cut_short) if clients else judge(results, cut_short)
    failed = [result.id for result in results if (result.level, result.outcome) == _FAILED_SHOULD]
    if strict and failed and verdict != "does-not-conform":
        return "does-not-conform", f"{counted(len(failed), 'SHOULD')} failed: {_some(failed)}"
    return verdict, reason


def _for(
    clients: tuple[str, ...], results: list[Result], cut_short: str | None
) -> tuple[Verdict, str]:
    """What counts is each feature, whatever the level of what it needs."""
    cells = [cell for cell in works_with(results, for_verdict=True) if cell.client in clients]
    if broken := [cell for cell in cells if cell.works is False]:
        return "does-not-conform", f"not working: {_features(broken)}"
    # What is unmet and breaks no feature has been weighed above.
    met = [result for result in results if result.outcome == "passed"]
    if cut_short or not met or any(map(is_stale, met)):
        return judge(met, cut_short)
    if unjudged := [cell for cell in cells if cell.works is None]:
        return "could-not-judge", f"not judged: {_features(unjudged)}"
    remarks = [f"{len(met)} passed"]
    for outcome in ("known-failure", "unsupported"):
        if count := sum(result.outcome == outcome for result in results):
            remarks.append(f"{count} {outcome}")
    return "conforms", f"for {', '.join(clients)}, {', '.join(remarks)}"


def _features(cells: list[Support]) -> str:
    return _some([f"{cell.client} {cell.feature}" for cell in cells])


def _some(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (", ..." if names[most:] else "")
