"""OAuth's device flow."""

import secrets
from typing import NamedTuple

from reference_server.domain.accounts import (
    LIFETIME_SECONDS,
    Decision,
    Device,
    NoToken,
    Token,
    new_user_code,
    tidy_user_code,
)
from reference_server.domain.errors import Conflict, Malformed, NotFound, Refusal, found
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.storage.store import Store

_EXPIRED = "This code has expired: ask the device for a new one"


class Codes(NamedTuple):
    device_code: str
    user_code: str


def begin(store: Store) -> Codes:
    with store.writing() as tx:
        devices = tx.devices
        # Until then, a late device is told that its code expired and not that it is wrong.
        devices.forget_expired(now(-LIFETIME_SECONDS))
        while devices.showing(user_code := new_user_code()):
            continue
        codes = Codes(secrets.token_hex(20), user_code)
        devices.add(codes.device_code, user_code=user_code, expires_at=now(LIFETIME_SECONDS))
        return codes


def decide(ctx: Context, typed: str, decision: Decision, *, repeatable: bool = False) -> None:
    """If `repeatable`, one's own decision may be made again, as by a double click."""
    user, user_code = ctx.user, tidy_user_code(typed)
    if not user_code:
        raise Malformed("user_code is missing: give the code that the device shows")
    with ctx.store.writing() as tx:
        device = tx.devices.showing(user_code)
        if device is None:
            raise NotFound("No device is waiting with this code")
        if device.expires_at <= now():
            raise Refusal(_EXPIRED)
        if repeatable and (device.state, device.user_id) == (decision, user.id):
            return
        if device.state != "pending":
            raise Conflict(f"This code is already {device.state}")
        tx.devices.change(device, state=decision, user_id=user.id)


def redeem(store: Store, device_code: str) -> Token:
    """A token of whoever approved the device. A code gives only one."""
    with store.reading() as tx:  # Most polls end here, without waiting for the write lock.
        _approved(tx.devices.holding(device_code))
    with store.writing() as tx:
        device = _approved(tx.devices.holding(device_code))
        tx.devices.spend(device)
        return tx.tokens.issue(found(tx.accounts.get(device.user_id or 0)), "device")


def _approved(device: Device | None) -> Device:
    if device is None:
        raise NoToken("incorrect_device_code", "This device_code is unknown, or was used")
    if device.expires_at <= now():
        raise NoToken("expired_token", _EXPIRED)
    if device.state == "pending":
        raise NoToken("authorization_pending", "Nobody has approved this code yet")
    if device.state == "rejected":
        raise NoToken("access_denied", "This code was rejected")
    return device
