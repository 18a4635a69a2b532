"""Adding, changing, listing and removing collaborators.

GitHub has levels only on an organization's repositories, so its requirements use those.
"""

import pytest

from conformance.checks.depth import deep
from conformance.checks.orgs.standing import COLLABORATORS, with_collaborators
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import (
    expect_fields,
    expect_filtered,
    expect_level,
    expect_offered,
    expect_permissions,
    the_one,
)
from conformance.client.sharing import invite, share, unshare
from conformance.client.things import Repo
from conformance.errors import holding_to, setting_up
from conformance.model.levels import Level
from conformance.world.world import World


def _add_as(permission: str, repo: Repo, *, by: Agent, to: Agent) -> None:
    """Unlike `share`, this tries no other word for the level."""
    path = f"{repo.path}/collaborators/{to.login}"
    reply = by.http.put(path, json={"permission": permission}).expect_ok()
    if reply.content.strip() and "id" in reply.doc():
        with setting_up("REPOS-003"):
            to.http.patch(f"/user/repository_invitations/{reply.doc().number('id')}").expect_ok()


@pytest.fixture
def listing(world: World) -> str:
    return f"{with_collaborators(world).path}/collaborators"


@pytest.mark.requirement("REPOS-003")
def test_a_collaborator_reads_that_repository_alone(world: World, alice: Agent, bob: Agent) -> None:
    repo, other = alice.create_repo(), world.commons()
    memory = alice.remember(repo, "Deploys freeze on Fridays")

    share(repo, by=alice, to=bob, level=Level.READ)

    expect_fields("the memory", bob.http.get(memory.path).doc(), {"title": memory.title})
    bob.http.get(other.path).expect(403, 404)


@pytest.mark.requirement("REPOS-004")
@pytest.mark.parametrize("owner", ["user", deep("organization")])
def test_removing_a_collaborator_ends_only_that_access(
    world: World, alice: Agent, bob: Agent, dave: Agent, owner: str
) -> None:
    creator = alice if owner == "user" else world.org()
    repo, other = creator.create_repo(), creator.create_repo()
    grants = [(repo, dave), (repo, bob), (other, dave)]
    for shared, agent in grants:
        share(shared, by=alice, to=agent, level=Level.WRITE)
    with setting_up("REPOS-003"):
        dave.http.get(repo.path).expect_ok()

    alice.http.delete(f"{repo.path}/collaborators/{dave.login}").expect_ok()

    world.once_revoked(lambda: dave.http.get(repo.path).expect(403, 404))
    for shared, agent in grants[1:]:
        expect_level(agent, shared, Level.WRITE)
    alice.http.get(repo.path).expect_ok()


