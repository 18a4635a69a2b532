"""Lookups and mutations that checks are built from, and the fixtures that they share."""

from collections.abc import Iterator

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.client.http import MAX_PAGES
from conformance.client.observe import the_one
from conformance.client.things import Memory, Repo
from conformance.errors import Violation, setting_up
from conformance.world.world import World

ONWARD = "pageInfo { hasNextPage endCursor }"

# No more of a mutation's payload than gh reads, since a backend need not have the rest.
_PAYLOADS = {
    "createRepository": "repository { id name owner { login } url }",
    "createIssue": "issue { id url }",
    "updateIssue": "__typename",
    "closeIssue": "issue { id }",
    "reopenIssue": "issue { id }",
    "deleteIssue": "repository { id }",
    "addComment": "commentEdge { node { url } }",
    "updateIssueComment": "issueComment { url }",
    "deleteIssueComment": "clientMutationId",
    "addLabelsToLabelable": "__typename",
    "removeLabelsFromLabelable": "__typename",
    "createPullRequest": "pullRequest { id url }",
    "closePullRequest": "pullRequest { id }",
    "addPullRequestReview": "clientMutationId",
    "mergePullRequest": "clientMutationId",
}


@pytest.fixture(name="graph")
def alices_graph(alice: Agent) -> Graph:
    return Graph(alice.http)


@pytest.fixture(name="repo")
def alices_repo(alice: Agent) -> Repo:
    return alice.create_repo()


def about_repo(selection: str, variables: str = "") -> str:
    """A document that also takes the variables of `naming`."""
    return f"""query($owner: String!, $name: String!, {variables}) {{
        repository(owner: $owner, name: $name) {{ {selection} }}
    }}"""


def naming(repo: Repo) -> dict[str, str]:
    return {"owner": repo.owner, "name": repo.name}


def of_repo(graph: Graph, repo: Repo, selection: str) -> Doc:
    return graph.run(about_repo(selection), **naming(repo)).doc("repository")


def of_issue(graph: Graph, memory: Memory, selection: str) -> Doc:
    document = about_repo(f"issue(number: $number) {{ {selection} }}", "$number: Int!")
    return graph.run(document, **naming(memory.repo), number=memory.number).doc("repository.issue")


def pages(graph: Graph, document: str, connection: str, /, **variables: object) -> Iterator[Doc]:
    """Each page of the connection at a path, by a document that takes `$after`."""
    after = None
    for _ in range(MAX_PAGES):
        page = graph.run(document, **variables, after=after).doc(connection)
        yield page
        if not page.flag("pageInfo.hasNextPage"):
            return
        cursor = page.text("pageInfo.endCursor")
        expect("the next page's cursor", cursor).differs_from(after)
        after = cursor
    raise Violation("a list that ends", f"more than {MAX_PAGES} pages")


def repositories_of(graph: Graph, login: str, selection: str) -> list[Doc]:
    document = f"""query($login: String!, $after: String) {{
        repositoryOwner(login: $login) {{
            repositories(
                first: 100, after: $after, ownerAffiliations: OWNER,
                orderBy: {{field: PUSHED_AT, direction: DESC}}
            ) {{ nodes {{ {selection} }} {ONWARD} }}
        }}
    }}"""
    listing = pages(graph, document, "repositoryOwner.repositories", login=login)
    return [repo for page in listing for repo in page.docs("nodes")]


def searching(selection: str) -> str:
    """A document that takes `$query`."""
    return f"""query($query: String!) {{
        search(type: ISSUE, query: $query, last: 30) {{
            issueCount nodes {{ ... on Issue {{ {selection} }} }}
        }}
    }}"""


def mutation(name: str) -> str:
    """A document that takes `$input`, as gh writes them."""
    kind, selection = f"{name[0].upper()}{name[1:]}Input", _PAYLOADS[name]
    return f"mutation($input: {kind}!) {{ {name}(input: $input) {{ {selection} }} }}"


def mutate(graph: Graph, name: str, /, **fields: object) -> Doc:
    return graph.run(mutation(name), input=fields).doc(name)


@setting_up("GRAPHQL-001")
def issue_id(graph: Graph, memory: Memory) -> str:
    return of_issue(graph, memory, "id").text("id")


@setting_up("GRAPHQL-003")
def repo_id(graph: Graph, repo: Repo) -> str:
    return of_repo(graph, repo, "id").text("id")


@setting_up("GRAPHQL-007")
def label_id(graph: Graph, repo: Repo, name: str) -> str:
    labels = of_repo(graph, repo, "labels(first: 100) { nodes { id name } }").docs("labels.nodes")
    return the_one(labels, "name", name).text("id")


@setting_up("GRAPHQL-008")
def comment_id(graph: Graph, memory: Memory, body: str) -> str:
    issue = of_issue(graph, memory, "comments(first: 100) { nodes { id body } }")
    return the_one(issue.docs("comments.nodes"), "body", body).text("id")


@setting_up("GRAPHQL-009")
def pull_id(graph: Graph, repo: Repo, number: int) -> str:
    return of_repo(graph, repo, f"pullRequest(number: {number}) {{ id }}").text("pullRequest.id")


@setting_up("PULLS-016")
def wait_until_mergeable(world: World, owner: Agent, pull_path: str) -> None:
    """Until then a server may refuse any merge."""
    world.eventually(
        lambda: expect("mergeable", owner.http.get(pull_path).doc()["mergeable"]).equals(True)
    )
