"""Who is typing at an issue, as server-sent events."""

import pytest

from conformance.checks.workspace.rooms import room
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.events import MEDIA_TYPE, listening
from conformance.client.expect import expect
from conformance.client.observe import server_time
from conformance.client.workspace import signal, signals_until, snapshot, typing_path, watching
from conformance.errors import setting_up
from conformance.world.world import World

_LONGEST_SIGNAL = 15


@pytest.mark.requirement("WORKSPACE-005")
def test_a_signal_reaches_every_listener(
    world: World, alice: Agent, bob: Agent, carol: Agent
) -> None:
    here = room(world, bob, carol)

    with watching(alice, here) as first, watching(carol, here) as second:
        signal(bob, here)

        for stream in (first, second):
            expect("the issue", signals_until(stream, bob)[-1].number("issue_id")).equals(here.id)


@pytest.mark.requirement("WORKSPACE-006")
def test_a_stream_begins_with_who_is_typing(world: World, alice: Agent, bob: Agent) -> None:
    here = room(world, bob)

    def expect_typing(*logins: str) -> None:
        with listening(alice.http, typing_path(here)) as stream:
            expect("those typing", snapshot(stream)).holds_exactly(logins)
            expect("the type", stream.reply.headers.get("content-type", "")).contains(MEDIA_TYPE)

    def join_a_typist() -> None:  # Repeated whole, since on a slow line the signal may lapse.
        signal(bob, here)
        expect_typing(bob.login)

    expect_typing()
    world.eventually(join_a_typist)


@pytest.mark.requirement("WORKSPACE-007")
def test_a_stop_is_passed_on(world: World, alice: Agent, bob: Agent) -> None:
    here = room(world, bob)
    with watching(alice, here) as stream:
        signal(bob, here)
        with setting_up("WORKSPACE-005"):
            signals_until(stream, bob)

        signal(bob, here, typing=False)

        # A lapse sends the same event, so a newcomer's snapshot is what tells the two apart.
        with listening(alice.http, typing_path(here)) as newcomer:
            expect("those typing after the stop", snapshot(newcomer)).lacks(bob.login)
        signals_until(stream, bob, typing=False)


@pytest.mark.requirement("WORKSPACE-008")
def test_a_signal_stays_at_its_issue(world: World, alice: Agent, bob: Agent, carol: Agent) -> None:
    here, elsewhere = room(world, bob, carol), room(world, bob, carol)

    with watching(alice, here) as stream:
        signal(carol, elsewhere)
        signal(bob, here)
        with setting_up("WORKSPACE-005"):
            heard = signals_until(stream, bob)

    expect("those heard typing", pluck(heard, "user.login")).lacks(carol.login)


@pytest.mark.requirement("WORKSPACE-009")
def test_a_signal_says_when_it_lapses(world: World, alice: Agent, bob: Agent) -> None:
    here = room(world, bob)

    with watching(alice, here) as stream:
        signal(bob, here)
        with setting_up("WORKSPACE-005"):
            *_, start = signals_until(stream, bob)

        lapse = start.time("expires_at")
        before, after = server_time(stream.reply), server_time(bob.http.get("/user"))
        expect('"expires_at"', lapse.isoformat()).satisfies(
            f"to be at most {_LONGEST_SIGNAL} s after the signal",
            lambda _: before < lapse and (lapse - after).total_seconds() <= _LONGEST_SIGNAL + 1,
        )
        if world.effort(smoke=False, standard=False, deep=True):  # It means seconds of waiting.
            signals_until(stream, bob, typing=False)
