"""A refusal does not tell a stranger that a private repository exists."""

from dataclasses import replace

from conformance.client.redaction import show
from conformance.errors import Violation
from conformance.laws.access.attempts import Record
from conformance.laws.answers import Answer
from conformance.model.access.trials import SAME_STATUS, SAME_WORDING, STRANGER, is_in_the_contract
from conformance.model.state import Fields


def compare_with_missing(record: Record) -> None:
    """Send the stranger's requests again, about a name that no repository has."""
    scene, no_such_name = record.scene, record.scene.world.name()
    for attempt, private in record.refused:
        call = private.call
        if not (
            call
            and attempt.turn.part == STRANGER
            and is_in_the_contract(attempt.family, attempt.act)
        ):
            continue
        missing = scene.doors.send(
            replace(call, path=Fields(call.path, repo=no_such_name)), scene.doors.agents[STRANGER]
        )
        one, other = _told(private, call.path["repo"]), _told(missing, no_such_name)
        for requirement, what in ((SAME_STATUS, "status"), (SAME_WORDING, "message")):
            scene.findings.proven.add(requirement)
            if one[what] != other[what]:
                expected = (
                    f"the {what} {show(one[what])} of {call.operation}, as for a private repository"
                )
                violation = Violation(expected, show(other[what]), exchange=missing.exchange)
                scene.blame(requirement, violation, private.exchange)


def _told(answer: Answer, name: str) -> dict[str, object]:
    message = answer.data.get("message") if isinstance(answer.data, dict) else ""
    return {
        "status": answer.status,
        "message": str(message).replace(name, "…"),
    }
