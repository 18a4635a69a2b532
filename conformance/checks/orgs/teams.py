"""Creating, editing and deleting teams, and who is in them."""

import pytest

from conformance.checks.orgs.standing import make_maintainer, team_with_its_repo
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, expect_level, expect_offered, the_one
from conformance.client.sharing import Org, Team
from conformance.client.things import Repo
from conformance.errors import holding_to, setting_up
from conformance.model.levels import Level
from conformance.world.world import World


def _team_with_a_repo(org: Org, *members: Agent) -> tuple[Team, Repo]:
    team, repo = org.create_team(*members), org.create_repo()
    team.grant(repo, Level.READ)
    with setting_up("ORGS-006"):
        for member in members:
            member.http.get(repo.path).expect_ok()
    return team, repo


@pytest.mark.requirement("ORGS-004")
def test_a_new_team_is_stored_as_given(world: World, alice: Agent) -> None:
    teams = f"{world.org().path}/teams"
    given: dict[str, object] = {
        "name": world.name(),
        "description": "On call 值班",
        "privacy": "closed",
    }

    created = alice.http.post(teams, json=given).doc()

    slug = created.text("slug")
    stored = alice.http.get(f"{teams}/{slug}").doc()
    for view in (created, stored, the_one(alice.http.get_all(teams), "slug", slug)):
        expect_fields("the team", view, given)


@pytest.mark.requirement("ORGS-008")
def test_leaving_a_team_ends_only_its_grants(
    world: World, alice: Agent, bob: Agent, carol: Agent
) -> None:
    org = world.org()
    team, repo = _team_with_a_repo(org, bob, carol)
    _, other_repo = team_with_its_repo(world, bob)
    second = org.create_repo()
    team.grant(second, Level.ADMIN)

    alice.http.delete(f"{team.path}/memberships/{bob.login}").expect_ok()

    for lost in (repo, second):
        expect_level(bob, lost, Level.NONE)
    expect_level(carol, second, Level.ADMIN)
    bob.http.get(other_repo.path).expect_ok()


@pytest.mark.requirement("ORGS-032")
def test_an_outsider_sees_nothing_of_a_team(world: World, bob: Agent, stranger: Agent) -> None:
    org = world.org()
    team, repo = team_with_its_repo(world, bob)

    teams = stranger.http.get(f"{org.path}/teams", params={"per_page": 100})

    expect("the teams shown to a stranger", teams.text).lacks(team.slug)
    stranger.http.get(team.path).expect_refusal()
    stranger.http.get(f"{team.path}/memberships/{bob.login}").expect_refusal()
    expect("the members shown", stranger.http.get(f"{team.path}/members").text).lacks(bob.login)
    expect("the repositories shown", stranger.http.get(f"{team.path}/repos").text).lacks(repo.name)
    expect("the members shown to the owner", team.members()).equals([bob.login])


@pytest.mark.requirement("ORGS-035")
def test_a_renamed_team_keeps_its_counts_and_access(world: World, alice: Agent, bob: Agent) -> None:
    team, repo = _team_with_a_repo(world.org(), bob)
    before = alice.http.get(team.path).doc()
    kept = {it: before[it] for it in ("id", "members_count", "repos_count") if it in before}

    for change in ({"description": "Edited"}, {"name": world.name()}):
        team = Team(team.org, alice.http.patch(team.path, json=change).doc().text("slug"))

        expect_fields("the team", alice.http.get(team.path).doc(), kept | change)
    expect_level(bob, repo, Level.READ)


@pytest.mark.requirement("ORGS-036")
def test_deleting_a_team_ends_its_grants_for_good(
    world: World, alice: Agent, bob: Agent, carol: Agent
) -> None:
    org = world.org()
    team, repo = _team_with_a_repo(org, bob)

    alice.http.delete(team.path).expect_ok()

    alice.http.get(team.path).expect(404)
    bob.http.get(repo.path).expect(403, 404)
    alice.http.get(repo.path).expect_ok()
    with world.step("A new team takes the name"):
        created = alice.http.post(f"{org.path}/teams", json={"name": team.slug}).doc()
        heir = Team(org, created.text("slug"))
        heir.add(carol)
        carol.http.get(repo.path).expect(403, 404)


