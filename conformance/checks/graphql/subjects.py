"""Lookups and mutations that checks are built from, and the fixtures that they share."""

from collections.abc import Iterator
from dataclasses import dataclass

import pytest

from conformance.checks.graphql import documents
from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.client.http import MAX_PAGES
from conformance.client.observe import the_one
from conformance.client.things import Memory, Repo
from conformance.errors import Violation, setting_up
from conformance.model.runtimes import MEMORY
from conformance.world.world import World


@pytest.fixture(name="graph")
def alices_graph(alice: Agent) -> Graph:
    return Graph(alice.http)


@pytest.fixture(name="repo")
def alices_repo(alice: Agent) -> Repo:
    return alice.create_repo()


@dataclass(frozen=True)
class Shelf:
    """Six issues, only to be read. Three have `word`, and two of those the label `type:memory`."""

    word: str
    match: Memory  # The one that has both, and is open.
    closed: Memory
    open: list[Memory]

    @property
    def repo(self) -> Repo:
        return self.match.repo


@pytest.fixture(name="shelf")
def alices_shelf(world: World, alice: Agent) -> Shelf:
    def make() -> Shelf:
        repo, word = alice.create_repo(), world.word()
        older = [alice.remember(repo, title) for title in ("First", f"Unlabelled {word}")]
        closed = alice.forget(alice.remember(repo, f"Retired {word}", labels=[MEMORY]))
        match = alice.remember(repo, "Deploys freeze", f"Ask {word} first", [MEMORY])
        newer = [alice.remember(repo, title) for title in ("Later", "Last")]
        return Shelf(word, match, closed, [*older, match, *newer])

    return world.shared("a shelf for GraphQL", make)


def naming(repo: Repo) -> dict[str, str]:
    """The variables of `repository_info`."""
    return {"owner": repo.owner, "name": repo.name}


def within(repo: Repo) -> dict[str, str]:
    """The variables that name a repository in gh's other documents."""
    return {"owner": repo.owner, "repo": repo.name}


def of_repo(graph: Graph, repo: Repo, fields: str) -> Doc:
    return graph.run(documents.repository_info(fields), **naming(repo)).doc("repository")


def of_issue(graph: Graph, memory: Memory, fields: str) -> Doc:
    found = graph.run(
        documents.issue_by_number(fields), **within(memory.repo), number=memory.number
    )
    return found.doc("repository.issue")


def of_pull(graph: Graph, repo: Repo, number: int, fields: str) -> Doc:
    found = graph.run(documents.pull_request_by_number(fields), **within(repo), pr_number=number)
    return found.doc("repository.pullRequest")


def issues_of(graph: Graph, repo: Repo, fields: str, **filters: object) -> Doc:
    found = graph.run(documents.issue_list(fields), **within(repo), limit=30, **filters)
    return found.doc("repository.issues")


def labels_of(graph: Graph, repo: Repo, fields: str) -> list[Doc]:
    found = graph.run(documents.label_list(fields), **within(repo), limit=100)
    return found.docs("repository.labels.nodes")


def pages(graph: Graph, document: str, connection: str, /, **variables: object) -> Iterator[Doc]:
    """Each page of the connection at a path, by a document that takes `$endCursor`."""
    after = None
    for _ in range(MAX_PAGES):
        page = graph.run(document, **variables, endCursor=after).doc(connection)
        yield page
        if not page.flag("pageInfo.hasNextPage"):
            return
        cursor = page.text("pageInfo.endCursor")
        expect("the next page's cursor", cursor).differs_from(after)
        after = cursor
    raise Violation("a list that ends", f"more than {MAX_PAGES} pages")


def repositories_of(graph: Graph, login: str, fields: str) -> list[Doc]:
    document = documents.repository_list(fields)
    listing = pages(graph, document, "repositoryOwner.repositories", owner=login, perPage=100)
    return [repo for page in listing for repo in page.docs("nodes")]


def searching(query: str) -> dict[str, object]:
    """The variables of `issue_search`."""
    return {"type": "ISSUE", "limit": 30, "query": query}


def expect_any_document_to_work(graph: Graph, memory: Memory) -> None:
    document = f"""query($who: String!, $which: Int!) {{
        home: repository(owner: $who, name: "{memory.repo.name}") {{
            named: issue(number: $which) {{ title }}
            written: issue(number: {memory.number}) {{ title }}
        }}
    }}"""
    found = graph.run(document, who=memory.repo.owner, which=memory.number)
    for alias in ("named", "written"):
        expect(f"the {alias} issue", found.text(f"home.{alias}.title")).equals(memory.title)


def mutate(graph: Graph, name: str, /, **fields: object) -> Doc:
    return graph.run(documents.mutation(name), input=fields).doc(name)


@setting_up("GRAPHQL-001")
def issue_id(graph: Graph, memory: Memory) -> str:
    return of_issue(graph, memory, "id").text("id")


@setting_up("GRAPHQL-003")
def repo_id(graph: Graph, repo: Repo) -> str:
    return of_repo(graph, repo, "id").text("id")


@setting_up("GRAPHQL-007")
def label_id(graph: Graph, repo: Repo, name: str) -> str:
    return the_one(labels_of(graph, repo, "id name"), "name", name).text("id")


@setting_up("GRAPHQL-008")
def comment_id(graph: Graph, memory: Memory, body: str) -> str:
    issue = of_issue(graph, memory, "comments(first: 100) { nodes { id body } }")
    return the_one(issue.docs("comments.nodes"), "body", body).text("id")


@setting_up("GRAPHQL-009")
def pull_id(graph: Graph, repo: Repo, number: int) -> str:
    return of_pull(graph, repo, number, "id").text("id")


@setting_up("PULLS-016")
def wait_until_mergeable(world: World, owner: Agent, pull_path: str) -> None:
    """Until then a server may refuse any merge."""
    world.eventually(
        lambda: expect("mergeable", owner.http.get(pull_path).doc()["mergeable"]).equals(True)
    )
