"""The matrix for pull requests in GraphQL. They need commits, so they meet few scenes."""

from dataclasses import dataclass

import pytest

from conformance.checks.access.git_subjects import (
    new_branch,
    new_file,
    notes_of,
    once_per_stage,
    tips,
)
from conformance.checks.access.graphql_subjects import (
    by_id,
    id_of_repo,
    look,
    only,
    owners_graph,
    send,
)
from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
    Change,
    Family,
    Look,
    Scene,
    Stage,
    across,
    expect_allowed,
    expect_refused,
    view,
)
from conformance.checks.graphql.documents import pull_request_list
from conformance.checks.graphql.subjects import (
    mutate,
    wait_until_mergeable,
    within,
)
from conformance.client.observe import the_one
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

PULLING = Family(works="ACCESS-207")


@dataclass(frozen=True)
class _Pull:
    id: str
    path: str


def _new_draft(stage: Stage) -> dict[str, str]:
    """What `createPullRequest` needs, but for a title."""
    head = new_branch(stage)
    new_file(stage, head)
    base = notes_of(stage).base
    return {"repositoryId": id_of_repo(stage), "headRefName": head, "baseRefName": base}


@setting_up("GRAPHQL-036")
def _new_pull(stage: Stage) -> _Pull:
    title, pulls = f"{stage.secret} {stage.fresh_name()}", f"{stage.repo.path}/pulls"
    made = mutate(owners_graph(stage), "createPullRequest", title=title, **_new_draft(stage))
    number = the_one(stage.owner.http.get_all(pulls), "title", title).number("number")
    return _Pull(made.text("pullRequest.id"), f"{pulls}/{number}")


_standing_pull = once_per_stage(_new_pull)


@PULLING.operation(Level.READ)
def list_the_pull_requests(stage: Stage) -> Look:
    _standing_pull(stage)
    return look(stage, pull_request_list("title"), **within(stage.repo), limit=30)


@PULLING.operation(Level.READ, optional=True)
def fetch_a_pull_request_by_id(stage: Stage) -> Look:
    return by_id(stage, _standing_pull(stage).id, "PullRequest { title }")


@PULLING.operation(Level.WRITE)
def merge_a_pull_request(stage: Stage) -> Change:
    pull = _new_pull(stage)
    wait_until_mergeable(stage.world, stage.owner, pull.path)
    return Change(send("mergePullRequest", pullRequestId=pull.id, mergeMethod="MERGE"), tips(stage))


# Valid servers differ on whether a reader may propose and review.
@PULLING.operation(Level.READ, suffices=Level.WRITE)
def create_a_pull_request(stage: Stage) -> Change:
    attempt = send("createPullRequest", title="A proposal", **_new_draft(stage))
    return Change(attempt, view(f"{stage.repo.path}/pulls", "number"))


@PULLING.operation(Level.READ, suffices=Level.WRITE)
def review_a_pull_request(stage: Stage) -> Change:
    pull = _standing_pull(stage)
    attempt = send("addPullRequestReview", pullRequestId=pull.id, event="COMMENT", body="Why?")
    return Change(attempt, view(f"{pull.path}/reviews", "id"))


@pytest.mark.requirement("ACCESS-206")
@across([*only("personal", OUTSIDERS), *only("org-direct", GRANTED)])
def test_pull_requests_are_guarded_in_graphql(world: World, scene: Scene) -> None:
    expect_refused(world, scene, PULLING)


@pytest.mark.requirement("ACCESS-207")
@across(only("team", GRANTED))
def test_a_grant_opens_pull_requests_in_graphql(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, PULLING)
