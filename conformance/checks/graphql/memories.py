"""Issues, labels and comments that REST wrote, read through GraphQL."""

import pytest

from conformance.checks.graphql.documents import comments_for_issue, issue_search
from conformance.checks.graphql.subjects import (  # noqa: F401 - fixtures.
    Shelf,
    alices_graph,
    alices_repo,
    alices_shelf,
    issue_id,
    issues_of,
    labels_of,
    of_issue,
    of_repo,
    searching,
)
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.client.observe import expect_fields, the_one
from conformance.client.sharing import share
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.model.texts import BODIES, MILD, TITLES
from conformance.world.world import World


@pytest.mark.requirement("GRAPHQL-001")
def test_an_issue_is_found_by_its_number(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    first = alice.remember(repo, TITLES["unicode"], BODIES["lines"] + TITLES["syntax"])
    second = alice.remember(repo, MILD, BODIES["lines"].strip())

    found = {it: of_issue(graph, it, "id number title body") for it in (first, second)}

    for memory, issue in found.items():
        wanted = {"number": memory.number, "title": memory.title, "body": memory.body}
        expect_fields("the issue", issue, wanted)
    expect("the second issue's id", found[second].text("id")).differs_from(found[first].text("id"))


@pytest.mark.requirement("GRAPHQL-006")
def test_issues_are_listed_by_state(graph: Graph, shelf: Shelf) -> None:
    for states, wanted in (
        (["OPEN"], shelf.open),
        (["CLOSED"], [shelf.closed]),
        (["OPEN", "CLOSED"], [*shelf.open, shelf.closed]),
    ):
        issues = issues_of(graph, shelf.repo, "number", states=states)
        numbers = pluck(issues.docs("nodes"), "number")
        expect(f"the issues in {states}", numbers).holds_exactly(it.number for it in wanted)
        expect(f"the count of {states}", issues.number("totalCount")).equals(len(wanted))


@pytest.mark.requirement("GRAPHQL-007")
def test_labels_agree_with_rest(alice: Agent, graph: Graph, repo: Repo) -> None:
    spare = {"name": "topic:部署 a/b", "color": "0e8a16", "description": "Not in use"}
    with setting_up("LABELS-001"):
        alice.http.post(f"{repo.path}/labels", json=spare).expect_ok()
    memory = alice.remember(repo, "Warm the cache", labels=["type:memory", "kind:skill"])

    defined = labels_of(graph, repo, "name color description")
    attached = of_issue(graph, memory, "labels(first: 100) { nodes { name } }").docs("labels.nodes")

    expect("the repository's labels", pluck(defined, "name")).contains(*memory.labels)
    expect_fields("the label", the_one(defined, "name", spare["name"]), dict(spare))
    expect("the issue's labels", pluck(attached, "name")).holds_exactly(memory.labels)


@pytest.mark.requirement("GRAPHQL-008")
def test_comments_agree_with_rest(world: World, alice: Agent, bob: Agent, graph: Graph) -> None:
    repo = world.commons(bob)
    memory, other = alice.remember(repo, "A session"), alice.remember(repo, "Another")
    turns = [(bob, TITLES["syntax"]), (alice, MILD), (bob, BODIES["lines"].strip())]
    said = [(agent.login, agent.comment(memory, text).body) for agent, text in turns]
    alice.comment(other, "Elsewhere")

    selection = "comments(first: 100) { totalCount nodes { id body author { login } } }"
    comments = of_issue(graph, memory, selection).doc("comments")

    read = [(it.text("author.login"), it.text("body")) for it in comments.docs("nodes")]
    expect("the comments", read).equals(said)
    expect("their count", comments.number("totalCount")).equals(len(said))


@pytest.mark.requirement("GRAPHQL-011")
def test_search_obeys_qualifiers(world: World, alice: Agent, graph: Graph, shelf: Shelf) -> None:
    repo, word, wanted = shelf.repo, shelf.word, shelf.match
    alice.remember(world.commons(), f"Elsewhere {word}", labels=wanted.labels)
    query = f"{word} label:type:memory repo:{repo.full_name} state:open type:issue"

    def expect_only_the_match() -> None:
        found = graph.run(issue_search("title body"), **searching(query)).doc("search")
        expect("the titles found", pluck(found.docs("nodes"), "title")).equals([wanted.title])
        expect("the body", found.docs("nodes")[0].text("body")).equals(wanted.body)
        expect("issueCount", found.number("issueCount")).equals(1)

    world.eventually(expect_only_the_match)


@pytest.mark.requirement("GRAPHQL-012")
def test_node_finds_an_issue_by_its_id(alice: Agent, graph: Graph, repo: Repo) -> None:
    # They have the same number, so an id that holds no more than that finds the wrong one.
    memories = [alice.remember(it, f"In {it.name}") for it in (repo, alice.create_repo())]
    ids = [issue_id(graph, memory) for memory in memories]
    for memory in memories:
        alice.comment(memory, memory.title)

    for memory, id in zip(memories, ids, strict=True):
        comments = graph.run(comments_for_issue("body"), id=id).docs("node.comments.nodes")
        expect("the comments of the node", pluck(comments, "body")).equals([memory.title])


@pytest.mark.requirement("GRAPHQL-013")
def test_rest_gives_the_same_ids(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "Warm the cache", labels=["lesson"])
    comment = alice.comment(memory, "Confirmed")
    children = "labels(first: 100) { nodes { id } } comments(first: 100) { nodes { id } }"

    issue = of_issue(graph, memory, f"id {children}")

    for path, ids in {
        "/user": [graph.run("{ viewer { id } }").text("viewer.id")],
        repo.path: [of_repo(graph, repo, "id").text("id")],
        memory.path: [issue.text("id")],
        f"{repo.path}/labels/lesson": pluck(issue.docs("labels.nodes"), "id"),
        comment.path: pluck(issue.docs("comments.nodes"), "id"),
    }.items():
        expect(f"the id of {path}", ids).equals([alice.http.get(path).doc().text("node_id")])


@pytest.mark.requirement("GRAPHQL-023")
def test_an_edit_by_rest_shows_at_once(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "Deploy any day", "No freeze")
    selection = "title body state createdAt updatedAt author { login }"
    expect("the state", of_issue(graph, memory, selection).text("state")).equals("OPEN")

    edited = alice.forget(alice.edit(memory, title="Deploys freeze", body="On Fridays"))
    issue = of_issue(graph, memory, selection)

    wanted = {"title": edited.title, "body": edited.body, "state": "CLOSED"}
    expect_fields("the issue", issue, {**wanted, "author.login": alice.login})
    with setting_up("ISSUES-002"):
        created = alice.http.get(memory.path).doc().time("created_at")
    apart = abs(issue.time("createdAt") - created).total_seconds()
    expect("the seconds from createdAt to created_at", apart).satisfies(
        "to be under 1", lambda seconds: seconds < 1
    )


@pytest.mark.requirement("GRAPHQL-024")
def test_issues_are_filtered_by_people(alice: Agent, bob: Agent, graph: Graph, repo: Repo) -> None:
    share(repo, by=alice, to=bob, level=Level.WRITE)
    for_bob = alice.remember(repo, "For Bob", assignees=[bob.login])
    by_bob = bob.remember(repo, "By Bob")
    alice.remember(repo, "Neither")

    for variable, wanted in {"assignee": for_bob, "author": by_bob}.items():
        found = issues_of(graph, repo, "number", states=["OPEN"], **{variable: bob.login})
        numbers = pluck(found.docs("nodes"), "number")
        expect(f"the issues whose {variable} is bob", numbers).equals([wanted.number])
