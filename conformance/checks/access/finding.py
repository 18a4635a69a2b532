"""The matrix for the side doors: search, counts, lists that span repositories, lookups by id."""

import re

import pytest

from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
    REVOKED,
    Family,
    Look,
    Scene,
    Stage,
    across,
    call,
    expect_allowed,
    expect_refused,
    listing,
)
from conformance.model.levels import Level
from conformance.world.world import World

FINDING = Family(works="ACCESS-014")
# These must hide a repository from outsiders, but owe it to no one who has a grant.
GLIMPSING = Family(works="ACCESS-014")

_SOME_COUNTED = re.compile(r'"total_count"\s*:\s*[1-9]')


def _search(kind: str, query: str, shows: str | re.Pattern[str]) -> Look:
    attempt = call("GET", f"/search/{kind}", q=query, per_page=100)
    return Look(attempt, shows, filters=True, lags=True)


def _in_repo(stage: Stage) -> str:
    return f"repo:{stage.memory.repo.full_name} is:issue"


def _of_owner(stage: Stage) -> str:
    return f"{'org' if stage.org else 'user'}:{stage.repo.owner}"


def _repositories(stage: Stage, path: str) -> Look:
    return Look(listing(path), shows=stage.repo.name, filters=True)


def _newest_memories(stage: Stage, path: str) -> Look:
    attempt = call("GET", path, filter="all", per_page=100)
    return Look(attempt, shows=stage.memory.title, filters=True)


@FINDING.operation(Level.READ)
def recall_by_a_word(stage: Stage) -> Look:
    return _search("issues", f"{stage.cue} {_in_repo(stage)}", stage.secret)


@FINDING.operation(Level.READ, optional=True)
def count_the_matches(stage: Stage) -> Look:
    return _search("issues", f'"{stage.cue}" {_in_repo(stage)}', _SOME_COUNTED)


@FINDING.operation(Level.READ, optional=True)
def search_by_qualifiers_alone(stage: Stage) -> Look:
    return _search("issues", f"state:open {_in_repo(stage)}", stage.secret)


@FINDING.operation(Level.READ, optional=True)
def search_comments(stage: Stage) -> Look:
    query = f"{stage.cue} in:comments repo:{stage.comment.repo.full_name} is:issue"
    return _search("issues", query, stage.secret)


@FINDING.operation(Level.READ, optional=True)
def search_all_memories_of_the_owner(stage: Stage) -> Look:
    return _search("issues", f"{stage.cue} {_of_owner(stage)} is:issue", stage.memory.title)


@FINDING.operation(Level.READ, optional=True)
def search_repositories(stage: Stage) -> Look:
    return _search("repositories", f"{stage.repo.name} {_of_owner(stage)}", stage.secret)


@FINDING.operation(Level.READ, optional=True)
def get_the_repository_by_id(stage: Stage) -> Look:
    return Look(call("GET", f"/repositories/{stage.repo.id}"), shows=stage.repo.name)


@FINDING.operation(Level.READ, optional=True)
def list_memories_by_repository_id(stage: Stage) -> Look:
    return Look(call("GET", f"/repositories/{stage.repo.id}/issues"), shows=stage.memory.title)


@FINDING.operation(Level.READ)
def list_my_repositories(stage: Stage) -> Look:
    return _repositories(stage, "/user/repos")


@FINDING.operation(Level.READ, optional=True)
def list_the_repositories_of_the_organization(stage: Stage) -> Look | None:
    return _repositories(stage, f"{stage.org.path}/repos") if stage.org else None


@GLIMPSING.operation(Level.READ, optional=True)
def list_the_repositories_of_the_owner(stage: Stage) -> Look:
    return _repositories(stage, f"/users/{stage.repo.owner}/repos")


@GLIMPSING.operation(Level.READ, optional=True)
def list_the_repositories_of_a_team(stage: Stage) -> Look | None:
    if stage.org is None:
        return None
    team = stage.org.create_team()
    team.grant(stage.repo, Level.READ)
    return _repositories(stage, f"{team.path}/repos")


@GLIMPSING.operation(Level.READ, optional=True)
def list_memories_everywhere(stage: Stage) -> Look:
    return _newest_memories(stage, "/issues")


@GLIMPSING.operation(Level.READ, optional=True)
def list_memories_in_my_repositories(stage: Stage) -> Look:
    return _newest_memories(stage, "/user/issues")


@GLIMPSING.operation(Level.READ, optional=True)
def list_memories_in_the_organization(stage: Stage) -> Look | None:
    return _newest_memories(stage, f"{stage.org.path}/issues") if stage.org else None


@pytest.mark.requirement("ACCESS-013")
@across(OUTSIDERS)
def test_outsiders_find_nothing(world: World, scene: Scene) -> None:
    expect_refused(world, scene, FINDING, GLIMPSING)


@pytest.mark.requirement("ACCESS-014")
@across(GRANTED)
def test_every_level_finds_what_is_shared(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, FINDING)


@pytest.mark.requirement("ACCESS-015")
@across(REVOKED)
def test_revocation_ends_finding(world: World, scene: Scene) -> None:
    expect_refused(world, scene, FINDING, GLIMPSING)
