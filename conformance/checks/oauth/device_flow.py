"""The device flow. Backends ration approvals, so each check makes few."""

import secrets
from dataclasses import replace

import pytest

from conformance.checks.oauth.devices import (
    Device,
    approve,
    approve_headlessly,
    approve_on_the_page,
    ask_for_codes,
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.errors import Unsupported, setting_up
from conformance.world.world import World


@pytest.mark.requirement("OAUTH-001")
def test_a_device_gets_codes_of_its_own(world: World) -> None:
    first, second = ask_for_codes(world), ask_for_codes(world)

    codes = [it.text(name) for it in (first, second) for name in ("device_code", "user_code")]
    expect("the number of different codes", len(set(filter(None, codes)))).equals(4)
    expect('"verification_uri"', first.text("verification_uri")).satisfies(
        "to be a whole URL", lambda url: url.startswith(("http://", "https://"))
    )
    expect('"expires_in"', first.number("expires_in")).satisfies("to be positive", lambda n: n > 0)


@pytest.mark.requirement("OAUTH-002")
def test_a_device_waits_until_someone_decides(world: World) -> None:
    answer = Device.waiting(world).expect_no_token()

    expect("the error", answer.text("error")).equals("authorization_pending")


@pytest.mark.requirement("OAUTH-003")
def test_an_approved_device_acts_as_its_approver(world: World, bob: Agent) -> None:
    Device.waiting(world).approved_by(bob).expect_token_of(bob)


@pytest.mark.requirement("OAUTH-004")
def test_approving_needs_a_valid_token(world: World, bob: Agent) -> None:
    device = Device.waiting(world)
    forger = world.anonymous.signed("bad-token", secrets.token_hex(20))

    # A page may refuse with a form or a redirect, so only the effect is judged.
    approve_on_the_page(world.anonymous, device.user_code)
    for http in (world.anonymous, forger):
        approve_headlessly(http, device.user_code)

    device.expect_no_token()
    with setting_up("OAUTH-003"):
        device.approved_by(bob).expect_token_of(bob)


@pytest.mark.requirement("OAUTH-005")
def test_only_the_approved_device_code_gives_the_token(world: World, bob: Agent) -> None:
    other, device = Device.waiting(world), Device.waiting(world).approved_by(bob)

    for code in (other.device_code, device.user_code, device.device_code[:-4], ""):
        replace(device, device_code=code).expect_no_token()

    with setting_up("OAUTH-003"):
        device.expect_token_of(bob)


@pytest.mark.requirement("OAUTH-006")
def test_a_second_approver_cannot_take_a_device_over(world: World, bob: Agent, dave: Agent) -> None:
    device = Device.waiting(world).approved_by(bob)

    approve(dave, device.user_code)

    device.expect_token_of(bob)


@pytest.mark.requirement("OAUTH-007")
def test_a_rejected_device_is_denied(world: World, bob: Agent) -> None:
    device = Device.waiting(world)

    reply = bob.http.extension("POST", "/oauth/device/reject", json={"user_code": device.user_code})
    if reply.unrouted:
        raise Unsupported("the backend has no route to reject a device")

    reply.expect_ok()
    expect("the error", device.expect_no_token().text("error")).equals("access_denied")


@pytest.mark.requirement("OAUTH-008")
def test_a_device_may_poll_with_json(world: World, bob: Agent) -> None:
    Device.waiting(world).approved_by(bob).expect_token_of(bob, as_json=True)


@pytest.mark.requirement("OAUTH-009")
def test_an_unknown_device_code_is_not_told_to_wait(world: World) -> None:
    unknown = replace(Device.waiting(world), device_code=secrets.token_hex(20))

    with setting_up("OAUTH-005"):
        answer = unknown.expect_no_token()

    expect("the error", answer.text("error")).differs_from("authorization_pending")
