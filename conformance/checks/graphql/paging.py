"""Cursors."""

from collections.abc import Iterator
from contextlib import nullcontext

import pytest

from conformance.checks.graphql.documents import comments_for_issue, issue_list, label_list
from conformance.checks.graphql.subjects import (  # noqa: F401 - fixtures.
    Shelf,
    alices_graph,
    alices_repo,
    alices_shelf,
    expect_any_document_to_work,
    issue_id,
    pages,
    within,
)
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.client.things import Repo
from conformance.errors import Unsupported, Violation, holding_to
from conformance.world.world import World

_GHS_PAGE_OF_COMMENTS = 100


def _open_issues(graph: Graph, repo: Repo) -> Iterator[Doc]:
    variables = {**within(repo), "limit": 2, "states": ["OPEN"]}
    return pages(graph, issue_list("title"), "repository.issues", **variables)


def _column(listing: list[Doc], field: str, most: int = 2) -> list[str]:
    """`field` of every node, from pages that were asked to hold `most`."""
    sizes = [len(page.docs("nodes")) for page in listing]
    expect("the pages' sizes", sizes).satisfies(f"to be at most {most}", lambda it: max(it) <= most)
    return [node.text(field) for page in listing for node in page.docs("nodes")]


@pytest.mark.requirement("GRAPHQL-014")
def test_cursors_lead_through_issues(graph: Graph, shelf: Shelf) -> None:
    listing = list(_open_issues(graph, shelf.repo))

    # Within one second, the order of creation is the backend's choice.
    expect("the issues", _column(listing, "title")).holds_exactly(it.title for it in shelf.open)
    expect("the first page's totalCount", listing[0].number("totalCount")).equals(len(shelf.open))


@pytest.mark.requirement("GRAPHQL-015")
def test_cursors_lead_through_labels(alice: Agent, graph: Graph, repo: Repo) -> None:
    alice.create_labels(repo, *"abcde")

    listing = pages(graph, label_list("name"), "repository.labels", **within(repo), limit=2)

    by_rest = pluck(alice.http.get_all(f"{repo.path}/labels"), "name")
    expect("the labels", _column(list(listing), "name")).holds_exactly(by_rest)


@pytest.mark.requirement("GRAPHQL-015")
def test_cursors_lead_through_comments(world: World, alice: Agent, graph: Graph) -> None:
    """A backend that reads only gh's documents may keep to gh's size of a page."""
    size = world.effort(smoke=2, standard=2, deep=_GHS_PAGE_OF_COMMENTS)
    memory = alice.remember(world.commons(), "A session")
    said = [alice.comment(memory, f"Turn {n}").body for n in range(size + 1)]

    document = comments_for_issue("body").replace("first: 100", f"first: {size}")
    listing = pages(graph, document, "node.comments", id=issue_id(graph, memory))

    bodies = _column(list(listing), "body", most=_GHS_PAGE_OF_COMMENTS)
    expect("the comments", bodies).holds_exactly(said)


@pytest.mark.requirement("GRAPHQL-016", "GRAPHQL-903")
def test_last_and_before_page_backwards(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "A session")
    for text in "abc":
        alice.comment(memory, text)
    try:
        expect_any_document_to_work(graph, memory)
    except Violation:
        raise Unsupported("the backend reads only gh's documents (GRAPHQL-045)") from None
    document = """query($owner: String!, $repo: String!, $number: Int!, $before: String) {
        repository(owner: $owner, name: $repo) { issue(number: $number) {
            comments(last: 2, before: $before) {
                nodes { body } pageInfo { hasPreviousPage startCursor }
            }
        } }
    }"""

    before = None
    for bodies, more in ((["b", "c"], True), (["a"], False)):
        found = graph.run(document, **within(repo), number=memory.number, before=before)
        page = found.doc("repository.issue.comments")
        shown = pluck(page.docs("nodes"), "body")
        obeys_the_cursor = before and shown != ["b", "c"]
        with holding_to("GRAPHQL-903") if obeys_the_cursor else nullcontext():
            expect("the comments", shown).equals(bodies)
        expect("hasPreviousPage", page.flag("pageInfo.hasPreviousPage")).equals(more)
        before = page.text("pageInfo.startCursor")


@pytest.mark.requirement("GRAPHQL-026")
def test_a_cursor_keeps_its_place(alice: Agent, graph: Graph, repo: Repo) -> None:
    memories = {title: alice.remember(repo, title) for title in "abcd"}
    listing = _open_issues(graph, repo)
    first = next(listing)
    seen = _column([first], "title")
    expect("the first page", seen).satisfies("to hold issues", lambda it: it and it[0] in memories)

    alice.forget(memories[seen[0]])

    expect("the issues", _column([first, *listing], "title")).holds_exactly(memories)