@pytest.mark.requirement("ORGS-037")
def test_a_name_in_use_never_takes_over_a_team(world: World, alice: Agent, bob: Agent) -> None:
    org = world.org()
    team, other = org.create_team(bob), org.create_team()
    first_id, usurper = team.id(), {"name": team.slug, "description": "Taken over"}

    for reply in (
        alice.http.post(f"{org.path}/teams", json=usurper),
        alice.http.patch(other.path, json=usurper),
    ):
        if reply.ok:
            expect("the second team's slug", reply.doc().text("slug")).differs_from(team.slug)

    stored = alice.http.get(team.path).doc()
    expect_fields("the first team", stored, {"id": first_id})
    expect("its description", stored.get("description")).differs_from(usurper["description"])
    expect("its members", team.members()).equals([bob.login])


@pytest.mark.requirement("ORGS-038")
def test_the_slug_is_made_from_the_name(world: World, alice: Agent) -> None:
    start = world.name()
    name = f"{start} Release Crew"

    created = alice.http.post(f"{world.org().path}/teams", json={"name": name}).doc()

    expect_fields("the team", created, {"name": name, "slug": f"{start}-release-crew"})


@pytest.mark.requirement("ORGS-040", "ORGS-901")
def test_a_maintainer_manages_the_teams_members(world: World, bob: Agent, carol: Agent) -> None:
    team = world.org().create_team()
    make_maintainer(world, team, bob)
    membership = f"{team.path}/memberships/{carol.login}"

    bob.http.put(membership, json={"role": "member"}).expect_ok()
    with holding_to("ORGS-901"):
        expect("the team's members", team.members()).holds_exactly([bob.login, carol.login])

    bob.http.delete(membership).expect_ok()
    with holding_to("ORGS-901"):
        expect("the team's members", team.members()).equals([bob.login])


@pytest.mark.requirement("ORGS-055", "ORGS-901")
def test_a_maintainer_edits_the_team(world: World, alice: Agent, bob: Agent) -> None:
    team = world.org().create_team()
    make_maintainer(world, team, bob)

    bob.http.patch(team.path, json={"description": "On call"}).expect_ok()

    expect_offered("ORGS-901", alice.http.get(team.path).doc(), {"description": "On call"})


@pytest.mark.requirement("ORGS-041")
def test_others_cannot_manage_a_team(
    world: World, alice: Agent, bob: Agent, carol: Agent, stranger: Agent
) -> None:
    org = world.org()
    team, repo = _team_with_a_repo(org, carol)

    def expect_refusals(caller: Agent) -> None:
        for method, path, body in (
            ("PATCH", team.path, {"description": "Taken over"}),
            ("PUT", f"{team.path}/memberships/{bob.login}", {"role": "maintainer"}),
            ("PUT", f"{team.path}/repos/{repo.full_name}", {"permission": "admin"}),
        ):
            caller.http.request(method, path, json=body).expect_refusal()
        for path in (f"/memberships/{carol.login}", f"/repos/{repo.full_name}", ""):
            caller.http.delete(team.path + path).expect_refusal()

    expect_refusals(stranger)
    make_maintainer(world, org.create_team(), bob)
    expect_refusals(bob)  # He is in the organization, and maintains another team.
    team.add(bob)
    expect_refusals(bob)

    description = alice.http.get(team.path).doc().get("description")
    expect("the team's description", description).differs_from("Taken over")
    expect("its members", team.members()).holds_exactly([bob.login, carol.login])
    expect_level(carol, repo, Level.READ)
    team.remove(carol)


@pytest.mark.requirement("ORGS-042")
def test_an_outsider_added_to_a_team_has_nothing_yet(
    world: World, alice: Agent, bob: Agent
) -> None:
    org = world.org()
    erin = world.outsider_to(org)
    team, repo = team_with_its_repo(world, bob)

    reply = alice.http.put(f"{team.path}/memberships/{erin.login}", json={"role": "member"})

    if reply.ok:
        expect_fields("the membership", reply.doc(), {"state": "pending"})
    expect_level(erin, repo, Level.NONE)
    expect("the organization's members", org.members()).lacks(erin.login)


@pytest.mark.requirement("ORGS-046")
def test_each_step_has_githubs_status(world: World, alice: Agent, bob: Agent) -> None:
    org = world.org()
    body = {"name": world.name(), "private": True}
    repo = Repo.of(alice.http.post(f"{org.path}/repos", json=body).expect(201).doc())
    created = alice.http.post(f"{org.path}/teams", json={"name": world.name()}).expect(201)
    team = Team(org, created.doc().text("slug"))
    membership, grant = (
        f"{team.path}/memberships/{bob.login}",
        f"{team.path}/repos/{repo.full_name}",
    )

    alice.http.put(membership, json={"role": "member"}).expect(200)
    alice.http.put(grant, json={"permission": "push"}).expect(204)
    for path in (grant, membership, team.path):
        alice.http.delete(path).expect(204)