@pytest.mark.requirement("REPOS-026")
def test_a_collaborator_gets_the_level_named(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    for part, level in (("bob", Level.READ), ("carol", Level.WRITE), ("dave", Level.ADMIN)):
        _add_as(level.word, repo, by=alice, to=world.agent(part))
        expect_level(world.agent(part), repo, level)


@pytest.mark.requirement("REPOS-027", "REPOS-901")
def test_githubs_words_name_levels(world: World, alice: Agent, dave: Agent) -> None:
    repo = world.org().create_repo()
    for word in ("push", "pull", "maintain", "triage"):
        _add_as(word, repo, by=alice, to=dave)
        seen, meant = dave.http.get(repo.path).doc(), Level.called(word)
        # The grant is at fault only if more is allowed too, and not merely reported.
        if seen.flag(f"permissions.{Level(meant + 1).github_word}"):
            with holding_to("REPOS-901"):
                expect_level(dave, repo, meant, f'by "{word}"')
            seen = dave.http.get(repo.path).doc()  # A failure names the last request.
        expect_permissions("the repository", seen, meant)


@pytest.mark.requirement("REPOS-029")
def test_collaborators_are_listed_with_their_permissions(
    world: World, alice: Agent, listing: str
) -> None:
    collaborators = alice.http.get_all(listing)

    for part, level in COLLABORATORS.items():
        expect_permissions(part, the_one(collaborators, "login", world.agent(part).login), level)


@pytest.mark.requirement("REPOS-029")
def test_only_present_collaborators_are_listed(
    alice: Agent, bob: Agent, carol: Agent, dave: Agent
) -> None:
    repo = alice.create_repo()
    for agent in (bob, carol):
        share(repo, by=alice, to=agent, level=Level.WRITE)
    unshare(repo, by=alice, collaborator=carol)
    pending = invite(repo, by=alice, to=dave, level=Level.WRITE) is not None

    logins = pluck(alice.http.get_all(f"{repo.path}/collaborators"), "login")

    others = [login for login in logins if login != alice.login]
    wanted = [bob.login] if pending else [bob.login, dave.login]
    expect("the collaborators besides the owner", others).holds_exactly(wanted)


@pytest.mark.requirement("REPOS-030", "REPOS-903")
def test_collaborators_are_listed_with_their_standing(
    alice: Agent, bob: Agent, dave: Agent, listing: str
) -> None:
    collaborators = alice.http.get_all(listing)

    for agent, role, member in ((bob, "write", True), (dave, "read", False)):
        wanted = {
            "role_name": role,
            "organization_member": member,
            "outside_collaborator": not member,
        }
        expect_offered("REPOS-903", the_one(collaborators, "login", agent.login), wanted)


@pytest.mark.requirement("REPOS-031")
def test_one_collaborator_can_be_asked_about(
    world: World, alice: Agent, bob: Agent, stranger: Agent
) -> None:
    repo = world.commons(bob)
    path = f"{repo.path}/collaborators"

    alice.http.get(f"{path}/{bob.login}").expect(204)
    alice.http.get(f"{path}/{stranger.login}").expect(404)
    answer = alice.http.get(f"{path}/{bob.login}/permission").doc()
    expect_fields("the answer", answer, {"permission": "write", "user.login": bob.login})


@pytest.mark.requirement("REPOS-039")
def test_an_unknown_user_or_permission_is_refused(world: World, alice: Agent, bob: Agent) -> None:
    repo = world.unshared()
    path = f"{repo.path}/collaborators"

    alice.http.put(f"{path}/{world.name()}", json={"permission": "admin"}).expect(404)
    alice.http.put(f"{path}/{bob.login}", json={"permission": "everything"}).expect(422)

    expect_level(bob, repo, Level.NONE)


@pytest.mark.requirement("REPOS-043", "REPOS-901")
def test_a_collaborator_leaves(world: World, alice: Agent, bob: Agent) -> None:
    repo = world.unshared()
    share(repo, by=alice, to=bob, level=Level.READ)

    bob.http.delete(f"{repo.path}/collaborators/{bob.login}").expect_ok()

    with holding_to("REPOS-901"):
        world.once_revoked(lambda: bob.http.get(repo.path).expect_refusal())


@pytest.mark.requirement("REPOS-046")
def test_an_acknowledged_departure_ends_access(world: World, alice: Agent, bob: Agent) -> None:
    repo = world.unshared()
    share(repo, by=alice, to=bob, level=Level.WRITE)
    with setting_up("REPOS-003"):
        bob.http.get(repo.path).expect_ok()

    bob.http.delete(f"{repo.path}/collaborators/{bob.login}").if_offered("leaving a repository")

    world.once_revoked(lambda: expect_level(bob, repo, Level.NONE, "after leaving"))


@pytest.mark.requirement("REPOS-044", "REPOS-903")
def test_collaborators_are_filtered(world: World, alice: Agent, listing: str) -> None:
    def guests(**params: str) -> list[str]:
        parts = {world.agent(part).login: part for part in COLLABORATORS}
        logins = pluck(alice.http.get_all(listing, params), "login")
        return [parts.get(login, login) for login in logins if login != alice.login]

    for params, wanted in (
        ({"affiliation": "outside"}, ["dave"]),
        ({"affiliation": "direct"}, list(COLLABORATORS)),
        ({"permission": "admin"}, ["carol"]),
    ):
        expect_filtered("REPOS-903", "the collaborators", guests(**params), wanted)

    with holding_to("REPOS-903"):  # Each works alone.
        for affiliation, wanted in (("outside", []), ("direct", ["carol"])):
            expect("the admins", guests(affiliation=affiliation, permission="admin")).equals(wanted)
