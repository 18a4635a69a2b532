"""Bad input must damage nothing, and should be refused cleanly."""

import json
from collections.abc import Sequence

import pytest

from conformance.checks.depth import deep
from conformance.checks.protocol.writes import KINDS, ROUTES, Write, working_write
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.errors import Violation, holding_to, setting_up
from conformance.world.world import World

_AWKWARD_CHARACTERS = ("\x00", "\ud83d", "\udc1e")
# Just beyond what SQL's usual columns hold: VARCHAR(255), VARCHAR(1024) and TEXT.
_LONG_LENGTHS = (300, 1_100, 70_000)
_OVERSIZED = 17 * 2**20  # Beyond MEDIUMTEXT.
_ALONE: tuple[str, ...] = (
    "a%00b",
    "a%ED%A0%BDb",
)  # Together, one may be refused and hide the other.
_HUGE = "9" * 30


@pytest.fixture
def write(world: World, kind: str) -> Write:
    return working_write(world, kind)


each_field = pytest.mark.parametrize("kind", KINDS)
each_route = pytest.mark.parametrize("kind", [it if it in ROUTES else deep(it) for it in KINDS])


def _ill_formed(write: Write) -> list[Reply]:
    whole = json.dumps(write.body("Damaged"))
    contents = (whole[:-1], f"[{whole}]", '"Damaged"')
    replies = [write.send_bytes(content.encode()) for content in contents]
    return replies + [write.send(value) for value in (["Damaged"], {"text": "Damaged"})]


def _expect_no_server_error(reply: Reply) -> None:
    if reply.status >= 500:
        raise reply.violation("a refusal or a success, and no server error")


def _expect_refused_or_kept(write: Write, *texts: Sequence[str]) -> None:
    """Each text comes first in a list of the parts that must survive."""
    before = write.stored()
    for text, *parts in texts:
        reply, after = write.send(text), write.stored()
        if not reply.ok:
            expect("what is new after a refusal", [it for it in after if it not in before]).equals(
                []
            )
        elif not any(all(part in str(value) for part in parts) for value in after):
            raise reply.violation(f'a refusal, or a "{write.field}" that is stored without loss')
        before = after


@pytest.mark.requirement("PROTOCOL-030", "PROTOCOL-029")
@each_route
def test_an_ill_formed_body_is_refused_and_changes_nothing(write: Write) -> None:
    with setting_up(write.covered_by):
        before = write.stored()

    replies = _ill_formed(write)

    with holding_to("PROTOCOL-029"):
        expect("what is stored", write.stored()).holds_exactly(before)
    for reply in replies:
        reply.expect(400, 422)


@pytest.mark.requirement("PROTOCOL-029")
@pytest.mark.parametrize("kind", ["title", "edited-title"])
def test_one_wrong_type_spoils_the_whole_write(world: World, kind: str) -> None:
    write = working_write(world, kind)
    before = write.stored()

    for wrong in ({"labels": 7}, {"assignees": {"login": 7}}, {"body": ["Damaged"]}):
        write.send_bytes(json.dumps({"title": "Damaged", **wrong}).encode())

    expect("the titles", write.stored()).holds_exactly(before)


@pytest.mark.requirement("PROTOCOL-031")
def test_a_mistyped_private_is_never_public(world: World, alice: Agent, dave: Agent) -> None:
    edited = alice.create_repo()
    for yes in ("true", 1):
        alice.http.patch(edited.path, json={"private": yes})
        created = alice.http.post("/user/repos", json={"name": world.name(), "private": yes})

        for repo in (edited, Repo.of(created.doc())) if created.ok else (edited,):
            dave.http.get(repo.path).expect(403, 404)


@pytest.mark.requirement("PROTOCOL-032")
@each_field
def test_an_awkward_character_cuts_nothing_off(world: World, write: Write) -> None:
    head, tail = world.word(), world.word()
    characters = _AWKWARD_CHARACTERS[: world.effort(smoke=2, standard=2, deep=3)]
    _expect_refused_or_kept(
        write, *((f"{n}{head}{it}{tail}", f"{n}{head}", tail) for n, it in enumerate(characters))
    )


@pytest.mark.requirement("PROTOCOL-033")
@each_field
def test_long_text_is_never_cut_short(world: World, write: Write) -> None:
    lengths = _LONG_LENGTHS[:: world.effort(smoke=2, standard=2, deep=1)]
    _expect_refused_or_kept(write, *([world.word().rjust(it, "x")] * 2 for it in lengths))


@pytest.mark.requirement("PROTOCOL-034")
def test_a_huge_number_does_not_wrap_round(world: World, alice: Agent) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "Deploys freeze on Fridays")
    comment = alice.comment(memory, "Confirmed")

    for bits in (32, 64):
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
        # A backend may acknowledge these two all the same. Only the effect matters.
        alice.http.post(f"{alias}/comments", json={"body": "Damaged"})
        alice.http.delete(comment_alias)

    expect("the title", alice.read(memory).title).equals(memory.title)
    expect("the comments", alice.comments(memory)).equals([comment])


@pytest.mark.requirement("PROTOCOL-035")
@each_route
def test_no_body_causes_a_server_error(write: Write) -> None:
    for text in ("a\x00b", "a\ud83db\udc1e", "x" * _LONG_LENGTHS[-1]):
        _expect_no_server_error(write.send(text))
    template = json.dumps(write.body("VALUE")).encode()
    for value in (b"9" * 5_000, b"1e999", b"[" * 20_000 + b"]" * 20_000, b'"\xff\xfe"'):
        _expect_no_server_error(write.send_bytes(template.replace(b'"VALUE"', value)))


@pytest.mark.requirement("PROTOCOL-035")
def test_no_path_or_query_causes_a_server_error(world: World, alice: Agent) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "Deploys freeze on Fridays")
    issues = f"{repo.path}/issues"

    for bad in ("a%00b%ED%A0%BD", _HUGE, *world.effort(smoke=(), standard=(), deep=_ALONE)):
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
