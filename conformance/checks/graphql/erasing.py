"""`deleteIssue`: the way out for a secret that was pasted into a memory."""

import pytest

from conformance.checks.graphql.documents import comments_for_issue, mutation
from conformance.checks.graphql.subjects import (  # noqa: F401 - fixtures.
    alices_graph,
    alices_repo,
    issue_id,
    mutate,
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Git, Store
from conformance.client.graphql import Graph
from conformance.client.things import Memory, Repo
from conformance.errors import Unsupported, setting_up
from conformance.world.world import World


def _erase(graph: Graph, memory: Memory) -> None:
    request = {"issueId": issue_id(graph, memory)}
    if not graph.attempt(mutation("deleteIssue"), input=request).accepted:
        raise Unsupported("the backend does not accept deleteIssue")


@pytest.mark.requirement("GRAPHQL-040")
def test_a_deleted_issue_is_nowhere(world: World, alice: Agent, graph: Graph, repo: Repo) -> None:
    cue, secret = world.word(), world.word()
    kept, pasted = alice.remember(repo, f"Kept {cue}"), alice.remember(repo, cue, secret)
    comment, id = alice.comment(pasted, secret), issue_id(graph, pasted)

    def recalled() -> list[str]:
        return [found.title for found in alice.search(repo, cue)]

    with setting_up("SEARCH-001"):
        world.eventually(lambda: expect("the hits", recalled()).contains(pasted.title))

    _erase(graph, pasted)

    node = "query($id: ID!) { node(id: $id) { ... on Issue { body } } }"
    for document in (node, comments_for_issue("body")):
        expect("the node", graph.attempt(document, id=id).reply.text).lacks(secret)
    for path in (
        pasted.path,
        comment.path,
        f"{pasted.path}/comments",
        f"{repo.path}/issues/comments",
    ):
        expect(f"the reply for {path}", alice.http.get(path).text).lacks(secret)
    titles = [issue.text("title") for issue in alice.issues(repo, state="all")]
    expect("the issues", titles).equals([kept.title])
    world.eventually(lambda: expect("the hits", recalled()).lacks(pasted.title))


@pytest.mark.requirement("GRAPHQL-041")
def test_a_deleted_issue_leaves_the_history(
    world: World, alice: Agent, graph: Graph, repo: Repo
) -> None:
    secret, git = world.word(), Git(world, alice)
    pasted, kept = alice.remember(repo, "A slip", secret), alice.remember(repo, "Deploys freeze")
    alice.edit(pasted, body="Nothing to see")

    def history() -> str:
        clone = git.clone(repo, Store.HISTORY)
        return clone.run("log", "--all", "-p") if clone.log() else ""

    with setting_up("GIT-061"):
        world.eventually(lambda: expect("the history", history()).contains(secret))

    _erase(graph, pasted)

    def expect_rewritten() -> None:
        text = history()
        expect("the history", text).lacks(secret)
        expect("the history", text).contains(kept.title)

    world.eventually(expect_rewritten)
