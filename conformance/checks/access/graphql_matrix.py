"""The matrix for GraphQL, where an id reaches a thing without naming its repository."""

import re

import pytest

from conformance.checks.access.graphql_subjects import (
    ask,
    by_id,
    id_of_label,
    id_of_memory,
    id_of_repo,
    in_repo,
    look,
    only,
    owners_graph,
    send,
)
from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
    PUBLIC,
    REVOKED,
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
from conformance.checks.graphql.documents import (
    issue_by_number,
    issue_list,
    issue_search,
    repository_list,
)
from conformance.checks.graphql.subjects import (
    comment_id,
    issue_id,
    searching,
    within,
)
from conformance.model.levels import Level
from conformance.world.world import World

LOOKING = Family(works="ACCESS-203")
# These must hide a repository from outsiders, but owe it to no one who has a grant.
GLIMPSING = Family(works="ACCESS-203")
CHANGING = Family(works="ACCESS-203")

_SOME_COUNTED = re.compile(r'"issueCount"\s*:\s*[1-9]')
_MEMORIES = "issues(first: 30) { nodes { title } }"


def _search(stage: Stage, query: str, shows: str | re.Pattern[str]) -> Look:
    attempt = ask(issue_search("title"), **searching(f"{query} type:issue"))
    return Look(attempt, shows, filters=True, lags=True)


def _below_owner(stage: Stage, selection: str) -> Look:
    document = f"query($login: String!) {{ repositoryOwner(login: $login) {{ {selection} }} }}"
    return look(stage, document, login=stage.memory.repo.owner)


@LOOKING.operation(Level.READ)
def look_up_the_repository(stage: Stage) -> Look:
    return in_repo(stage, "description")


@LOOKING.operation(Level.READ)
def list_the_memories(stage: Stage) -> Look:
    return look(stage, issue_list("title"), **within(stage.memory.repo), limit=30)


@LOOKING.operation(Level.READ)
def look_up_a_memory(stage: Stage) -> Look:
    return look(stage, issue_by_number("title"), **within(stage.repo), number=stage.memory.number)


@LOOKING.operation(Level.READ)
def fetch_a_memory_by_id(stage: Stage) -> Look:
    return by_id(stage, id_of_memory(stage), "Issue { title }")


@LOOKING.operation(Level.READ)
def search_the_repository(stage: Stage) -> Look:
    return _search(stage, f"{stage.cue} repo:{stage.memory.repo.full_name}", stage.secret)


@GLIMPSING.operation(Level.READ, optional=True)
def count_the_matches(stage: Stage) -> Look:
    return _search(stage, f"repo:{stage.memory.repo.full_name} state:open", _SOME_COUNTED)


@GLIMPSING.operation(Level.READ, optional=True)
def search_all_memories_of_the_owner(stage: Stage) -> Look:
    scope = f"{'org' if stage.org else 'user'}:{stage.memory.repo.owner}"
    return _search(stage, f"{stage.cue} {scope}", stage.secret)


@GLIMPSING.operation(Level.READ, optional=True)
def fetch_the_repository_by_id(stage: Stage) -> Look:
    return by_id(stage, id_of_repo(stage), "Repository { description }")


@GLIMPSING.operation(Level.READ, optional=True)
def fetch_a_label_by_id(stage: Stage) -> Look:
    return by_id(stage, id_of_label(stage), "Label { name }")


@GLIMPSING.operation(Level.READ, optional=True)
def fetch_a_comment_by_id(stage: Stage) -> Look:
    id = comment_id(owners_graph(stage), stage.memory, stage.comment.body)
    return by_id(stage, id, "IssueComment { body }")


@GLIMPSING.operation(Level.READ, optional=True)
def fetch_many_by_id(stage: Stage) -> Look:
    document = "query($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue { title } } }"
    return look(stage, document, ids=[id_of_memory(stage)])


