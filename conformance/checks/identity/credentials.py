"""The forms in which a token is sent."""

from base64 import b64encode

from conformance.client.expect import expect
from conformance.client.redaction import keep_secret
from conformance.client.reply import Reply
from conformance.world.world import World


def basic(username: str, password: str) -> str:
    encoded = b64encode(f"{username}:{password}".encode()).decode()
    keep_secret(encoded)
    return encoded


def every_form(login: str, token: str) -> list[str]:
    return [f"token {token}", f"Bearer {token}", f"Basic {basic(login, token)}"]


def who_is(world: World, authorization: str) -> Reply:
    return world.anonymous.get("/user", headers={"Authorization": authorization})


def expect_identifies(world: World, authorization: str, login: str) -> None:
    expect("the login", who_is(world, authorization).doc().text("login")).equals(login)
