"""Each chapter of the sweep, for each requirement that it bears on."""

import pytest

from conformance.errors import SetupFailed, Unsupported
from conformance.laws.chapters import findings_of, requirements_of
from conformance.model.chapter import Chapter
from conformance.model.sweep import CHAPTERS
from conformance.world.run import CAST
from conformance.world.world import World


@pytest.mark.clawmem_thorough
@pytest.mark.clawmem_cases("chapter", [(it, id) for it in CHAPTERS for id in requirements_of(it)])
def test_the_laws_hold(
    request: pytest.FixtureRequest, world: World, chapter: Chapter, requirement: str
) -> None:
    # A user with few accounts can still name a requirement whose example needs no more.
    lacks_guests = any(CAST.index(part) >= len(world.run.accounts) for part in chapter.guests)
    if lacks_guests and request.node.get_closest_marker("clawmem_has_example"):
        raise Unsupported("this part of it needs more accounts")
    findings = findings_of(world, chapter)
    unasked = [symptom for symptom, id in findings.symptoms.items() if not id]
    if unasked and requirement == chapter.law:
        world.measurements[f"not offered in {chapter.name}"] = unasked
    try:
        findings.report(world, requirement)
    except SetupFailed as failure:
        # What holds of issues is not left unjudged because a backend lacks pull requests.
        others = (it for it in CHAPTERS if requirement in requirements_of(it))
        if any(requirement in findings_of(world, it).proven for it in others):
            raise Unsupported(f"this part of it needs {failure.requirement}") from failure
        raise
