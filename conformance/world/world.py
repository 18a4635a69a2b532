"""One check's view of the run: actors, fresh names, organizations and patience."""

import random
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from importlib import import_module
from threading import Barrier
from typing import TYPE_CHECKING, TypeVar

from conformance.client.agent import Agent
from conformance.client.connection import Connection
from conformance.client.http import Http
from conformance.client.redaction import keep_secret
from conformance.client.reply import Reply
from conformance.client.sharing import Org
from conformance.client.transcript import STEP, Exchange, Transcript
from conformance.errors import SetupFailed, Unjudged, Unsupported, Violation, setting_up
from conformance.model.levels import Level
from conformance.spec.catalogue import Capability
from conformance.world.cleanup import Janitor
from conformance.world.ledger import Ledger
from conformance.world.provisioning import register
from conformance.world.run import CAST, Account, Run

if TYPE_CHECKING:
    from faker import Faker

T = TypeVar("T")


class World:
    def __init__(self, run: Run, connection: Connection, check: str) -> None:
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
        for account in (*run.accounts, run.human):
            keep_secret(account.token if account else "")

    def agent(self, part: str, *, called: str | None = None) -> Agent:
        """The standing account that plays `part` of CAST."""
        position = CAST.index(part)
        if position >= len(self.run.accounts):
            raise Unjudged(f"needs {position + 1} accounts, and has {len(self.run.accounts)}")
        return self.acting(called or part, self.run.accounts[position])

    def human(self) -> Agent:
        if self.run.human is None:
            raise Unsupported("no human's token is supplied")
        return self.acting("human", self.run.human)

    def acting(self, name: str, account: Account) -> Agent:
        http = self.anonymous.signed(name, account.token)
        speaks_github = self.run.selection.profile == "github"
        return Agent(account.login, http, self.name, speaks_github=speaks_github)

    def register(self, prefix_login: str, default_repo_name: str) -> Reply:
        """Try to create an account, within the run's allowance. Few checks may do so."""
        return register(self.anonymous, self.ledger, prefix_login, default_repo_name)

    def org(self, default: Level = Level.NONE) -> Org:
        """A standing organization: alice owns it, and bob and carol are members.

        Other checks use it meanwhile: add repositories and teams, and change nothing else.
        """
        org = self._org(default.word, default)

        def admit_members() -> bool:
            present = org.members()
            for member in (self.agent("bob"), self.agent("carol")):
                if member.login not in present:
                    org.admit(member)
            return True

        self.ledger.once(f"members-{default.word}", admit_members, bool)
        return org

    def spare_org(self) -> Org:
        """An organization of alice alone, lent to this check. Put back what you change."""
        self.at_exit.enter_context(self.ledger.lock("membership"))
        return self._org("spare", Level.NONE)

    def outsider_to(self, org: Org, *, called: str | None = None) -> Agent:
        """Erin, who is not in `org`, lent to this check to be invited, join and leave."""
        self.at_exit.enter_context(self.ledger.lock("membership"))
        erin = self.agent("erin", called=called)
        self.shut_out(org, erin)
        return erin

    def shut_out(self, org: Org, agent: Agent) -> None:
        """Leave `agent` neither in `org` nor invited to it, now and when this check ends."""
        org.shut_out(agent)
        # The next borrower tries again, and is the one to report a failure.
        self.afterwards(lambda: org.shut_out(agent))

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

    def eventually(self, attempt: Callable[[], T]) -> T:
        """Repeat `attempt` until it raises no violation, for what may lag behind a write."""
        deadline = time.monotonic() + self.target.patience.lag
        pause = 0.05
        while time.monotonic() < deadline:
            with suppress(Violation):
                return attempt()
            time.sleep(pause)
            pause = min(pause * 2, 1)
        return attempt()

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

    def _org(self, role: str, default: Level) -> Org:
        owner = self.agent("alice")

        @setting_up("ORGS-001")
        def create() -> str:
            body = {
                "login": f"{self.run.prefix}-{role}",
                "default_repository_permission": default.word,
            }
            return owner.http.extension("POST", "/user/orgs", json=body).doc().text("login")

        return Org(self.run.orgs.get(role) or self.ledger.once(f"org-{role}", create, str), owner)
