"""The organizations that checks share. Each troupe has its own, made when first asked for."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress

import msgspec

from conformance.client.agent import Agent
from conformance.client.sharing import Org
from conformance.errors import SetupFailed, Unjudged, setting_up
from conformance.model.levels import Level
from conformance.world.ledger import Ledger
from conformance.world.run import CAST, Run

_CREATED = "created-orgs"
_CAN_LEAVE = "members-can-leave"


class StandingOrg(msgspec.Struct, frozen=True):
    key: str  # Its role and, unless the first account owns it, that account's part: "read erin".
    login: str

    @property
    def troupe(self) -> int:
        part = self.key.partition(" ")[2]
        return CAST.index(part) if part in CAST else 0


def created_orgs(ledger: Ledger) -> list[StandingOrg]:
    return ledger.entries(_CREATED, StandingOrg)


class Organizations:
    """Hands one check its troupe's organizations, the same each time that it asks."""

    def __init__(self, run: Run, troupe: int, agent: Callable[[str], Agent]) -> None:
        self._run, self._ledger, self._agent = run, Ledger(run.folder), agent
        self._owner = f" {CAST[troupe]}" if troupe else ""
        self._lent: dict[str, Org] = {}

    def standing(self, default: Level) -> Org:
        role = default.word
        if role not in self._lent:
            members = [self._agent("bob"), self._agent("carol")]
            org = self._shared(role, default, members)
            # Another job could leave someone in a shared one while this check waits its turn.
            self._lent[role] = org or self._unspoilt(role, default, members, f" {os.getpid()}")
        return self._lent[role]

    def spare(self) -> Org:
        """The caller holds the lock on membership."""
        if "spare" not in self._lent:
            org = self._first("spare", Level.NONE)
            self._lent["spare"] = org if self._emptied(org) else self._unspoilt("spare", Level.NONE)
        return self._lent["spare"]

    def members_can_leave(self) -> bool:
        """Whether the run has seen a removal work."""
        return self._ledger.entries(_CAN_LEAVE, bool) == [True]

    def _shared(self, role: str, default: Level, members: list[Agent]) -> Org | None:
        """None where members cannot be removed."""
        if self._ledger.entries(_CAN_LEAVE, bool) == [False]:
            return None
        org = self._first(role, default)
        self._ledger.once(f"members {role}{self._owner}", lambda: _admit(org, members), bool)
        if self._run.orgs_supplied:  # The suite may be unable to bring a member back.
            return org
        can_leave = self._ledger.once(_CAN_LEAVE, lambda: _can_leave(org, members[-1]), bool)
        return org if can_leave else None

    def _first(self, role: str, default: Level) -> Org:
        key = role + self._owner
        login = self._run.orgs.get(key) or self._ledger.once(
            f"org {key}", lambda: self._create(role, default), str
        )
        return Org(login, self._agent("alice"))

    def _emptied(self, org: Org) -> bool:
        with suppress(SetupFailed):
            for guest in self._guests_in(org, []):
                org.shut_out(guest)
            return True
        return False

    def _unspoilt(
        self, role: str, default: Level, members: list[Agent] | None = None, job: str = ""
    ) -> Org:
        """Where nobody can be removed, each serves until a check leaves someone in it."""
        key, owner = f"successors {role}{self._owner}{job}", self._agent("alice")
        for login in self._ledger.entries(key, str)[-1:]:
            if not self._guests_in(org := Org(login, owner), members or []):
                return org
        org = Org(self._create(role, default), owner)
        _admit(org, members or [])
        self._ledger.add(key, org.login)
        return org

    def _guests_in(self, org: Org, members: list[Agent]) -> list[Agent]:
        strays = set(org.members()) - {member.login for member in members}
        others = map(self._agent, CAST[1 : len(self._run.accounts)])
        return [agent for agent in others if agent.login in strays]

    @setting_up("ORGS-001")
    def _create(self, role: str, default: Level) -> str:
        body = {
            "login": f"{self._run.prefix}-{role}-{secrets.token_hex(2)}",
            "default_repository_permission": default.word,
        }
        reply = self._agent("alice").http.extension("POST", "/user/orgs", json=body)
        login = reply.doc().text("login")
        self._ledger.add(_CREATED, StandingOrg(role + self._owner, login))
        return login


def _admit(org: Org, members: list[Agent]) -> bool:
    present = org.members()
    for member in members:
        if member.login not in present:
            org.admit(member)
    return True


def _can_leave(org: Org, member: Agent) -> bool:
    """Tried before any check has the organization, and with someone who belongs there."""
    try:
        org.remove(member)
        return member.login not in org.members()
    except SetupFailed:
        return False
    finally:
        with suppress(Unjudged):
            _admit(org, [member])
