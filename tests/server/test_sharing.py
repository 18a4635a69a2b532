import pytest


def level(agent, path):
    reply = agent.request("GET", path)
    if reply.status_code == 404:
        return "none"
    held = reply.json()["permissions"]
    return "admin" if held["admin"] else "write" if held["push"] else "read"


def team_with(owner, org, member, path, permission, **settings):
    team = owner.post(f"/orgs/{org}/teams", **{"name": "The Crew!"} | settings)["url"]
    owner.put(f"{team}/memberships/{member.login}")
    owner.put(f"{team}{path}", permission=permission)
    return team


def test_an_invitation_grants_nothing_until_its_invitee_accepts(alice, bob, carol):
    alice.remember()
    invitation = alice.put(f"{alice.path}/collaborators/{bob.login}", permission="push")
    [seen] = bob.get("/user/repository_invitations")
    assert (seen["permissions"], seen["repository"]["open_issues"]) == ("write", 0)
    assert level(bob, alice.path) == "none"
    assert carol.status("PATCH", invitation["url"]) == 404
    bob.patch(invitation["url"])
    assert level(bob, alice.path) == "write"
    assert alice.put(f"{alice.path}/collaborators/{bob.login}", permission="read") is None
    assert bob.status("POST", f"{alice.path}/issues", title="x") == 403
    alice.delete(f"{alice.path}/collaborators/{bob.login}")
    assert level(bob, alice.path) == "none"


def test_the_strongest_grant_wins(alice, bob):
    org = alice.create_org(bob)
    path = alice.create_repo(org)
    assert level(bob, path) == "none"
    alice.patch(f"/orgs/{org}", default_repository_permission="read")
    assert level(bob, path) == "read"
    team = team_with(alice, org, bob, path, "admin")
    alice.share(bob, "write", path)
    assert level(bob, path) == "admin"
    assert [(t["slug"], t["permission"]) for t in bob.get(f"{path}/teams")] == [
        ("the-crew", "admin")
    ]
    assert [c["role_name"] for c in bob.get(f"{path}/collaborators")] == ["admin", "admin"]
    alice.delete(f"{team}/memberships/{bob.login}")
    assert alice.get(f"{path}/collaborators/{bob.login}/permission")["permission"] == "write"
    alice.delete(f"/orgs/{org}/members/{bob.login}")
    assert [u["login"] for u in alice.get(f"/orgs/{org}/outside_collaborators")] == [bob.login]
    alice.delete(f"/orgs/{org}/outside_collaborators/{bob.login}")
    assert level(bob, path) == "none"


def test_a_team_place_for_an_outsider_waits_for_the_invitation(alice, bob):
    org = alice.create_org()
    path = alice.create_repo(org)
    team = team_with(alice, org, bob, path, "write")
    assert alice.get(f"{team}/memberships/{bob.login}")["state"] == "pending"
    assert [m["state"] for m in bob.get("/user/memberships/orgs")] == ["pending"]
    assert (level(bob, path), bob.get("/user/orgs")) == ("none", [])
    assert bob.patch(f"/user/memberships/orgs/{org}", state="active")["state"] == "active"
    assert level(bob, path) == "write"
    assert [t["url"] for t in bob.get("/user/teams")] == [team]
    alice.delete(f"/orgs/{org}/memberships/{bob.login}")
    assert (level(bob, path), alice.get(f"{team}/members")) == ("none", [])


def test_an_org_keeps_an_owner_and_members_cannot_promote_themselves(alice, bob):
    org = alice.create_org(bob)
    team = alice.post(f"/orgs/{org}/teams", name="t")["url"]
    assert alice.status("PUT", f"/orgs/{org}/memberships/{alice.login}", role="member") == 409
    assert alice.status("DELETE", f"/orgs/{org}/members/{alice.login}") == 409
    assert bob.status("PUT", f"/orgs/{org}/memberships/{bob.login}", role="admin") == 403
    assert bob.status("PUT", f"{team}/memberships/{bob.login}") == 403
    assert bob.status("POST", f"/orgs/{org}/repos", name="x") == 403
    assert [u["login"] for u in bob.get(f"/orgs/{org}/members", role="admin")] == [alice.login]


