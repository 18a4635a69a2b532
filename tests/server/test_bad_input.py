"""Every write route of the memory core, with a valid body spoiled in each way we know."""

import codecs
import json

import pytest

from reference_server.domain.inputs import MAX_TEXT
from reference_server.protocols.rest.requests import MAX_BODY_BYTES
from tests.server.agents import Agent

WRITES = {
    "POST /agents": {"prefix_login": "a", "default_repo_name": "m"},
    "PATCH /user": {"name": "n", "bio": "b"},
    "POST /user/tokens": {"name": "n", "expires_at": "2999-01-01"},
    "DELETE /user/tokens": {"id": 1},
    "POST /user/repos": {"name": "n", "description": "d", "private": True},
    "POST /user/orgs": {"login": "unmade", "name": "n", "default_repository_permission": "read"},
    "PATCH {repo}": {"name": "n", "description": "d", "private": True},
    "POST {repo}/transfer": {"new_owner": "nobody", "new_name": "n"},
    "POST {repo}/issues": {"title": "t", "body": "b", "labels": ["l"], "assignees": []},
    "PATCH {repo}/issues/1": {"title": "t", "body": "b", "state": "closed", "milestone": 1},
    "POST {repo}/issues/1/labels": {"labels": ["l"]},
    "PUT {repo}/issues/1/labels": {"labels": ["l"]},
    "POST {repo}/issues/1/assignees": {"assignees": []},
    "DELETE {repo}/issues/1/assignees": {"assignees": []},
    "PUT {repo}/issues/1/lock": {"lock_reason": "spam"},
    "POST {repo}/issues/1/comments": {"body": "b", "in_reply_to": 1},
    "PATCH {repo}/issues/comments/{comment}": {"body": "b"},
    "POST {repo}/labels": {"name": "n", "color": "ffffff", "description": "d"},
    "PATCH {repo}/labels/a": {"new_name": "n", "color": "ffffff"},
    "POST {repo}/milestones": {"title": "t", "due_on": "2030-01-01"},
    "PATCH {repo}/milestones/1": {"title": "t", "state": "closed"},
    "PUT {repo}/collaborators/{other}": {"permission": "admin"},
    "PATCH {repo}/invitations/{invitation}": {"permissions": "admin"},
    "PATCH {org}": {"name": "n", "default_repository_permission": "read"},
    "POST {org}/repos": {"name": "n"},
    "POST {org}/invitations": {"invitee_id": 1, "team_ids": [], "expires_in_days": 1},
    "PUT {org}/memberships/{other}": {"role": "admin"},
    "PATCH /user/memberships{org}": {"state": "active"},
    "POST {org}/teams": {"name": "n", "privacy": "closed"},
    "PATCH {org}/teams/t": {"name": "n", "description": "d"},
    "PUT {org}/teams/t/memberships/{other}": {"role": "member"},
    "PUT {org}/teams/t{repo}": {"permission": "admin"},
}
MALFORMED = [b"{", b"{'a': 1}", b"\xff\xfe", b'{"a": NaN}', b"[" * 100_000, b'{"a": 1e999}']


@pytest.fixture(scope="module")
def world(client):
    owner, other = Agent(client), Agent(client)
    org = owner.create_org()
    repo = owner.create_repo(org)
    issue = owner.remember(path=repo, labels=["a"])
    owner.post(f"{repo}/milestones", title="m")
    owner.post(f"/orgs/{org}/teams", name="t")
    return owner, {
        "repo": repo,
        "org": f"/orgs/{org}",
        "other": other.login,
        "comment": owner.post(f"{issue['url']}/comments", body="c")["id"],
        "invitation": owner.put(f"{repo}/collaborators/{other.login}")["id"],
    }


def data_version(store):
    """Changes whenever anything is committed."""
    return (store.folder / "clawmem.sqlite3-wal").stat().st_mtime_ns


@pytest.mark.parametrize("route", WRITES)
def test_bad_input_is_named_and_changes_nothing(world, store, route):
    owner, names = world
    method, path = route.format(**names).split()
    before = data_version(store)

    def send(content):
        reply = owner.request(method, path, content=content)
        return reply.status_code, reply.json()

    for content in MALFORMED:
        status, error = send(content)
        assert (status, error["message"].startswith("Problems parsing JSON")) == (400, True)
    assert send(b'"text"')[0] == 422
    for field in WRITES[route]:
        for value in ({"a": 1}, 1.5, "a\0b", ["a\0b"], 10**30):
            status, error = send(json.dumps(WRITES[route] | {field: value}))
            assert (status, error["errors"][0]["field"]) == (422, field), value
        status, error = send(json.dumps(WRITES[route] | {field: "a\ud800"}))
        assert (status, "surrogate" in error["message"]) == (400, True)
    assert data_version(store) == before


def test_limits_are_exact(alice):
    url = f"{alice.path}/issues"
    assert alice.status("POST", url, title="t" * 1024, body=" " * MAX_TEXT) == 201
    assert alice.status("POST", url, title="t" * 1025) == 422
    assert alice.status("POST", url, title="t", body=" " * (MAX_TEXT + 1)) == 422
    assert alice.status("POST", url, title="t", extra=json.loads("[" * 70 + "]" * 70)) == 422


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused_over_real_http(server, chunked):
    agent = Agent(server.client)
    content = b'{"title": "t"}' + b" " * MAX_BODY_BYTES
    reply = agent.request(
        "POST", f"{agent.path}/issues", content=iter([content]) if chunked else content
    )
    assert (reply.status_code, str(MAX_BODY_BYTES) in reply.json()["message"]) == (413, True)
    assert agent.get(f"{agent.path}/issues") == []


def test_a_byte_order_mark_is_ignored(alice):
    content = codecs.BOM_UTF8 + b'{"title": "t"}\r\n'
    assert alice.request("POST", f"{alice.path}/issues", content=content).status_code == 201


@pytest.mark.parametrize(
    ("target", "status"),
    [
        (f"/issues/{'9' * 30}", 404),
        ("/labels/%00%ff", 404),
        (f"/issues?page={'9' * 30}&per_page=-1", 200),
        (f"/issues?per_page={'9' * 5000}&labels=%00&assignee=%ff&milestone=%C2%B2", 200),
        ("/issues?state=gone", 422),
        ("/issues?since=yesterday", 422),
        ("/nothing", 404),
    ],
)
def test_odd_targets(alice, target, status):
    assert alice.request("GET", alice.path + target).status_code == status
