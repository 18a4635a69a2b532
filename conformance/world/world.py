"""One check's view of the run: actors, fresh names, organizations and patience."""

import random
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from itertools import count
from threading import Barrier
from typing import TYPE_CHECKING, Any, TypeVar, cast

from conformance.client.agent import Agent
from conformance.client.connection import Connection
from conformance.client.http import Http
from conformance.client.redaction import keep_secret
from conformance.client.reply import Reply
from conformance.client.routes import is_crash
from conformance.client.sharing import Org, Team, share
from conformance.client.things import Repo
from conformance.client.transcript import NEVER_CRASHES, STEP, Crash, Exchange, Transcript
from conformance.errors import (
    Dropped,
    QuotaSpent,
    SetupFailed,
    Unjudged,
    Unsupported,
    Violation,
    WrongData,
)
from conformance.model.levels import Level
from conformance.spec.catalogue import Capability
from conformance.world import reach
from conformance.world.casting import cast_of, choose_troupe, note_requests, requests_sent
from conformance.world.cleanup import Janitor
from conformance.world.ledger import Ledger, SharedNames
from conformance.world.organizations import Organizations
from conformance.world.provisioning import register
from conformance.world.run import CAST, Account, Run

if TYPE_CHECKING:
    from faker import Faker

T = TypeVar("T")
_SHUT_OUT = "shut-out"  # In the ledger: whether someone is known to be out of an organization.


