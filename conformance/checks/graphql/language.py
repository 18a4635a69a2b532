"""What GraphQL itself asks of a server: variables, introspection and errors."""

import pytest

from conformance.checks.graphql.documents import VIEWER, issue_by_number
from conformance.checks.graphql.subjects import (  # noqa: F401 - fixtures.
    Shelf,
    alices_graph,
    alices_shelf,
    expect_any_document_to_work,
    issues_of,
    of_issue,
    within,
)
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.client.observe import expect_fields
from conformance.errors import setting_up
from conformance.world.world import World

_PROBES = {
    "Repository": "fields(includeDeprecated: true)",
    "Issue": "fields(includeDeprecated: true)",
    "PullRequest": "fields(includeDeprecated: true)",
    "StatusCheckRollupContextConnection": "fields(includeDeprecated: true)",
    "WorkflowRun": "fields(includeDeprecated: true)",
    "SearchType": "enumValues(includeDeprecated: true)",
}
_ISSUE = issue_by_number("title")


@pytest.mark.requirement("GRAPHQL-017")
def test_the_probes_of_gh_are_answered(graph: Graph) -> None:
    for kind, members in _PROBES.items():
        probe = (
            f'query {kind}_fields {{ {kind}: __type(name: "{kind}") {{ {members} {{ name }} }} }}'
        )
        result = graph.attempt(probe)
        if not result.reply.ok or result.errors:
            raise result.reply.violation(f"a question about {kind} to be answered without an error")


@pytest.mark.requirement("GRAPHQL-018")
def test_gql_builds_a_schema_by_introspection(graph: Graph) -> None:
    types = graph.schema().type_map

    for kind, wanted in {
        "Repository": ("issue", "issues", "labels", "pullRequests"),
        "Issue": ("id", "number", "title", "body", "state", "comments"),
        "CreateIssueInput": ("repositoryId", "title", "labelIds"),
    }.items():
        fields = list(getattr(types.get(kind), "fields", ()))
        expect(f"the fields of {kind}", fields).contains(*wanted)


@pytest.mark.requirement("GRAPHQL-019")
def test_what_is_missing_is_not_made_up(world: World, alice: Agent, graph: Graph) -> None:
    repo = world.commons()
    number = alice.remember(repo, "The only one").number
    graph.run(_ISSUE, **within(repo), number=number).doc("repository.issue")

    for variables in ({"number": number + 1}, {"number": number, "repo": alice.fresh_name()}):
        result = graph.attempt(_ISSUE, **{**within(repo), **variables})
        if not result.reply.ok:
            result.reply.expect_refusal()
        elif result.data.get("repository") is not None:
            expect("the issue", result.data.doc("repository").get("issue")).equals(None)


@pytest.mark.requirement("GRAPHQL-020")
def test_an_error_has_a_type_and_a_path(graph: Graph, shelf: Shelf) -> None:
    result = graph.attempt(_ISSUE, **within(shelf.repo), number=999)

    result.reply.expect(200)
    expect("the errors' types", pluck(result.errors, "type")).equals(["NOT_FOUND"])
    expect("the error's path", result.errors[0]["path"]).equals(["repository", "issue"])
    expect_fields(
        "the data", result.data, {"repository.hasIssuesEnabled": True, "repository.issue": None}
    )


@pytest.mark.requirement("GRAPHQL-021")
def test_a_bad_request_is_explained(world: World, graph: Graph) -> None:
    repo = world.commons()
    with setting_up("GRAPHQL-002"):
        graph.run(VIEWER)

    graph.attempt("{ viewer { login ").expect_error()
    graph.attempt("{ viewer { noSuchField } }").expect_error()
    graph.attempt(_ISSUE, **within(repo), number="one").expect_error()
    graph.attempt(_ISSUE, **within(repo)).expect_error()


@pytest.mark.requirement("GRAPHQL-022")
def test_variables_defaults_aliases_and_fragments(graph: Graph, shelf: Shelf) -> None:
    aliased = of_issue(graph, shelf.match, "title")

    expect("the aliased issue", aliased.text("title")).equals(shelf.match.title)
    for variables, wanted in (({}, shelf.open), ({"states": ["CLOSED"]}, [shelf.closed])):
        titles = pluck(issues_of(graph, shelf.repo, "title", **variables).docs("nodes"), "title")
        given = f"the issues, given {variables or 'no states'}"
        expect(given, titles).holds_exactly(it.title for it in wanted)


@pytest.mark.requirement("GRAPHQL-045")
def test_a_document_need_not_be_one_of_ghs(graph: Graph, shelf: Shelf) -> None:
    expect_any_document_to_work(graph, shelf.match)
