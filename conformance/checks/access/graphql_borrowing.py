"""What GraphQL could give away outside the matrix: a count, or the use of someone else's id."""

import pytest

from conformance.checks.access.graphql_subjects import id_of_label
from conformance.checks.access.matrix import Stage
from conformance.checks.graphql.documents import mutation, repository_list
from conformance.checks.graphql.subjects import (
    issue_id,
    label_id,
    mutate,
    repo_id,
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.errors import setting_up
from conformance.world.world import World


@pytest.mark.requirement("ACCESS-205")
def test_a_count_leaves_out_hidden_repositories(
    world: World, alice: Agent, stranger: Agent
) -> None:
    org = world.org()
    org.create_repo()
    document, variables = repository_list("name"), {"owner": org.login, "perPage": 100}

    with setting_up("GRAPHQL-004"):
        owner = Graph(alice.http).run(document, **variables).doc("repositoryOwner")
        expect("the owner's count", owner.number("repositories.totalCount")).differs_from(0)

    def expect_counted_as_listed() -> None:
        result = Graph(stranger.http).attempt(document, **variables)
        if result.refused:
            return
        seen = result.data.doc("repositoryOwner.repositories")
        if not seen.flag("pageInfo.hasNextPage"):
            listed = len(seen.docs("nodes"))
            expect("the stranger's totalCount", seen.number("totalCount")).equals(listed)

    world.eventually(expect_counted_as_listed)  # Other checks' public repositories come and go.


@pytest.mark.requirement("ACCESS-208")
def test_a_hidden_label_cannot_be_borrowed(world: World, stranger: Agent) -> None:
    stage, graph = Stage(world), Graph(stranger.http)
    own = stranger.remember(stranger.create_repo(), "My own")
    stranger.create_labels(own.repo, "mine")
    id, hidden = issue_id(graph, own), [id_of_label(stage)]
    with setting_up("GRAPHQL-035"):
        mine = [label_id(graph, own.repo, "mine")]
        mutate(graph, "addLabelsToLabelable", labelableId=id, labelIds=mine)

    for name, fields in {
        "addLabelsToLabelable": {"labelableId": id},
        "updateIssue": {"id": id},
        "createIssue": {"repositoryId": repo_id(graph, own.repo), "title": "Another"},
    }.items():
        reply = graph.attempt(mutation(name), input={**fields, "labelIds": hidden}).reply
        expect(f"the reply to {name}", reply.text).lacks(stage.secret)
        for listing in ("issues", "labels"):
            shown = stranger.http.get(f"{own.repo.path}/{listing}").expect_ok().text
            expect(f"the stranger's {listing} after {name}", shown).lacks(stage.secret)


@pytest.mark.requirement("ACCESS-209")
def test_a_stranger_creates_no_repository_for_others(
    world: World, alice: Agent, stranger: Agent
) -> None:
    for path in (world.org().path, "/user"):
        with setting_up("GRAPHQL-030"):
            owner = alice.http.get(path).doc()
            request = {"name": world.name(), "visibility": "PRIVATE", "ownerId": owner["node_id"]}
            repo = f"/repos/{owner.text('login')}/{request['name']}"

        Graph(stranger.http).attempt(mutation("createRepository"), input=request)

        alice.http.get(repo).expect(403, 404)
        with setting_up("GRAPHQL-030"):
            mutate(Graph(alice.http), "createRepository", **request)
            alice.http.get(repo).expect_ok()
