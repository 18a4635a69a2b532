"""A device that signs in, and the ways to decide on its code."""

import time
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlencode

from conformance.client.agent import Agent
from conformance.client.doc import Doc, as_doc
from conformance.client.expect import expect
from conformance.client.http import Http
from conformance.client.reply import Reply
from conformance.errors import Unjudged, Violation, setting_up
from conformance.world.world import World

CLIENT = {"client_id": "clawmem-conformance"}
GRANT = {"grant_type": "urn:ietf:params:oauth:grant-type:device_code"}
_USUAL_INTERVAL = 5


def post_form(http: Http, path: str, fields: dict[str, str], accept: str) -> Reply:
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": accept}
    url = http.connection.target.root_url + path
    return http.post(url, content=urlencode(fields).encode(), headers=headers)


def ask_for_codes(world: World) -> Doc:
    fields = CLIENT | {"scope": "repo read:org"}
    return post_form(world.anonymous, "/login/device/code", fields, "application/json").doc()


def approve_headlessly(http: Http, user_code: str) -> Reply:
    return http.extension("POST", "/oauth/device/approve", json={"user_code": user_code})


def approve_on_the_page(http: Http, user_code: str) -> Reply:
    return post_form(http, "/login/device", {"user_code": user_code}, "text/html")


def approve(agent: Agent, user_code: str) -> Reply:
    """By whichever of the two routes the backend has."""
    reply = approve_headlessly(agent.http, user_code)
    return approve_on_the_page(agent.http, user_code) if reply.unrouted else reply


@dataclass(frozen=True)
class Device:
    world: World
    device_code: str
    user_code: str

    @classmethod
    def waiting(cls, world: World) -> "Device":
        with setting_up("OAUTH-001"):
            codes = ask_for_codes(world)
            return cls(world, codes.text("device_code"), codes.text("user_code"))

    @setting_up("OAUTH-003")
    def approved_by(self, agent: Agent) -> "Device":
        if (reply := approve(agent, self.user_code)).status >= 400:  # A page may redirect.
            raise reply.violation("the approval to be accepted")
        return self

    def poll(self, *, as_json: bool = False) -> Doc:
        """A token or an error. Told to slow down, it waits and asks again."""
        deadline = time.monotonic() + self.world.target.patience.rate_limit
        pause = _USUAL_INTERVAL
        while (answer := self._ask(as_json)).get("error") == "slow_down":
            pause = answer.number("interval") if answer.get("interval") else pause + _USUAL_INTERVAL
            if time.monotonic() + pause > deadline:
                raise Unjudged("the device is told to slow down for longer than the run waits")
            time.sleep(max(pause, 1))
        if answer.get("access_token"):
            self.world.at_exit.callback(self._give_back, answer.text("access_token"))
        return answer

    def expect_token_of(self, agent: Agent, *, as_json: bool = False) -> None:
        token = self.poll(as_json=as_json).text("access_token")
        user = self.world.anonymous.signed("device", token).get("/user").doc()
        expect("the account that the device acts as", user.text("login")).equals(agent.login)

    def expect_no_token(self) -> Doc:
        answer = self.poll()
        expect("the device's token", answer.get("access_token") or None).equals(None)
        return answer

    def _ask(self, as_json: bool) -> Doc:
        http, path = self.world.anonymous, "/login/oauth/access_token"
        fields = CLIENT | GRANT | {"device_code": self.device_code}
        if as_json:
            url = self.world.target.root_url + path
            reply = http.post(url, json=fields, headers={"Accept": "application/json"})
        else:
            reply = post_form(http, path, fields, "application/json")
        # GitHub sends its errors with 200, and other servers with 400, 401, 403 or 428.
        return as_doc((reply if reply.ok else reply.expect_refusal()).json())

    def _give_back(self, token: str) -> None:
        # A backend may hand the device a token that the run depends on.
        if all(token != account.token for account in self.world.run.accounts):
            with suppress(Violation, Unjudged):
                device = self.world.anonymous.signed("device", token)
                device.extension("DELETE", "/user/tokens", json={"token": token})
