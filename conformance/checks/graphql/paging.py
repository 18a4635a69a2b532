"""Cursors."""

import pytest

from conformance.checks.graphql.subjects import (  # noqa: F401 - fixtures.
    ONWARD,
    about_repo,
    alices_graph,
    alices_repo,
    naming,
    pages,
)
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.client.things import Repo

_OPEN_ISSUES = about_repo(
    f"""issues(
        first: 2, after: $after, states: [OPEN], orderBy: {{field: CREATED_AT, direction: DESC}}
    ) {{ totalCount nodes {{ title }} {ONWARD} }}""",
    "$after: String",
)


def _column(listing: list[Doc], field: str) -> list[str]:
    """`field` of every node, from pages that were asked to hold two."""
    sizes = [len(page.docs("nodes")) for page in listing]
    expect("the pages' sizes", sizes).satisfies("to be at most 2", lambda them: max(them) <= 2)
    return [node.text(field) for page in listing for node in page.docs("nodes")]


@pytest.mark.requirement("GRAPHQL-014")
def test_cursors_lead_through_issues(alice: Agent, graph: Graph, repo: Repo) -> None:
    memories = [alice.remember(repo, title) for title in "abcdef"]
    alice.forget(memories.pop(2))

    listing = list(pages(graph, _OPEN_ISSUES, "repository.issues", **naming(repo)))

    # Within one second, the order of creation is the backend's choice.
    expect("the issues", _column(listing, "title")).holds_exactly(it.title for it in memories)
    expect("the first page's totalCount", listing[0].number("totalCount")).equals(len(memories))


@pytest.mark.requirement("GRAPHQL-015")
def test_cursors_lead_through_labels(alice: Agent, graph: Graph, repo: Repo) -> None:
    alice.create_labels(repo, *"abcde")
    labels = f"labels(first: 2, after: $after) {{ nodes {{ name }} {ONWARD} }}"

    listing = pages(
        graph, about_repo(labels, "$after: String"), "repository.labels", **naming(repo)
    )

    by_rest = pluck(alice.http.get_all(f"{repo.path}/labels"), "name")
    expect("the labels", _column(list(listing), "name")).holds_exactly(by_rest)


@pytest.mark.requirement("GRAPHQL-015")
def test_cursors_lead_through_comments(alice: Agent, graph: Graph, repo: Repo) -> None:
    memory = alice.remember(repo, "A session")
    said = [alice.comment(memory, text).body for text in "abcde"]
    comments = f"comments(first: 2, after: $after) {{ nodes {{ body }} {ONWARD} }}"
    document = about_repo(f"issue(number: {memory.number}) {{ {comments} }}", "$after: String")

    listing = list(pages(graph, document, "repository.issue.comments", **naming(repo)))

    expect("the comments", _column(listing, "body")).holds_exactly(said)


@pytest.mark.requirement("GRAPHQL-016")
def test_last_and_before_page_backwards(alice: Agent, graph: Graph, repo: Repo) -> None:
    memory = alice.remember(repo, "A session")
    for text in "abc":
        alice.comment(memory, text)
    fields = "{ nodes { body } pageInfo { hasPreviousPage startCursor } }"
    document = about_repo(
        f"issue(number: {memory.number}) {{ comments(last: 2, before: $before) {fields} }}",
        "$before: String",
    )

    before = None
    for bodies, more in ((["b", "c"], True), (["a"], False)):
        page = graph.run(document, **naming(repo), before=before).doc("repository.issue.comments")
        expect("the comments", pluck(page.docs("nodes"), "body")).equals(bodies)
        expect("hasPreviousPage", page.flag("pageInfo.hasPreviousPage")).equals(more)
        before = page.text("pageInfo.startCursor")


@pytest.mark.requirement("GRAPHQL-026")
def test_a_cursor_keeps_its_place(alice: Agent, graph: Graph, repo: Repo) -> None:
    memories = {title: alice.remember(repo, title) for title in "abcd"}
    listing = pages(graph, _OPEN_ISSUES, "repository.issues", **naming(repo))
    first = next(listing)
    seen = _column([first], "title")
    expect("the first page", seen).satisfies("to hold issues", lambda it: it and it[0] in memories)

    alice.forget(memories[seen[0]])

    expect("the issues", _column([first, *listing], "title")).holds_exactly(memories)
