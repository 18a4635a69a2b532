"""What GraphQL itself asks of a server: variables, introspection and errors."""

import pytest

from conformance.checks.graphql.subjects import (  # noqa: F401 - fixtures.
    about_repo,
    alices_graph,
    alices_repo,
    naming,
)
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.client.observe import expect_fields
from conformance.client.things import Repo
from conformance.errors import setting_up

_PROBES = {
    "Repository": "fields(includeDeprecated: true)",
    "Issue": "fields(includeDeprecated: true)",
    "PullRequest": "fields(includeDeprecated: true)",
    "StatusCheckRollupContextConnection": "fields(includeDeprecated: true)",
    "WorkflowRun": "fields(includeDeprecated: true)",
    "SearchType": "enumValues(includeDeprecated: true)",
}
_ISSUE = about_repo("issue(number: $number) { title }", "$number: Int!")


@pytest.mark.requirement("GRAPHQL-017")
def test_the_probes_of_gh_are_answered(graph: Graph) -> None:
    for kind, members in _PROBES.items():
        probe = f'{{ {kind}: __type(name: "{kind}") {{ {members} {{ name }} }} }}'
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
def test_what_is_missing_is_not_made_up(alice: Agent, graph: Graph, repo: Repo) -> None:
    number = alice.remember(repo, "The only one").number
    graph.run(_ISSUE, **naming(repo), number=number).doc("repository.issue")

    for variables in ({"number": number + 1}, {"number": number, "name": alice.fresh_name()}):
        result = graph.attempt(_ISSUE, **{**naming(repo), **variables})
        if not result.reply.ok:
            result.reply.expect_refusal()
        elif result.data.get("repository") is not None:
            expect("the issue", result.data.doc("repository").get("issue")).equals(None)


@pytest.mark.requirement("GRAPHQL-020")
def test_an_error_has_a_type_and_a_path(graph: Graph, repo: Repo) -> None:
    result = graph.attempt(about_repo("name issue(number: 999) { title }"), **naming(repo))

    result.reply.expect(200)
    expect("the errors' types", pluck(result.errors, "type")).equals(["NOT_FOUND"])
    expect("the error's path", result.errors[0]["path"]).equals(["repository", "issue"])
    expect_fields("the data", result.data, {"repository.name": repo.name, "repository.issue": None})


@pytest.mark.requirement("GRAPHQL-021")
def test_a_bad_request_is_explained(graph: Graph, repo: Repo) -> None:
    with setting_up("GRAPHQL-002"):
        graph.run("{ viewer { login } }")

    graph.attempt("{ viewer { login ").expect_error()
    graph.attempt("{ viewer { noSuchField } }").expect_error()
    graph.attempt(_ISSUE, **naming(repo), number="one").expect_error()
    graph.attempt(_ISSUE, **naming(repo)).expect_error()


@pytest.mark.requirement("GRAPHQL-022")
def test_variables_defaults_aliases_and_fragments(alice: Agent, graph: Graph, repo: Repo) -> None:
    alice.remember(repo, "Active")
    alice.forget(alice.remember(repo, "Retired"))
    document = "fragment memory on Issue { title }" + about_repo(
        "memories: issues(first: $limit, states: $states) { nodes { ...memory } }",
        "$limit: Int, $states: [IssueState!] = OPEN",
    )

    for variables, title in (({}, "Active"), ({"states": ["CLOSED"]}, "Retired")):
        found = graph.run(document, **naming(repo), limit=30, **variables)
        titles = pluck(found.docs("repository.memories.nodes"), "title")
        expect(f"the issues, given {variables or 'no states'}", titles).equals([title])
