"""Someone else's id in a request, and a count, give nothing away."""

import pytest

from conformance.checks.access.vault import Vault
from conformance.checks.graphql.documents import mutation, repository_list
from conformance.checks.graphql.subjects import (
    issue_id,
    label_id,
    mutate,
    repo_id,
)
from conformance.checks.orgs.standing import repo_of
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.errors import setting_up
from conformance.world.world import World


@pytest.mark.requirement("ACCESS-033")
def test_an_id_in_a_body_reaches_no_other_repository(world: World, bob: Agent) -> None:
    vault, own = Vault(world, repo=world.commons()), bob.remember(bob.create_repo(), "Mine")
    comment = vault.comment
    milestone = vault.owner.http.post(f"{vault.repo.path}/milestones", json={"title": vault.secret})

    replies = [
        bob.http.post(f"{own.path}/comments", json={"body": "Seen", "in_reply_to": comment.id}),
        bob.http.get(f"{own.path}/comments", params={"threaded": "true"}),
    ]
    for key in filter(None, map(milestone.doc().get, ("id", "number"))) if milestone.ok else ():
        replies.append(bob.http.patch(own.path, json={"milestone": key}))
        replies.append(bob.http.get(own.path))

    for reply in replies:
        expect("the reply", reply.text).lacks(vault.secret)
    thread = vault.owner.http.get(f"{vault.memory.path}/comments", params={"threaded": "true"})
    expect("the private thread", thread.expect_ok().text).lacks('"Seen"')


@pytest.mark.requirement("ACCESS-205")
def test_a_count_leaves_out_hidden_repositories(
    world: World, alice: Agent, stranger: Agent
) -> None:
    org = world.org()
    repo_of(world, org)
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
    vault, graph = Vault(world, repo=world.unshared()), Graph(stranger.http)
    own = stranger.remember(stranger.create_repo(), "My own")
    stranger.create_labels(own.repo, "mine")
    vault.owner.create_labels(vault.repo, vault.secret)
    id, hidden = (
        issue_id(graph, own),
        [label_id(Graph(vault.owner.http), vault.repo, vault.secret)],
    )
    with setting_up("GRAPHQL-035"):
        mine = [label_id(graph, own.repo, "mine")]
        mutate(graph, "addLabelsToLabelable", labelableId=id, labelIds=mine)

    for name, fields in {
        "addLabelsToLabelable": {"labelableId": id},
        "updateIssue": {"id": id},
        "createIssue": {"repositoryId": repo_id(graph, own.repo), "title": "Another"},
    }.items():
        reply = graph.attempt(mutation(name), input={**fields, "labelIds": hidden}).reply
        expect(f"the reply to {name}", reply.text).lacks(vault.secret)
        for listing in ("issues", "labels"):
            shown = stranger.http.get(f"{own.repo.path}/{listing}").expect_ok().text
            expect(f"the stranger's {listing} after {name}", shown).lacks(vault.secret)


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
