"""The mutations that gh sends for repositories and memories, judged by what REST then reads."""

from dataclasses import replace

import pytest

from conformance.checks.graphql.documents import mutation
from conformance.checks.graphql.subjects import (  # noqa: F401 - fixtures.
    alices_graph,
    alices_repo,
    comment_id,
    issue_id,
    label_id,
    mutate,
    repo_id,
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.client.observe import expect_fields, the_one
from conformance.client.things import Memory, Repo
from conformance.errors import setting_up
from conformance.model.texts import BODIES, MILD, TITLES
from conformance.world.world import World

_AWKWARD = BODIES["lines"] + TITLES["syntax"]


def _expect_stored(agent: Agent, wanted: Memory, after: str) -> None:
    stored = agent.read(wanted)
    for field in ("title", "body", "state"):
        expect(f"the {field} after {after}", getattr(stored, field)).equals(getattr(wanted, field))
    expect(f"the labels after {after}", sorted(stored.labels)).equals(sorted(wanted.labels))


@pytest.mark.requirement("GRAPHQL-030")
def test_create_repository(world: World, alice: Agent, graph: Graph) -> None:
    org = world.org()
    with setting_up("ORGS-001"):
        described = alice.http.get(org.path).doc()

    for owner, choice in {
        alice.login: {},
        org.login: {"ownerId": described.text("node_id")},
    }.items():
        name = world.name()
        settings = {"name": name, "description": "What we know"}
        made = mutate(graph, "createRepository", **settings, visibility="PRIVATE", **choice)

        expect_fields("the payload", made.doc("repository"), {"name": name, "owner.login": owner})
        stored = alice.http.get(f"/repos/{owner}/{name}").doc()
        expect_fields("the repository", stored, {**settings, "private": True})


@pytest.mark.requirement("GRAPHQL-031")
def test_create_issue(alice: Agent, graph: Graph, repo: Repo) -> None:
    labels, title = ["type:memory", "kind:lesson"], MILD
    alice.create_labels(repo, *labels, "unused")
    ids = {
        "repositoryId": repo_id(graph, repo),
        "labelIds": [label_id(graph, repo, name) for name in labels],
    }

    made = mutate(graph, "createIssue", title=title, body=_AWKWARD, **ids)

    stored = alice.read(Memory.of(repo, the_one(alice.issues(repo), "title", title)))
    expect("the body", stored.body).equals(_AWKWARD)
    expect("the labels", sorted(stored.labels)).holds_exactly(labels)
    expect("the payload's id", made.text("issue.id")).equals(issue_id(graph, stored))
    expect("the payload's url", made.text("issue.url")).contains(f"/issues/{stored.number}")


@pytest.mark.requirement("GRAPHQL-032")
def test_update_issue_changes_only_what_is_sent(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "Deploy any day", "No freeze", ["type:memory"])
    id = issue_id(graph, memory)

    mutate(graph, "updateIssue", id=id, title="Deploys freeze")
    memory = replace(memory, title="Deploys freeze")
    _expect_stored(alice, memory, "a new title")

    mutate(graph, "updateIssue", id=id, body=_AWKWARD)
    _expect_stored(alice, replace(memory, body=_AWKWARD), "a new body")


@pytest.mark.requirement("GRAPHQL-033")
def test_close_and_reopen_issue(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "Deploys freeze", "On Fridays", ["type:memory"])
    id = issue_id(graph, memory)

    for name, state in (("closeIssue", "closed"), ("reopenIssue", "open")):
        mutate(graph, name, issueId=id)
        _expect_stored(alice, replace(memory, state=state), name)


@pytest.mark.requirement("GRAPHQL-034")
def test_add_comment(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "A session")

    made = mutate(graph, "addComment", subjectId=issue_id(graph, memory), body=_AWKWARD)

    made.text("commentEdge.node.url")
    expect("the comments", [it.body for it in alice.comments(memory)]).equals([_AWKWARD])


@pytest.mark.requirement("GRAPHQL-035")
def test_add_and_remove_labels(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "Warm the cache", labels=["type:memory", "kind:lesson"])
    alice.create_labels(repo, "kind:skill")
    id = issue_id(graph, memory)

    for name, label, wanted in (
        ("addLabelsToLabelable", "kind:skill", ["kind:lesson", "kind:skill", "type:memory"]),
        ("removeLabelsFromLabelable", "kind:lesson", ["kind:skill", "type:memory"]),
    ):
        mutate(graph, name, labelableId=id, labelIds=[label_id(graph, repo, label)])
        expect(f"the labels after {name}", sorted(alice.read(memory).labels)).equals(wanted)


@pytest.mark.requirement("GRAPHQL-042")
def test_update_and_delete_a_comment(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "A session")
    for text in ("Confirmd", "Kept", "A slip"):
        alice.comment(memory, text)

    mutate(graph, "updateIssueComment", id=comment_id(graph, memory, "Confirmd"), body="Confirmed")
    mutate(graph, "deleteIssueComment", id=comment_id(graph, memory, "A slip"))

    bodies = [comment.body for comment in alice.comments(memory)]
    expect("the comments", bodies).holds_exactly(["Confirmed", "Kept"])


@pytest.mark.requirement("GRAPHQL-043")
def test_a_write_that_is_lost_is_not_acknowledged(alice: Agent, graph: Graph, repo: Repo) -> None:
    request = {"repositoryId": repo_id(graph, repo), "title": "Deploys freeze"}
    with setting_up("GRAPHQL-031"):
        id = mutate(graph, "createIssue", **request).text("issue.id")
    if not alice.http.delete(repo.path).ok:
        id = request["repositoryId"] = alice.fresh_name()  # Then an id that never named anything.

    graph.attempt(mutation("createIssue"), input=request).expect_error()
    graph.attempt(mutation("addComment"), input={"subjectId": id, "body": "Late"}).expect_error()
    graph.attempt(mutation("updateIssue"), input={"id": id, "title": "Late"}).expect_error()
