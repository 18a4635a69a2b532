"""Accounts, organizations and their repositories."""

import pytest

from conformance.checks.graphql.documents import VIEWER
from conformance.checks.graphql.subjects import (  # noqa: F401 - fixtures.
    alices_graph,
    of_repo,
    repositories_of,
)
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.graphql import Graph
from conformance.client.observe import expect_fields, the_one
from conformance.client.sharing import share
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("GRAPHQL-002")
def test_the_viewer_is_whoever_signed(alice: Agent, bob: Agent) -> None:
    for agent in (alice, bob):
        viewer = Graph(agent.http).run(VIEWER)
        expect("the viewer", viewer.text("viewer.login")).equals(agent.login)


@pytest.mark.requirement("GRAPHQL-003")
def test_a_repository_agrees_with_rest(alice: Agent, graph: Graph) -> None:
    repo = alice.create_repo(description="What Zoë knows", auto_init=True)
    fields = "id name nameWithOwner owner { login } description isPrivate hasIssuesEnabled"

    found = of_repo(graph, repo, f"{fields} defaultBranchRef {{ name }}")

    found.text("id")
    wanted = {
        "name": repo.name,
        "nameWithOwner": repo.full_name,
        "owner.login": repo.owner,
        "description": "What Zoë knows",
        "isPrivate": True,
        "hasIssuesEnabled": True,
        "defaultBranchRef.name": alice.http.get(repo.path).doc().text("default_branch"),
    }
    expect_fields("the repository", found, wanted)


@pytest.mark.requirement("GRAPHQL-004")
def test_an_owner_lists_its_own_repositories(world: World, alice: Agent, graph: Graph) -> None:
    personal, shared = alice.create_repo(), world.org().create_repo()

    for own, other in ((personal, shared), (shared, personal)):

        def expect_listed(owner: str = own.owner, name: str = own.full_name) -> list[str]:
            listed = repositories_of(graph, owner, "nameWithOwner visibility")
            expect_fields(name, the_one(listed, "nameWithOwner", name), {"visibility": "PRIVATE"})
            return pluck(listed, "nameWithOwner")

        # Other checks add and remove repositories, which may move ours across a page's edge.
        names = world.eventually(expect_listed)
        expect(f"the repositories of {own.owner}", names).lacks(other.full_name)


@pytest.mark.requirement("GRAPHQL-005")
def test_a_member_finds_its_organization(world: World, bob: Agent) -> None:
    org = world.org()
    document = """query($user: String!, $owner: String!) {
        organization(login: $owner) { login }
        user(login: $user) { organizations(first: 100) { nodes { login } } }
    }"""

    found = Graph(bob.http).run(document, user=bob.login, owner=org.login)

    expect("the organization", found.text("organization.login")).equals(org.login)
    joined = pluck(found.docs("user.organizations.nodes"), "login")
    expect("bob's organizations", joined).contains(org.login)


@pytest.mark.requirement("GRAPHQL-025")
def test_viewer_permission_is_the_callers(
    world: World, alice: Agent, bob: Agent, carol: Agent
) -> None:
    repo = world.org().create_repo()
    share(repo, by=alice, to=bob, level=Level.READ)
    share(repo, by=alice, to=carol, level=Level.WRITE)

    for agent, level in ((alice, "ADMIN"), (bob, "READ"), (carol, "WRITE")):
        found = of_repo(Graph(agent.http), repo, "viewerPermission")
        expect(f"the permission of {agent.http.actor}", found["viewerPermission"]).equals(level)