@GLIMPSING.operation(Level.READ, optional=True)
def list_the_repositories_of_the_owner(stage: Stage) -> Look:
    return look(stage, repository_list("description"), owner=stage.memory.repo.owner, perPage=100)


@GLIMPSING.operation(Level.READ, optional=True)
def reach_the_memories_through_the_owner(stage: Stage) -> Look:
    return _below_owner(stage, f'repository(name: "{stage.repo.name}") {{ {_MEMORIES} }}')


@CHANGING.operation(Level.WRITE)
def create_an_issue(stage: Stage) -> Change:
    attempt = send("createIssue", repositoryId=id_of_repo(stage), title="A memory")
    return Change(attempt, view(f"{stage.repo.path}/issues", "number"))


@CHANGING.operation(Level.WRITE)
def update_an_issue(stage: Stage) -> Change:
    attempt = send("updateIssue", id=id_of_memory(stage), body=stage.fresh_name())
    return Change(attempt, view(stage.memory.path, "body"))


@CHANGING.operation(Level.WRITE)
def add_a_comment(stage: Stage) -> Change:
    attempt = send("addComment", subjectId=id_of_memory(stage), body="A comment")
    return Change(attempt, view(f"{stage.memory.path}/comments", "id"))


@CHANGING.operation(Level.WRITE)
def close_an_issue(stage: Stage) -> Change:
    memory = stage.new_memory()
    attempt = send("closeIssue", issueId=issue_id(owners_graph(stage), memory))
    return Change(attempt, view(memory.path, "state"))


@CHANGING.operation(Level.WRITE)
def add_a_label(stage: Stage) -> Change:
    label, memory = id_of_label(stage), stage.new_memory()
    id = issue_id(owners_graph(stage), memory)
    attempt = send("addLabelsToLabelable", labelableId=id, labelIds=[label])
    return Change(attempt, view(f"{memory.path}/labels", "name"))


# No document promises a writer the comments of others.
@CHANGING.operation(Level.WRITE, suffices=Level.ADMIN, optional=True)
def update_a_comment(stage: Stage) -> Change:
    comment = stage.owner.comment(stage.memory, f"{stage.text} {stage.fresh_name()}")
    id = comment_id(owners_graph(stage), stage.memory, comment.body)
    return Change(send("updateIssueComment", id=id, body="Rewritten"), view(comment.path, "body"))


@CHANGING.operation(Level.ADMIN, optional=True)
def delete_an_issue(stage: Stage) -> Change:
    memory = stage.new_memory()
    attempt = send("deleteIssue", issueId=issue_id(owners_graph(stage), memory))
    return Change(attempt, view(memory.path, "title"))


def _thorough(world: World, scene: Scene, source: str, *families: Family) -> tuple[Family, ...]:
    """`families` in the scene of one source, and in all of them at the deep depth.

    How a grant arises matters little to these, and the matrix is the dearest part of a run.
    """
    deep = world.run.selection.depth == "deep"
    return families if deep or scene.source == source else ()


@pytest.mark.requirement("ACCESS-201")
@across(OUTSIDERS)
def test_outsiders_get_nothing_from_graphql(world: World, scene: Scene) -> None:
    expect_refused(world, scene, LOOKING, GLIMPSING, *_thorough(world, scene, "personal", CHANGING))


@pytest.mark.requirement("ACCESS-202")
@across([*only("org-direct", GRANTED), *PUBLIC])
def test_a_low_level_allows_no_mutation(world: World, scene: Scene) -> None:
    expect_refused(world, scene, CHANGING)


@pytest.mark.requirement("ACCESS-203")
@across(GRANTED)
def test_a_grant_opens_graphql(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, LOOKING, *_thorough(world, scene, "team", CHANGING))


@pytest.mark.requirement("ACCESS-204")
@across(REVOKED)
def test_revocation_closes_graphql(world: World, scene: Scene) -> None:
    expect_refused(world, scene, LOOKING, *_thorough(world, scene, "team", GLIMPSING, CHANGING))
