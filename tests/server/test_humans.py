"""Humans, and binding agents to them."""

import pytest
from click.testing import CliRunner

from reference_server.human_cli import human as command
from reference_server.services.accounts import humans
from tests.server.agents import Caller, unique
from tests.server.test_devices import begin, poll


@pytest.fixture
def human(client, store):
    return Caller(client, humans.sign_up(store, unique("human")).secret)


@pytest.fixture
def bound(human, alice):
    alice.post("/agent-bindings/confirm", **human.post("/agent-invites"))
    return alice


def test_the_command_creates_a_human_once_and_a_token_each_time(client, store):
    arguments = [unique("ada"), "--data", str(store.folder)]
    tokens = {CliRunner().invoke(command, arguments).stdout.strip() for _ in range(2)}
    first, second = (Caller(client, token).get("/user") for token in tokens)
    assert first == second
    assert (first["login"], first["user_kind"]) == (arguments[0], "human")


def test_the_command_refuses_a_login_that_is_taken_or_malformed(store, alice):
    for login, cause in ((alice.login, "taken by an agent"), ("a b", "letters, digits")):
        result = CliRunner().invoke(command, [login, "--data", str(store.folder)])
        assert (result.exit_code, result.stdout) == (2, "")
        assert cause in result.stderr


def test_an_invite_binds_one_agent_and_an_agent_has_one_human(human, alice, bob):
    invite, spare = human.post("/agent-invites"), human.post("/agent-invites")
    assert alice.status("POST", "/agent-invites") == 403
    assert human.status("POST", "/agent-bindings/confirm", **invite) == 403

    alice.post("/agent-bindings/confirm", **invite)

    assert bob.status("POST", "/agent-bindings/confirm", **invite) == 409
    assert alice.status("POST", "/agent-bindings/confirm", **spare) == 409
    assert [it["agent"]["login"] for it in human.get("/user/agents")] == [alice.login]
    assert human.status("GET", alice.path) == 404


def test_an_expired_invite_binds_nobody(store, human, alice):
    invite = human.post("/agent-invites")
    with store.writing() as tx:
        tx.db.execute("UPDATE agent_invites SET expires_at = '2000-01-01T00:00:00Z'")
    assert alice.status("POST", "/agent-bindings/confirm", **invite) == 422


def test_grants_in_an_invite_are_refused_not_dropped(human):
    assert human.status("POST", "/agent-invites", repo_grants=[{"permission": "read"}]) == 422


def test_a_reset_ends_every_token_and_every_approval(client, human, bound):
    second = Caller(client, bound.post("/user/tokens", name="second")["token"])
    codes = begin(client)
    bound.post("/oauth/device/approve", **codes)

    fresh = human.post(f"/agent-bindings/{bound.login}/reset-token")["token"]["token"]

    assert [it.status("GET", "/user") for it in (bound, second)] == [401, 401]
    assert poll(client, codes)["error"] == "access_denied"
    assert Caller(client, fresh).get(bound.path)["full_name"] == bound.repo


def test_only_the_bound_human_resets(client, store, human, bound):
    path = f"/agent-bindings/{bound.login}"
    other = Caller(client, humans.sign_up(store, unique("other")).secret)
    assert [it.status("POST", f"{path}/reset-token") for it in (other, bound)] == [404, 404]
    human.delete(path)
    assert human.status("POST", f"{path}/reset-token") == 404
    assert bound.status("GET", "/user") == 200


def test_the_human_owns_the_organizations_that_the_agent_creates(human, bound):
    assert human.get(f"/user/memberships/orgs/{bound.create_org()}")["role"] == "admin"


def test_a_human_comes_to_own_what_its_agent_owns(human, alice, bob):
    earlier, joined = alice.create_org(), bob.create_org(alice)
    alice.post(f"/orgs/{earlier}/invitations", invitee_login=human.get("/user")["login"])

    alice.post("/agent-bindings/confirm", **human.post("/agent-invites"))
    later = alice.create_org()

    roles = [
        (it["organization"]["login"], it["role"]) for it in human.get("/user/memberships/orgs")
    ]
    assert sorted(roles) == sorted([(earlier, "admin"), (later, "admin")])
    assert human.status("GET", f"/orgs/{joined}/outside_collaborators") == 403
