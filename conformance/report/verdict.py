"""The verdict on a run. Conformance must be shown; it is never the default."""

from conformance.report.model import Result, Verdict

UNJUDGED = ("skipped", "blocked", "error")


def judge(results: list[Result], cut_short: str | None = None) -> tuple[Verdict, str]:
    """The verdict, and a line that says why. `cut_short` says why the run did not finish."""
    musts = [result for result in results if result.level == "MUST"]
    if failed := [result for result in musts if result.outcome == "failed"]:
        return "does-not-conform", f"{counted(len(failed), 'MUST')} failed: {_ids(failed)}"
    if stale := list(filter(is_stale, results)):
        return "does-not-conform", f"remove from the baseline what passes now: {_ids(stale)}"
    if cut_short:
        return "could-not-judge", cut_short
    if unjudged := [result for result in musts if result.outcome in UNJUDGED]:
        return "could-not-judge", f"{counted(len(unjudged), 'MUST')} unjudged: {_ids(unjudged)}"
    if all(result.outcome in (*UNJUDGED, "unsupported") for result in results):
        return "could-not-judge", "no selected requirement could be judged"
    outcomes = [result.outcome for result in results]
    if not {"passed", "known-failure"} & set(outcomes):
        return "could-not-judge", "no selected requirement passed"
    remarks = {
        "passed": outcomes.count("passed"),
        "known to fail": outcomes.count("known-failure"),
        "SHOULD not met": outcomes.count("failed"),
        "SHOULD unjudged": sum(outcome in UNJUDGED for outcome in outcomes),
        "unsupported, which does not change the verdict": outcomes.count("unsupported"),
    }
    return "conforms", ", ".join(f"{count} {what}" for what, count in remarks.items() if count)


def is_stale(result: Result) -> bool:
    """An entry left in the baseline would hide the failure's return."""
    return result.outcome == "passed" and result.baseline_reason is not None


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _ids(results: list[Result], most: int = 6) -> str:
    return ", ".join(result.id for result in results[:most]) + (", ..." if results[most:] else "")
