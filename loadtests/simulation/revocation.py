"""Grants an agent another's repository, and revokes the grant while the agent keeps reading."""

from collections.abc import Callable
from functools import partial
from itertools import cycle
from random import Random

import gevent
import msgspec

from conformance.world.run import CAST
from loadtests.plan import Tenant, new_mark
from loadtests.simulation import answers
from loadtests.simulation.answers import Reply, WrongAnswer
from loadtests.simulation.caller import REFUSALS, Caller
from loadtests.simulation.knowledge import SharedRepo
from loadtests.simulation.worker import TurnEnded, WorkerRun


class _Invitation(msgspec.Struct):
    id: int | None = None


def grant_and_revoke(run: WorkerRun, holder: Tenant, random: Random) -> None:
    """Once begun it outlasts the load, so that each revocation is checked."""
    if run.over.is_set():
        return
    idle = run.knowledge[holder.account.login].idle_repos
    shared = idle.pop() if idle else _new_repo(run, holder, random)
    with (
        Caller(run, shared.owner, outlasts_load=True) as owner,
        Caller(run, holder, outlasts_load=True) as reader,
    ):
        _Revocation(run, shared, owner, reader).carry_out()
    idle.append(shared)  # After a failure nobody knows who may read it, so it is not used again.


def _new_repo(run: WorkerRun, holder: Tenant, random: Random) -> SharedRepo:
    # Clean-up looks through the repositories of these accounts, however they were come by.
    owner = random.choice([t for t in run.plan.tenants[: len(CAST)] if t != holder])
    mark = new_mark()
    repo = {"name": f"{run.plan.prefix}-{new_mark()}", "private": True, "description": mark}
    full_name, title = f"{owner.account.login}/{repo['name']}", f"Memory: {mark}"
    with Caller(run, owner, outlasts_load=True) as caller:
        caller.ask("access-setup", "POST", "/user/repos", json=repo, read=answers.accepted)
        number = caller.ask(
            "access-setup",
            "POST",
            f"/repos/{full_name}/issues",
            json={"title": title, "body": mark},
            read=partial(answers.created, title),
        )
    return SharedRepo(owner, full_name, number, mark)


class _Revocation:
    def __init__(self, run: WorkerRun, shared: SharedRepo, owner: Caller, reader: Caller) -> None:
        self._run = run
        self._shared = shared
        self._owner = owner
        self._reader = reader
        self._login = reader.tenant.account.login
        repo = f"/repos/{shared.full_name}"
        self._grant_path = f"{repo}/collaborators/{self._login}"
        self._owed = (f"{repo}/issues/{shared.number}", f"{repo}/issues")
        self._paths = (*self._owed, repo, f"/search/issues?q=Memory+repo%3A{shared.full_name}")

    def carry_out(self) -> None:
        self._grant()
        for path in self._paths:  # These also fill whatever cache the backend has.
            self._read(path, self._expect_served if path in self._owed else _anything)
        revoking = gevent.spawn(self._run.attempt, self._revoke)
        try:
            for path in cycle(self._paths):
                if revoking.ready():
                    break
                self._read(path, _anything)  # It overlaps the revocation, so may go either way.
        finally:
            revoked = revoking.get()
        if not revoked:
            raise TurnEnded
        for path in self._paths:
            self._read(path, self._note_if_served)
        self._run.journal.revocations += 1

    def _grant(self) -> None:
        put = partial(self._owner.ask, "access-grant", "PUT", self._grant_path, read=_invitation)
        # ClawMem's word for the level, and then GitHub's.
        granted = put(json={"permission": "read"}, tolerate=(400, 422))
        granted = granted or put(json={"permission": "pull"})
        if granted and granted.id is not None:
            path = f"/user/repository_invitations/{granted.id}"
            self._reader.ask("access-accept", "PATCH", path, read=answers.accepted)

    def _revoke(self) -> None:
        self._owner.ask("access-revoke", "DELETE", self._grant_path, read=answers.accepted)

    def _read(self, path: str, judge: Callable[[str, bool], None]) -> None:
        def read(reply: Reply) -> None:
            judge(path, self._shared.mark.encode() in reply.content)

        self._reader.ask("access-read", "GET", path, read=read, tolerate=REFUSALS)

    def _expect_served(self, path: str, served: bool) -> None:
        if not served:
            raise WrongAnswer(f"{self._login} was granted access, and {path} showed no memory")

    def _note_if_served(self, path: str, served: bool) -> None:
        if served:
            self._run.journal.leaks.append(
                f"access-read served {self._login} after the revocation was acknowledged: {path}"
            )


def _anything(_path: str, _served: bool) -> None:
    pass


def _invitation(reply: Reply) -> _Invitation | None:
    """It has no id where the backend grants access at once."""
    if not reply.ok:
        return None
    return msgspec.json.decode(reply.content.strip() or b"{}", type=_Invitation)
