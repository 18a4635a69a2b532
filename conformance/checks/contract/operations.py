"""Each operation by itself: its example, generated input, and callers who may not use it."""

import pytest

from conformance.checks.contract.campaign import Campaign
from conformance.checks.contract.rules import Breach, Findings, Rule
from conformance.checks.contract.targets import GROUPS, sendable
from conformance.errors import SetupFailed, Unjudged, Unsupported, Violation
from conformance.spec.operations import operations
from conformance.world.world import World


def _recalled(world: World, breach: Breach) -> Violation:
    """Another check, perhaps in another job, may have made the requests."""
    world.transcript.raw += breach.exchanges
    return Violation(breach.expected, breach.got, exchange=len(world.transcript.exchanges) - 1)


@pytest.mark.parametrize(
    ("group", "rule"),
    [
        pytest.param(group, rule, marks=pytest.mark.requirement(rule.value), id=f"{group}-{rule}")
        for group in GROUPS
        for rule in Rule
        if any(map(rule.concerns, sendable(group)))
    ],
)
def test_the_operations_keep_the_rule(world: World, group: str, rule: Rule) -> None:
    found = world.ledger.once(f"contract-{group}", Campaign(world, group).run, Findings)

    if rule is Rule.EXAMPLES_SUCCEED:
        world.measurements[group] = {"statuses": found.statuses, "not tried": found.unprepared}
    if breaches := found.breaches.get(rule):
        first, *others = breaches
        violation = _recalled(world, breaches[first])
        for operation in others:
            violation.add_note(f"Also {operation}: got {breaches[operation].got}")
        raise violation
    if rule in found.unjudged:
        raise Unjudged(found.unjudged[rule])
    # A refusal counts only if the same request succeeds for someone entitled.
    if any(rule.concerns(operations()[id]) for id in found.served):
        return
    if found.blocker:
        raise SetupFailed(found.blocker[0], _recalled(world, found.blocker[1]))
    raise Unsupported(f"the backend serves no such operation of {group}")
