"""How a phase of a check ended, given what it raised and what it met on the way."""

from collections.abc import Container

from msgspec.structs import replace

from conformance.client.transcript import NEVER_CRASHES, Transcript
from conformance.errors import SetupFailed, Unsupported
from conformance.plugin.crashes import crashes_in
from conformance.plugin.findings import finding_for
from conformance.report.model import Finding
from conformance.spec.catalogue import catalogue
from conformance.world.reach import unrouted
from conformance.world.world import World


def ending_of(
    check: str,
    ids: list[str],
    phase: str,
    error: BaseException | None,
    world: World | None,
    selected: Container[str],
) -> tuple[Finding | None, dict[str, Finding]]:
    """The check's own finding, and those that it holds against other requirements."""
    if world is None or phase == "teardown":
        transcript = world.transcript if world else Transcript()
        return (finding_for(error, check, ids, transcript) if error else None), {}
    if phase == "call" and (error is None or isinstance(error, Unsupported)):
        error = world.postponed or error
    finding = _finding(check, ids, error, world) if error else None
    charges: dict[str, Finding] = {}
    for setting_up, violation in crashes_in(world.transcript, world.target):
        crash = _finding(check, ids, violation, world)
        blamed = ids
        if setting_up and setting_up in selected and setting_up not in ids:
            blamed = [setting_up]
            charges.setdefault(setting_up, crash)
        elif finding and finding.blocked_by and finding.blocked_by == setting_up:
            blamed = []  # It is named as the cause, though this run does not judge it.
        elif finding is None or finding.outcome != "failed":
            finding = crash
        if NEVER_CRASHES in selected and all(catalogue()[id].level != "MUST" for id in blamed[:1]):
            charges.setdefault(NEVER_CRASHES, crash)
    return finding, charges


def _finding(check: str, ids: list[str], error: BaseException, world: World) -> Finding:
    finding = finding_for(error, check, ids, world.transcript)
    is_wrong_data = isinstance(error, SetupFailed) and error.requirement == ids[-1]
    if len(ids) > 1 and finding.outcome in ("failed", "blocked") and not is_wrong_data:
        finding = replace(finding, spares=ids[-1])
    if finding.culprit is None:
        return finding
    culprit = finding.omitted + finding.culprit
    return replace(finding, missing_route=unrouted(world.run, world.transcript, culprit))