class World:
    def __init__(
        self,
        run: Run,
        connection: Connection,
        check: str,
        area: str = "",
        scenes: dict[object, Any] | None = None,
    ) -> None:
        """Without an `area`, each account plays its own part. `scenes` are kept for `shared`."""
        self.run = run
        self.target = run.target
        self.ledger = Ledger(run.folder)
        self.transcript = Transcript()
        self.random = random.Random(f"{run.seed} {check}")
        self.measurements: dict[str, object] = {}  # Shown in the report, beside the outcome.
        self.at_exit = ExitStack()
        janitor = Janitor(run, self.ledger)
        self.anonymous = Http(connection, self.transcript, on_success=janitor.notice)
        self.tidy = janitor.tidy  # Removes the repositories and teams created so far.
        self.at_exit.callback(self.tidy)
        self._sparing, self._scenes = janitor.sparing, {} if scenes is None else scenes
        self._borrowed: list[tuple[str, int]] = []
        self.postponed: QuotaSpent | None = None  # Why a part of the check was left out.
        self._quotas, self._area = connection.quotas, area
        for account in filter(None, (*run.accounts, run.human)):
            keep_secret(account.token)
            self._quotas.logins[account.token] = account.login
        self.recast(None if area else 0)

    def recast(self, troupe: int | None = None, *, without_orgs: bool = False) -> None:
        """Deal the parts as in an earlier `troupe`, or else to accounts with requests to spare.

        Agents and organizations that were handed out before stay as they are.
        """
        if troupe is None:
            note_requests(self.ledger, self._quotas)
            sent = requests_sent(self.ledger)
            troupe = choose_troupe(self.run, self._area, sent, without_orgs=without_orgs)
        self.troupe = troupe
        self._cast = cast_of(self.run, troupe)
        self._organizations = Organizations(self.run, troupe, self.agent)

    def recast_for_orgs(self) -> None:
        """Supplied organizations are the first account's, even in an area that seldom uses any."""
        if self.run.orgs_supplied:
            self.recast(0)

    def agent(self, part: str, *, called: str | None = None) -> Agent:
        """The standing account that plays `part` of CAST."""
        position = CAST.index(part)
        if position >= len(self.run.accounts):
            raise Unjudged(f"needs {position + 1} accounts, and has {len(self.run.accounts)}")
        return self.acting(called or part, self._cast[position])

    def outsiders(self) -> list[Agent]:
        """The stranger, unless the run has too few accounts for one."""
        return [self.agent("stranger")] if CAST.index("stranger") < len(self._cast) else []

    def human(self) -> Agent:
        if self.run.human is None:
            raise Unsupported("no human's token is supplied")
        return self.acting("human", self.run.human)

    def acting(self, name: str, account: Account) -> Agent:
        http = self.anonymous.signed(name, account.token)
        self._quotas.logins[account.token] = account.login
        speaks_github = self.run.selection.profile == "github"
        return Agent(account.login, http, self.name, speaks_github=speaks_github)

    def register(self, prefix_login: str, default_repo_name: str) -> Reply:
        """Try to create an account, within the run's allowance. Few checks may do so."""
        return register(self.anonymous, self.ledger, prefix_login, default_repo_name)

    def shared(self, name: str, make: Callable[[], T]) -> T:
        """A scene that this job makes once, for checks that only read it or only add to it.

        It must hold no agent, since an agent writes to the transcript of the check that cast it.
        """
        key = name, self.troupe
        if key not in self._scenes:
            with self._sparing():
                self._scenes[key] = make()
        return cast("T", self._scenes[key])

    def borrowed(self, name: str, make: Callable[[], T]) -> T:
        """A shared scene that a deviation could spoil, so only a check that passes hands it on."""
        self._borrowed.append((name, self.troupe))
        return self.shared(name, make)

    def discard_borrowed(self) -> None:
        for key in self._borrowed:
            self._scenes.pop(key, None)

    def commons(self, *writers: Agent) -> Repo:
        """Alice's repository for checks that mind only the issues that they add to it."""

        def make() -> Repo:
            alice = self.agent("alice")
            repo = alice.create_repo()
            for writer in writers:
                share(repo, by=alice, to=writer, level=Level.WRITE)
            return repo

        repo = self.shared(f"commons of {[writer.login for writer in writers]}", make)
        # A backend that lets two labels share a name is to fail one requirement for it.
        return replace(repo, labels=SharedNames(self.ledger, f"labels of {repo.name}"))

    def unshared(self) -> Repo:
        """Alice's, for a check that leaves nobody else with access or an invitation to it."""
        return self.borrowed("an unshared repository", self.agent("alice").create_repo)

    def org(self, default: Level = Level.NONE) -> Org:
        """A standing organization: alice owns it, and bob and carol are members.

        Other checks use it meanwhile: add repositories and teams, and change nothing else.
        """
        return self._organizations.standing(default)

    def team_of(self, org: Org, *members: Agent) -> Team:
        """A standing team of just `members`, and another each time that this check asks.

        Grant it this check's own repositories, and change nothing else.
        """
        logins = sorted(member.login for member in members)
        names = (f"team {number} of {logins} in {org.login}" for number in count())
        name = next(it for it in names if (it, self.troupe) not in self._borrowed)
        if known := self._scenes.get((name, self.troupe)):
            with suppress(SetupFailed):  # A change to another team may have reached this one.
                if sorted(Team(org, *known).members()) == logins:
                    self._borrowed.append((name, self.troupe))
                    return Team(org, *known)
            del self._scenes[name, self.troupe]

        def make() -> tuple[str, int | None]:
            team = org.create_team(*members)
            return team.slug, team.known_id

        return Team(org, *self.borrowed(name, make))

    def spare_org(self) -> Org:
        """An organization of alice alone, lent to this check. Put back what you change."""
        self.at_exit.enter_context(self.ledger.lock("membership"))
        return self._organizations.spare()

    def outsider_to(self, org: Org, *, called: str | None = None) -> Agent:
        """Erin, who is not in `org`, lent to this check to be invited, join and leave."""
        self.at_exit.enter_context(self.ledger.lock("membership"))
        erin = self.agent("erin", called=called)
        self.shut_out(org, erin)
        return erin

    def shut_out(self, org: Org, agent: Agent) -> None:
        """Leave `agent` neither in `org` nor invited to it, now and when this check ends."""

        who = f"{agent.login} {org.login}"

        def restore() -> None:
            org.shut_out(agent, verify=not self._organizations.members_can_leave())
            self.ledger.add(_SHUT_OUT, (who, True))

        # If that failed, the next borrower tries again, and is the one to report a failure.
        if not dict(self.ledger.entries(_SHUT_OUT, tuple[str, bool])).get(who):
            org.shut_out(agent)
        self.ledger.add(_SHUT_OUT, (who, False))
        self.afterwards(restore)

    def afterwards(self, undo: Callable[[], object]) -> None:
        """Try `undo` when this check ends. If the backend fails it, the verdict stands."""

        def attempt() -> None:
            with suppress(Violation, SetupFailed, Unjudged):
                undo()

        self.at_exit.callback(attempt)

    def name(self) -> str:
        """A fresh name for a repository, team or token, which clean-up knows to be ours."""
        return f"{self.run.prefix}-{secrets.token_hex(4)}"

    def word(self) -> str:
        """A word that no language has and no stemmer shortens, to search for."""
        return "zq" + "".join(self.random.choices("bcdfghjkmnpqrtvwxz", k=9)) + "x"

    @cached_property
    def fake(self) -> "Faker":
        from faker import Faker  # Slow to import, and most checks need none.

        fake = Faker()
        fake.seed_instance(self.random.getrandbits(64))
        return fake

    def effort(self, *, smoke: T, standard: T, deep: T) -> T:
        return {"smoke": smoke, "standard": standard, "deep": deep}[self.run.selection.depth]

    def note(self, words: str) -> None:
        """Head the next part of the transcript."""
        self.transcript.record(Exchange("", STEP, words))

    @contextmanager
    def step(self, words: str) -> Iterator[None]:
        self.note(words)
        yield

    @contextmanager
    def quota_permitting(self) -> Iterator[None]:
        """If a caller's quota is spent, go on without this block. The check cannot pass then."""
        try:
            yield
        except QuotaSpent as spent:
            self.postponed = self.postponed or spent

    @contextmanager
    def judging_crashes(self, *, sparing: bool = False) -> Iterator[None]:
        """For a check that itself holds server errors against requirements, and is none of them.

        If it may be `sparing` some, they count against the requirement that forbids them all.
        """
        earlier = list(self.transcript.crashes)
        try:
            yield
        finally:
            met = self.transcript.crashes[len(earlier) :]
            is_judged = any(it.id == NEVER_CRASHES for it in self.run.selection.requirements())
            kept = [Crash(it.exchange, NEVER_CRASHES) for it in met if sparing and is_judged]
            self.transcript.crashes = earlier + kept

    def eventually(self, attempt: Callable[[], T]) -> T:
        """Repeat `attempt` until it raises no violation, for what may lag behind a write."""
        deadline = time.monotonic() + self.target.patience.lag
        pause = 0.05
        while True:
            is_last = time.monotonic() >= deadline
            try:
                return attempt()
            except (Violation, SetupFailed) as error:
                if not self._may_be_lag(error, is_last):
                    raise
            time.sleep(pause)
            pause = min(pause * 2, 1)

    def once_revoked(self, attempt: Callable[[], T]) -> T:
        """ClawMem ends a collaborator's access at once. GitHub says that it may take a while."""
        return self.eventually(attempt) if self.run.selection.profile == "github" else attempt()

    def _may_be_lag(self, error: Violation | SetupFailed, is_last: bool) -> bool:
        violation = error if isinstance(error, Violation) else error.violation
        if route := reach.unrouted(self.run, self.transcript, violation.exchange):
            if is_last:
                reach.note_awaited_in_vain(self.run, route)
            return not (is_last or reach.is_missing(self.run, route))
        if isinstance(violation, Dropped):
            return False
        reply = self.transcript.reply_behind(violation.exchange)
        status = reply.status if reply else None
        is_judged = isinstance(error, Violation | WrongData)
        return not (is_last or is_crash(status)) and (is_judged or status == 404)

    def at_once(self, actions: Sequence[Callable[[], T]]) -> list[T]:
        """Start all of `actions` at the same instant, and return their results in order."""
        start = Barrier(len(actions))

        def act(action: Callable[[], T]) -> T:
            start.wait()
            return action()

        with ThreadPoolExecutor(len(actions)) as pool:
            return list(pool.map(act, actions))

    def has(self, capability: Capability) -> bool:
        """Whether the backend has an optional capability. Each is probed once a run."""
        if self.run.declared.get(capability) is False:
            return False
        probe = import_module(f"conformance.probes.{capability.replace('-', '_')}")
        return self.ledger.once(f"capability-{capability}", lambda: probe.present(self), bool)

    def require(self, capability: Capability) -> None:
        if self.has(capability):
            return
        if self.run.declared.get(capability):
            raise Violation(f"{capability}, which the settings declare", "no sign of it")
        raise Unsupported(f"the optional capability {capability} is absent")
