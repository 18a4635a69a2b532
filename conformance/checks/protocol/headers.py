"""What clients put in a request besides its meaning, and what every reply carries."""

import json

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import as_doc
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, server_time
from conformance.client.reply import Reply
from conformance.client.sharing import invite
from conformance.client.things import Memory
from conformance.model.levels import Level
from conformance.world.world import World

_CLIENT_HEADERS = {
    "any": {"Accept": "*/*"},
    "json": {"Accept": "application/json"},
    "v3": {"Accept": "application/vnd.github.v3+json"},
    "previews": {
        "Accept": "application/vnd.github.merge-info-preview+json, "
        "application/vnd.github.nebula-preview"
    },
    "charset": {"Content-Type": "application/json; charset=utf-8"},
    "version-2022": {"X-GitHub-Api-Version": "2022-11-28"},
    "version-2026": {"X-GitHub-Api-Version": "2026-03-10"},
}
_CLOCK_SLACK = 5


def _errors(world: World, alice: Agent) -> list[Reply]:
    repo = world.commons()
    return [
        world.anonymous.get("/user").expect_refusal(),
        alice.http.get(f"{repo.path}/issues/99999").expect_refusal(),
        alice.http.get(f"{repo.path}/{world.name()}").expect_refusal(),
        alice.http.post(f"{repo.path}/issues", json={}).expect_refusal(),
        alice.http.post(f"{repo.path}/issues", content=b"{").expect_refusal(),
    ]


def _rate_header(reply: Reply, name: str) -> int:
    value = reply.headers.get(f"x-ratelimit-{name}", "")
    expect(f"X-RateLimit-{name.title()}", value).satisfies("to be a whole number", str.isdecimal)
    return int(value)


@pytest.mark.requirement("PROTOCOL-016")
def test_replies_carry_rate_limits(world: World, alice: Agent) -> None:
    repo = world.commons()

    for reply in (
        alice.http.get(repo.path),
        alice.http.post(f"{repo.path}/issues", json={"title": "Deploys freeze on Fridays"}),
        alice.http.get(f"{repo.path}/issues/99999"),
    ):
        total = _rate_header(reply, "used") + _rate_header(reply, "remaining")
        expect("used plus remaining", total).equals(_rate_header(reply, "limit"))
        wait = _rate_header(reply, "reset") - server_time(reply).timestamp()
        expect("the seconds until the reset", wait).satisfies(
            "to be within a day", lambda seconds: -_CLOCK_SLACK <= seconds <= 86_400
        )
        expect("X-RateLimit-Resource", reply.headers.get("x-ratelimit-resource")).equals("core")


@pytest.mark.requirement("PROTOCOL-017")
def test_an_error_explains_itself(world: World, alice: Agent) -> None:
    for reply in _errors(world, alice):
        body = as_doc(reply.json())
        if not (body.get("message") and isinstance(body.get("documentation_url"), str)):
            raise reply.violation('a body with a "message" and a "documentation_url"')


@pytest.mark.requirement("PROTOCOL-018")
def test_a_missing_field_is_named(world: World, alice: Agent) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "Deploys freeze on Fridays")

    for path, body, missing in (
        ("/user/repos", {"description": "Unfinished"}, "name"),
        (f"{repo.path}/issues", {"body": "Unfinished"}, "title"),
        (f"{repo.path}/labels", {"color": "1d76db"}, "name"),
        (f"{memory.path}/comments", {}, "body"),
    ):
        reply = alice.http.post(path, json=body).expect(422)

        expect("the error", reply.text.lower()).contains(missing)


@pytest.mark.requirement("PROTOCOL-019")
@pytest.mark.parametrize("headers", _CLIENT_HEADERS.values(), ids=list(_CLIENT_HEADERS))
def test_clients_headers_are_accepted(world: World, alice: Agent, headers: dict[str, str]) -> None:
    memory = world.shared("headers", lambda: alice.remember(world.commons(), "Deploys freeze"))
    change: dict[str, object] = {"body": f"**Since** 三月 {world.word()}"}

    edited = alice.http.patch(memory.path, json=change, headers=headers).doc()

    expect_fields("the reply", edited, change)
    expect_fields("the memory", alice.http.get(memory.path, headers=headers).doc(), change)


@pytest.mark.requirement("PROTOCOL-020")
def test_a_json_content_type_needs_no_body(world: World, alice: Agent, bob: Agent) -> None:
    headers = {"Content-Type": "application/json"}
    repo = world.unshared()
    invitation = invite(repo, by=alice, to=bob, level=Level.READ)

    if invitation is not None:
        bob.http.patch(f"/user/repository_invitations/{invitation}", headers=headers).expect_ok()
    for path in (repo.path, f"{repo.path}/issues"):
        bob.http.get(path, headers=headers).expect_ok()

    alice.http.delete(f"{repo.path}/collaborators/{bob.login}", headers=headers).expect_ok()
    bob.http.get(repo.path).expect(403, 404)


@pytest.mark.requirement("PROTOCOL-021")
def test_replies_are_json_in_utf8(world: World, alice: Agent) -> None:
    memory = alice.remember(world.commons(), "Café 记忆")
    successes = [alice.http.get(path) for path in (memory.path, f"{memory.repo.path}/issues")]

    for reply in (*successes, *_errors(world, alice)):
        content_type = reply.headers.get("content-type", "").lower().replace(" ", "")
        if content_type not in ("application/json", "application/json;charset=utf-8"):
            raise reply.violation(f'the content type application/json, not "{content_type}"')
        if reply.text.encode() != reply.content:
            raise reply.violation("a body in UTF-8")


@pytest.mark.requirement("PROTOCOL-022")
def test_escaped_json_means_the_same(world: World, alice: Agent) -> None:
    repo = world.commons()
    text = 'Café 记忆 🐞 "quoted" a/b back\\slash'
    plain = alice.read(alice.remember(repo, text, text))
    escaped = json.dumps({"title": text, "body": text}, indent=2).replace("/", "\\/")

    created = alice.http.post(f"{repo.path}/issues", content=escaped.encode("ascii")).doc()

    stored = alice.read(Memory.of(repo, created))
    expect("the title", stored.title).equals(plain.title)
    expect("the body", stored.body).equals(plain.body)


@pytest.mark.requirement("PROTOCOL-023")
def test_what_is_unknown_is_ignored(world: World, alice: Agent) -> None:
    repo, unknown = world.unshared(), world.word()
    body = {"title": unknown, unknown: {"nested": [1]}}

    memory = Memory.of(repo, alice.http.post(f"{repo.path}/issues", json=body).doc())

    alice.http.patch(memory.path, json=body).expect_ok()
    issues = alice.http.get(f"{repo.path}/issues", params={unknown: "1"}).docs()
    expect("the issues with its title", [it["title"] for it in issues].count(unknown)).equals(1)


@pytest.mark.requirement("PROTOCOL-024")
def test_organizations_answer_where_plugins_look(alice: Agent) -> None:
    alice.http.get("/user/organization_invitations").expect_ok()
    # A route that exists refuses a malformed body, so this costs no organization.
    alice.http.post("/user/orgs", content=b"{").expect(400, 422)


@pytest.mark.requirement("PROTOCOL-024")
def test_registration_answers_where_plugins_look(world: World) -> None:
    world.require("self-registration")
    world.anonymous.post("/agents", content=b"{").expect(400, 422)
