"""Nobody stays assigned in a repository without a grant, however that was lost."""

import pytest

# How bob comes by his grant, and a request of the owner's that ends it.
LOSSES = [
    ("direct", "DELETE {repo}/collaborators/{bob}", {}),
    ("outside", "DELETE {org}/outside_collaborators/{bob}", {}),
    ("team", "DELETE {team}/memberships/{bob}", {}),
    ("team", "DELETE {team}{repo}", {}),
    ("team", "DELETE {team}", {}),
    ("team", "DELETE {org}/members/{bob}", {}),
    ("team", "POST {repo}/transfer", {"new_owner": "{alice}"}),
    ("default", "PATCH {org}", {"default_repository_permission": "none"}),
    ("owner", "PUT {org}/memberships/{bob}", {"role": "member"}),
]


def grant(source, alice, bob, org, repo):
    if source == "team":
        alice.put(f"{org}/teams/crew/memberships/{bob.login}")
        alice.put(f"{org}/teams/crew{repo}", permission="write")
    elif source == "default":
        alice.patch(org, default_repository_permission="read")
    elif source == "owner":
        alice.put(f"{org}/memberships/{bob.login}", role="admin")
    else:
        alice.share(bob, "write", repo)


@pytest.mark.parametrize(("source", "call", "body"), LOSSES)
def test_losing_the_last_grant_ends_an_assignment(alice, bob, source, call, body):
    login = alice.create_org(*[bob] * (source != "outside"))
    org, repo = f"/orgs/{login}", alice.create_repo(login)
    alice.post(f"{org}/teams", name="crew")
    grant(source, alice, bob, org, repo)
    alice.remember(path=repo, assignees=[alice.login, bob.login])
    names = {"org": org, "repo": repo, "team": f"{org}/teams/crew", "bob": bob.login}
    fields = {key: value.format(alice=alice.login) for key, value in body.items()}

    assert alice.status(*call.format(**names).split(), **fields) < 300

    assert [it["login"] for it in alice.get(f"{repo}/issues/1")["assignees"]] == [alice.login]
    last = alice.get(f"{repo}/issues/1/events")[-1]
    assert (last["event"], last["assignee"]["login"]) == ("unassigned", bob.login)


def test_another_grant_keeps_it(alice, bob):
    repo = alice.create_repo(alice.create_org(bob, default_repository_permission="read"))
    alice.share(bob, "write", repo)
    issue = alice.remember(path=repo, assignees=[bob.login])

    alice.delete(f"{repo}/collaborators/{bob.login}")

    assert alice.get(issue["url"]) == issue
