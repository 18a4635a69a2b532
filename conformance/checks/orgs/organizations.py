"""Creating and configuring an organization, and its repositories."""

from contextlib import suppress

import pytest

from conformance.checks.orgs.standing import (
    DEFAULT,
    owners,
    repo_of,
    restore_default_afterwards,
    team_with_its_repo,
    with_collaborators,
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, expect_level, listed
from conformance.client.reply import Reply
from conformance.client.sharing import Org, invite, share, unshare
from conformance.errors import Unjudged, Unsupported, Violation, holding_to, setting_up
from conformance.model.levels import Level
from conformance.model.sweep.furnishing import HOMEPAGE
from conformance.world.world import World


def _create(world: World, creator: Agent, **fields: str) -> Reply:
    """Organizations may be undeletable, so few checks may expect this to succeed."""
    login = fields.setdefault("login", world.name())
    reply = creator.http.extension("POST", "/user/orgs", json=fields)

    def tidy() -> None:
        path, outcome = f"/orgs/{login}", "refused"
        with suppress(Violation, Unjudged):
            outcome = "removed" if creator.http.delete(path).ok else outcome
        world.ledger.add(outcome, path)

    if reply.ok and login.startswith(world.run.prefix) and not world.run.keep:
        world.at_exit.callback(tidy)
    return reply


@pytest.mark.requirement("ORGS-001")
def test_a_new_organization_is_stored_and_grants_nothing(world: World, alice: Agent) -> None:
    org = Org(world.name(), alice)

    created = _create(world, alice, login=org.login, name="Release 团队").doc()

    wanted: dict[str, object] = {"login": org.login, "name": "Release 团队", DEFAULT: "none"}
    expect_fields("the reply", created, wanted)
    expect_fields("the organization", alice.http.get(org.path).doc(), wanted)
    expect("its owners", owners(org)).contains(alice.login)


@pytest.mark.requirement("ORGS-001")
@pytest.mark.parametrize("default", list(Level), ids=[level.word for level in Level])
def test_the_default_permission_is_stored(world: World, alice: Agent, default: Level) -> None:
    stored = alice.http.get(world.org(default).path).doc()

    expect_fields("the organization", stored, {DEFAULT: default.word})


@pytest.mark.requirement("ORGS-003")
@pytest.mark.parametrize("private", [True, False], ids=["private", "public"])
def test_an_organization_owns_its_repository(world: World, alice: Agent, private: bool) -> None:
    org = world.org()
    given = {"name": world.name(), "description": "Shared 记忆", "private": private}
    full_name = f"{org.login}/{given['name']}"

    created = alice.http.post(
        f"{org.path}/repos", json=given | {"auto_init": False, "homepage": HOMEPAGE}
    ).doc()

    wanted = given | {"full_name": full_name, "owner.login": org.login}
    expect_fields("the reply", created, wanted)
    stored = alice.http.get(f"/repos/{full_name}").doc()
    expect_fields("the repository", stored, wanted)
    expect("its homepage, if it has one", stored.get("homepage") or HOMEPAGE).equals(HOMEPAGE)


@pytest.mark.requirement("ORGS-081", "ORGS-903")
def test_public_repositories_are_counted(world: World, alice: Agent) -> None:
    org = world.spare_org()
    start = alice.http.get(org.path).doc().number("public_repos")

    def expect_more(count: int) -> None:
        wanted = {"public_repos": start + count}
        world.eventually(lambda: expect_fields(org.login, alice.http.get(org.path).doc(), wanted))

    hidden, deleted = (org.create_repo(private=False) for _ in range(2))
    expect_more(2)
    alice.http.patch(hidden.path, json={"private": True}).if_offered("a change of privacy")
    with setting_up("REPOS-025"):
        alice.http.delete(deleted.path).expect_ok()
    with holding_to("ORGS-903"):
        expect_more(0)


@pytest.mark.requirement("ORGS-010")
def test_a_taken_login_is_refused(world: World, alice: Agent) -> None:
    org = world.spare_org()
    erin = world.outsider_to(org)
    repos = (repo_of(world, org), world.commons())

    for login in (org.login, alice.login):
        erin.http.extension("POST", "/user/orgs", json={"login": login}).expect_refusal()

    expect("the members", org.members()).lacks(erin.login)
    for repo in repos:
        expect_level(erin, repo, Level.NONE)


@pytest.mark.requirement("ORGS-011")
def test_a_senseless_organization_is_refused(world: World, alice: Agent) -> None:
    _create(world, alice, **{DEFAULT: "everything"}).expect(422)
    _create(world, alice, login=" ").expect(422)


@pytest.mark.requirement("ORGS-013")
def test_what_does_not_exist_is_404(
    world: World, alice: Agent, bob: Agent, stranger: Agent
) -> None:
    org = world.org()
    team = world.team_of(org, bob)
    with setting_up("ORGS-004"):
        alice.http.get(team.path).expect_ok()

    for path in (
        f"/orgs/{world.name()}",
        f"/orgs/{world.name()}/memberships/{alice.login}",
        f"{org.path}/memberships/{world.name()}",
        f"{org.path}/teams/{world.name()}",
        f"{world.org(Level.READ).path}/teams/{team.slug}",
        f"{org.path}/memberships/{stranger.login}",
        f"{team.path}/memberships/{stranger.login}",
    ):
        alice.http.get(path).expect(404)


@pytest.mark.requirement("ORGS-015")
def test_only_an_owner_changes_the_default(world: World, alice: Agent, stranger: Agent) -> None:
    org = world.spare_org()
    erin, repo = world.outsider_to(org), repo_of(world, org)
    org.admit(erin)
    restore_default_afterwards(world, org)

    for caller in (stranger, erin):
        caller.http.patch(org.path, json={DEFAULT: "read"}).expect_refusal()

    expect("the default", alice.http.get(org.path).doc().get(DEFAULT)).differs_from("read")
    expect_level(erin, repo, Level.NONE)


@pytest.mark.requirement("ORGS-015")
def test_an_outsider_creates_nothing_in_an_organization(
    world: World, alice: Agent, bob: Agent, dave: Agent
) -> None:
    org, name = world.org(), world.name()

    dave.http.post(f"{org.path}/repos", json={"name": name, "private": True}).expect_refusal()
    dave.http.post(f"{org.path}/teams", json={"name": name}).expect_refusal()

    alice.http.get(f"/repos/{org.login}/{name}").expect(404)
    alice.http.get(f"{org.path}/teams/{name}").expect(404)
    team_with_its_repo(world, bob)  # Its owner can create both.


@pytest.mark.requirement("ORGS-031")
def test_the_last_owner_stays(world: World, alice: Agent) -> None:
    if world.run.orgs:
        raise Unsupported("it needs an organization to spare, and this run reuses existing ones")
    # Not a standing organization: a backend that fails this leaves it without an owner.
    with setting_up("ORGS-001"):
        org = Org(_create(world, alice).doc().text("login"), alice)
    if owners(org) != [alice.login]:
        raise Unsupported("the backend gives a new organization more than one owner")
    membership = f"{org.path}/memberships/{alice.login}"

    alice.http.put(membership, json={"role": "member"}).expect_refusal()
    alice.http.delete(membership).expect_refusal()
    alice.http.delete(f"{org.path}/members/{alice.login}").expect_refusal()

    expect("the owners", owners(org)).equals([alice.login])


@pytest.mark.requirement("ORGS-033")
def test_the_list_holds_what_a_grant_opens(world: World, alice: Agent, bob: Agent) -> None:
    org = world.org()
    direct, closed = org.create_repo(), repo_of(world, org)
    share(direct, by=alice, to=bob, level=Level.READ)
    _, by_team = team_with_its_repo(world, bob)

    names = listed(bob, f"{org.path}/repos", "full_name")

    expect("the repositories listed for bob", names).contains(direct.full_name, by_team.full_name)
    expect("the repositories listed for bob", names).lacks(closed.full_name)
    names = listed(alice, f"{org.path}/repos", "full_name")
    expect("the repositories listed for the owner", names).contains(closed.full_name)


@pytest.mark.requirement("ORGS-033")
def test_the_list_holds_what_the_default_opens(world: World, bob: Agent, stranger: Agent) -> None:
    org = world.org(Level.READ)
    repo, personal = repo_of(world, org), bob.create_repo()

    names = listed(bob, f"{org.path}/repos", "full_name")

    expect("the repositories listed for bob", names).contains(repo.full_name)
    expect("the repositories listed for bob", names).lacks(personal.full_name)
    outside_view = stranger.http.get(f"{org.path}/repos", params={"per_page": 100})
    expect("what a stranger is shown", outside_view.text).lacks(repo.name)


@pytest.mark.requirement("ORGS-034")
def test_outside_collaborators_are_granted_but_not_members(
    world: World, alice: Agent, bob: Agent, dave: Agent
) -> None:
    with_collaborators(world)

    outside = expect("the outside collaborators", _outside(world.org()))

    outside.contains(dave.login)
    outside.lacks(bob.login, alice.login)


@pytest.mark.requirement("ORGS-034")
def test_an_invitee_is_no_outside_collaborator(world: World, alice: Agent, dave: Agent) -> None:
    org = world.spare_org()
    repo = org.create_repo()

    # A repository that an earlier check left may still hold a grant to dave.
    if dave.login not in _outside(org):
        world.commons(dave)  # Nor does a grant on the owner's own repository count.
        if invite(repo, by=alice, to=dave, level=Level.READ) is None:
            unshare(repo, by=alice, collaborator=dave)
        expect("the outside collaborators", _outside(org)).lacks(dave.login)


def _outside(org: Org) -> list[str]:
    return listed(org.owner, f"{org.path}/outside_collaborators", "login")
