"""`run --failed`: what an earlier report leaves to do, and both runs as one report."""

from typing import cast, get_args
from urllib.parse import urlsplit

from msgspec.structs import replace

from conformance.client.redaction import one_line
from conformance.errors import CannotJudge
from conformance.report.clients import works_with
from conformance.report.deciding import decide
from conformance.report.model import Report
from conformance.spec.selection import Depth, Profile, Selection, known


def left_to_do(last: Report, asked: Selection) -> Selection | None:
    """What did not pass, within what is `asked` for, at the depth and in the profile of `last`."""
    within = {requirement.id for requirement in asked.requirements()}
    ids = tuple(it.id for it in last.requirements if it.outcome != "passed" and it.id in within)
    depth = cast(Depth, known("depth", last.depth, get_args(Depth)))
    profile = cast(Profile, known("profile", last.profile, get_args(Profile)))
    return Selection(depth, profile, ids=ids, clients=last.clients) if ids else None


def check_same_backend(last: Report, target: str | None) -> None:
    """What passed elsewhere shows nothing. A server that was restarted may have another port."""
    before, now = (urlsplit(url.strip()).hostname if url else None for url in (last.target, target))
    if before != now:
        judged = one_line(last.target or "the reference server")
        raise CannotJudge(f"the last report is of {judged}; judge this target without --failed")


def folded(last: Report, again: Report) -> Report:
    fresh = {result.id: result for result in again.requirements}
    results = [fresh.get(result.id, result) for result in last.requirements]
    verdict, reason = decide(results, again.cut_short, last.clients, again.strict)
    return replace(
        again,
        verdict=verdict,
        reason=reason,
        clients=last.clients,
        complete=last.complete,
        capabilities=last.capabilities | again.capabilities,
        operations={
            it: met or last.operations.get(it, False) for it, met in again.operations.items()
        },
        requirements=results,
        carried_over=len(results) - len(fresh),
        works_with=works_with(results),
    )
