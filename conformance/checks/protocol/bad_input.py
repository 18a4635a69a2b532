"""Bad input must damage nothing, and should be refused cleanly."""

import json
from collections.abc import Iterator

import pytest

from conformance.checks.protocol.writes import KINDS, Write, working_write
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.errors import Violation
from conformance.world.world import World

_AWKWARD_CHARACTERS = ("\x00", "\ud83d", "\udc1e")
# Just beyond what SQL's usual columns hold: VARCHAR(255), VARCHAR(1024) and TEXT.
_LONG_LENGTHS = (300, 1_100, 70_000)
_OVERSIZED = 17 * 2**20  # Beyond MEDIUMTEXT.
_HUGE = "9" * 30


@pytest.fixture(params=KINDS)
def write(world: World, request: pytest.FixtureRequest) -> Write:
    return working_write(world, request.param)


def _ill_formed(write: Write) -> Iterator[Reply]:
    whole = json.dumps(write.body("Damaged"))
    for content in (whole[:-1], whole.replace('"', "'"), f"[{whole}]", '"Damaged"'):
        yield write.send_bytes(content.encode())
    for value in (["Damaged"], {"text": "Damaged"}):
        yield write.send(value)


def _expect_no_server_error(reply: Reply) -> None:
    if reply.status >= 500:
        raise reply.violation("a refusal or a success, and no server error")


def _expect_refused_or_kept(write: Write, text: str, *parts: str) -> None:
    before = write.stored()

    reply = write.send(text)

    after = write.stored()
    if not reply.ok:
        expect("what is stored after a refusal", after).holds_exactly(before)
    elif not any(all(part in str(value) for part in parts) for value in after):
        raise reply.violation(f'a refusal, or a "{write.field}" that is stored without loss')


@pytest.mark.requirement("PROTOCOL-029")
def test_an_ill_formed_body_changes_nothing(write: Write) -> None:
    before = write.stored()

    for _ in _ill_formed(write):
        expect("what is stored", write.stored()).holds_exactly(before)


@pytest.mark.requirement("PROTOCOL-029")
@pytest.mark.parametrize("kind", ["title", "edited-title"])
def test_one_wrong_type_spoils_the_whole_write(world: World, kind: str) -> None:
    write = working_write(world, kind)
    before = write.stored()

    for wrong in ({"labels": 7}, {"assignees": {"login": 7}}, {"body": ["Damaged"]}):
        write.send_bytes(json.dumps({"title": "Damaged", **wrong}).encode())

        expect("the titles", write.stored()).holds_exactly(before)


@pytest.mark.requirement("PROTOCOL-030")
def test_an_ill_formed_body_is_refused(write: Write) -> None:
    for reply in _ill_formed(write):
        reply.expect(400, 422)


@pytest.mark.requirement("PROTOCOL-031")
@pytest.mark.parametrize("yes", ["true", 1], ids=["text", "number"])
def test_a_mistyped_private_is_never_public(
    world: World, alice: Agent, dave: Agent, yes: object
) -> None:
    repos = [alice.create_repo()]

    alice.http.patch(repos[0].path, json={"private": yes})
    created = alice.http.post("/user/repos", json={"name": world.name(), "private": yes})

    if created.ok:
        repos.append(Repo.of(created.doc()))
    for repo in repos:
        dave.http.get(repo.path).expect(403, 404)


@pytest.mark.requirement("PROTOCOL-032")
def test_an_awkward_character_cuts_nothing_off(world: World, write: Write) -> None:
    for character in _AWKWARD_CHARACTERS:
        head, tail = world.word(), world.word()

        _expect_refused_or_kept(write, head + character + tail, head, tail)


@pytest.mark.requirement("PROTOCOL-033")
def test_long_text_is_never_cut_short(world: World, write: Write) -> None:
    for length in _LONG_LENGTHS:
        text = world.word().rjust(length, "x")

        _expect_refused_or_kept(write, text, text)


@pytest.mark.requirement("PROTOCOL-034")
@pytest.mark.parametrize("bits", [32, 64])
def test_a_huge_number_does_not_wrap_round(alice: Agent, bits: int) -> None:
    repo = alice.create_repo()
    memory = alice.remember(repo, "Deploys freeze on Fridays")
    comment = alice.comment(memory, "Confirmed")
    alias = f"{repo.path}/issues/{memory.number + 2**bits}"
    comment_alias = f"{repo.path}/issues/comments/{comment.id + 2**bits}"

    for reply in (
        alice.http.get(alias),
        alice.http.get(comment_alias),
        alice.http.patch(comment_alias, json={"body": "Damaged"}),
        alice.http.patch(alias, json={"title": "Damaged"}),
    ):
        if reply.ok:
            raise reply.violation("no success, since nothing has that number")
    # A backend may acknowledge these two though nothing has the number. Only the effect matters.
    alice.http.post(f"{alias}/comments", json={"body": "Damaged"})
    alice.http.delete(comment_alias)

    expect("the title", alice.read(memory).title).equals(memory.title)
    expect("the comments", alice.comments(memory)).equals([comment])


@pytest.mark.requirement("PROTOCOL-035")
def test_no_body_causes_a_server_error(write: Write) -> None:
    for text in (*(f"a{character}b" for character in _AWKWARD_CHARACTERS), "x" * _LONG_LENGTHS[-1]):
        _expect_no_server_error(write.send(text))
    template = json.dumps(write.body("VALUE")).encode()
    for value in (b"9" * 5_000, b"1e999", b"[" * 20_000 + b"]" * 20_000, b'"\xff\xfe"'):
        _expect_no_server_error(write.send_bytes(template.replace(b'"VALUE"', value)))


@pytest.mark.requirement("PROTOCOL-035")
def test_no_path_or_query_causes_a_server_error(alice: Agent) -> None:
    repo = alice.create_repo()
    memory = alice.remember(repo, "Deploys freeze on Fridays")
    issues = f"{repo.path}/issues"

    for bad in ("a%00b", "a%ED%A0%BDb", _HUGE):
        for path in (
            f"{repo.path}{bad}",
            f"/users/{alice.login}{bad}",
            f"{repo.path}/labels/{bad}",
            f"{issues}/{bad}",
            f"{issues}/comments/{bad}",
            f"{repo.path}/milestones/{bad}",
            f"/search/issues?q={bad}+repo:{repo.full_name}",
            *(f"{issues}?{name}={bad}" for name in ("page", "per_page", "labels", "milestone")),
            *(f"{issues}?{name}={bad}" for name in ("since", "creator", "state", "sort")),
        ):
            _expect_no_server_error(alice.http.get(path))
    _expect_no_server_error(alice.http.patch(memory.path, json={"milestone": int(_HUGE)}))


@pytest.mark.requirement("PROTOCOL-035")
def test_an_oversized_body_causes_no_server_error(alice: Agent) -> None:
    repo = alice.create_repo()
    body = {"title": "Oversized", "body": "x" * _OVERSIZED}

    try:
        reply = alice.http.post(f"{repo.path}/issues", json=body)
    except Violation:  # A server may hang up on such a request before it has all been sent.
        expect("the issues after a hang-up", alice.issues(repo)).equals([])
    else:
        _expect_no_server_error(reply)