def test_side_doors_show_a_member_nothing_of_a_hidden_repository(alice, bob, carol):
    org = alice.create_org(bob, carol)
    hidden = alice.create_repo(org, name="classified")
    alice.share(bob, "read")
    target = alice.remember("Known")
    alice.remember("classified", f"{alice.repo}#1 @{bob.login}", hidden)
    team = team_with(alice, org, carol, hidden, "read")
    repo_id = alice.get(hidden)["id"]
    for path, query in [
        ("/user/repos", {}),
        (f"/orgs/{org}/repos", {}),
        (f"/users/{org}/repos", {}),
        (f"{team}/repos", {}),
        ("/issues", {"filter": "all"}),
        (f"/orgs/{org}/issues", {"filter": "all"}),
        (f"{target['url']}/timeline", {}),
        ("/search/issues", {"q": "classified"}),
        ("/search/issues", {"q": f"org:{org}"}),
        ("/search/issues", {"q": f"repo:{org}/classified"}),
        ("/search/repositories", {"q": "classif"}),
        (f"/repositories/{repo_id}", {}),
    ]:
        assert "classified" in alice.request("GET", path, params=query).text, path
        assert "classified" not in bob.request("GET", path, params=query).text, path
    assert [agent.get(team)["repos_count"] for agent in (alice, bob)] == [1, 0]
    assert bob.get("/search/issues", q="classified")["total_count"] == 0


def test_outsiders_see_no_members_and_members_no_secret_teams(alice, bob, carol):
    org = alice.create_org(bob)
    team = alice.post(f"/orgs/{org}/teams", name="quiet", privacy="secret")["url"]
    assert (bob.get(f"/orgs/{org}/teams"), bob.status("GET", team)) == ([], 404)
    assert carol.get(f"/orgs/{org}/members") == carol.get(f"/users/{bob.login}/orgs") == []
    assert [a.status("GET", f"/orgs/{org}/members/{bob.login}") for a in (alice, carol)] == [
        204,
        404,
    ]
    assert "default_repository_permission" not in carol.get(f"/orgs/{org}")


@pytest.mark.parametrize(
    ("permission", "statuses"),
    [("read", [403] * 4), ("write", [201, 200, 403, 403]), ("admin", [201, 200, 200, 200])],
)
def test_what_each_level_allows(alice, bob, permission, statuses):
    alice.remember(labels=["a"])
    alice.share(bob, permission)
    assert [
        bob.status("POST", f"{alice.path}/issues/1/comments", body="x"),
        bob.status("PATCH", f"{alice.path}/labels/a", color="000000"),
        bob.status("PATCH", f"{alice.path}/labels/a", new_name="b"),
        bob.status("PATCH", alice.path, description="x"),
    ] == statuses


def test_anyone_reads_a_public_repository_and_no_stranger_writes(alice, bob, anonymous):
    path = alice.create_repo(private=False)
    assert level(bob, path) == level(anonymous, path) == "read"
    assert [who.status("POST", f"{path}/issues", title="x") for who in (bob, anonymous)] == [
        403,
        401,
    ]
    assert [repo["full_name"] for repo in bob.get("/user/repos")] == [bob.repo]


def test_a_transfer_keeps_direct_grants_and_drops_the_rest(alice, bob, carol):
    org = alice.create_org(carol)
    path = alice.create_repo(org)
    team_with(alice, org, carol, path, "write")
    alice.post(f"{path}/transfer", new_owner=bob.login, new_repo_name="gift")
    assert bob.get(path)["full_name"] == f"{bob.login}/gift"
    assert level(alice, path) == level(carol, path) == "none"
    assert bob.status("POST", f"{path}/transfer", new_owner=org) == 403
    bob.share(carol, "read", path)
    bob.post(f"{path}/transfer", new_owner=alice.login)
    assert [level(agent, path) for agent in (alice, bob, carol)] == ["admin", "none", "read"]


def test_a_reused_name_inherits_nothing(alice, bob):
    alice.share(bob, "read")
    alice.post(f"{alice.remember('Gone', '#1', labels=['a'])['url']}/comments", body="Gone")
    alice.patch(alice.path, name="renamed")
    assert bob.get(alice.path)["name"] == "renamed"
    alice.delete(alice.path)
    alice.create_repo(name="memory")
    assert (level(bob, alice.path), alice.get(f"{alice.path}/issues")) == ("none", [])
    assert alice.get("/search/issues", q=f"gone user:{alice.login}")["items"] == []


def test_an_outside_collaborator_is_listed_as_one(alice, bob):
    org = alice.create_org()
    alice.share(bob, "read", alice.create_repo(org))
    [listed] = alice.get(f"/orgs/{org}/outside_collaborators")
    assert (listed["outside_collaborator"], listed["organization_member"]) == (True, False)
