"""Which features of which clients work on a backend, going by a run's results."""

from collections.abc import Collection
from functools import cache
from itertools import groupby

from conformance.client.routes import GIT, GRAPHQL
from conformance.report.failure import culprit_of, route_of
from conformance.report.model import Finding, Result, Support
from conformance.spec.catalogue import catalogue
from conformance.spec.clients import Feature, clients
from conformance.spec.operations import operations


def works_with(results: list[Result], *, for_verdict: bool = False) -> list[Support]:
    """The table. A verdict leaves out what was not selected, and the known failures."""
    by_id = {it.id: it for it in results if not (for_verdict and it.outcome == "known-failure")}
    return [
        Support(client, name, *_state(feature, by_id, for_verdict))
        for client, features in clients().items()
        for name, feature in features.items()
    ]


def _state(
    feature: Feature, results: dict[str, Result], in_part: bool
) -> tuple[bool | None, str | None]:
    """Whether it works, and what to fix first."""
    ids = feature.needs + feature.guards
    states = [_bearing(results[id], feature) for id in ids if id in results]
    for works in (False, None):
        for state in states:
            if state[0] is works:
                return state
    return (True if in_part or len(states) == len(ids) else None), None


def _bearing(result: Result, feature: Feature) -> tuple[bool | None, str | None]:
    """What one requirement shows of a feature. Its checks may span more than the feature."""
    needed, routes = result.id in feature.needs, _routes(feature)
    if result.outcome == "unsupported":  # A capability is optional only to those who do without.
        lacking = needed and catalogue()[result.id].capability
        return (False, result.id) if lacking else (True, None)
    unmet = [finding for finding in result.findings if finding.outcome != "unsupported"]
    for finding in unmet:
        if finding.missing_route in routes or finding.blocked_by in feature.needs:
            return False, finding.blocked_by or result.id
        if finding.outcome == "failed" and not _is_elsewhere(finding, result, routes):
            return False, result.id
    if any(finding.outcome in ("skipped", "error") for finding in unmet):
        return None, None
    if needed and unmet and len({finding.check for finding in result.findings}) == result.checks:
        return None, unmet[0].blocked_by or result.id
    return True, None


def _is_elsewhere(finding: Finding, result: Result, routes: frozenset[str]) -> bool:
    """A route that a client never calls may be wrong, missing or crash. It may not leak."""
    if routes.intersection(finding.routes):
        return False
    if finding.routes and result.area != "access":
        return True
    culprit = culprit_of(finding)
    if culprit is None or (culprit.status or 0) < 400:
        return False
    route = GIT if ".git/" in culprit.target else route_of(culprit)
    return (GRAPHQL if route.endswith("/graphql") else route) not in routes


@cache
def _routes(feature: Feature) -> frozenset[str]:
    doors = {"graphql": GRAPHQL, "git": GIT}
    return frozenset(doors.get(id) or str(operations()[id]) for id in feature.routes)


def rows(table: list[Support]) -> list[tuple[str, dict[str, str]]]:
    """Each client's features in words, under `yes`, `no` and `not judged`."""
    found = []
    for client, group in groupby(table, key=lambda cell: cell.client):
        cells = list(group)
        columns = {
            heading: ", ".join(_named(cell) for cell in cells if cell.works is works)
            for heading, works in (("yes", True), ("no", False), ("not judged", None))
        }
        found.append((client, columns))
    return found


def lines(table: list[Support], only: Collection[str] = ()) -> list[str]:
    """The table as plain text, for the clients named in `only`, or else all that were judged."""
    found = []
    for client, columns in rows(table):
        if client in only or not only:
            # A run of a few requirements can show a no, and leaves all else open.
            shown = columns if only or columns["yes"] else {"no": columns["no"]}
            cells = [f"{heading}: {text}" for heading, text in shown.items() if text]
            found += [f"  {'' if at else client:<13}{cell}" for at, cell in enumerate(cells)]
    if not found:
        return ["Works with: no feature of a client was judged whole."]
    return ["Works with (in brackets, what to fix first):", *found]


def _named(cell: Support) -> str:
    return f"{cell.feature} ({cell.fix})" if cell.fix else cell.feature
