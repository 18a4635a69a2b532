"""Opens a run against a target, and leaves the target tidy however the run ends."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from shlex import join
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from clawmem_conformance import Server
from conformance.client.connection import Connection
from conformance.client.http import Http
from conformance.client.transcript import Transcript
from conformance.errors import CannotJudge
from conformance.report.model import Cleanup, Known, Requests
from conformance.settings import Settings, load_settings
from conformance.spec.catalogue import CAPABILITIES
from conformance.spec.selection import Selection
from conformance.world import provisioning
from conformance.world.casting import note_requests, requests_sent
from conformance.world.cleanup import sweep
from conformance.world.ledger import Ledger
from conformance.world.organizations import created_orgs
from conformance.world.reach import reach
from conformance.world.run import CAST, Run

TOKENS_VARIABLE = "CLAWMEM_CONFORMANCE_TOKENS"
_PAUSE_BETWEEN_KNOCKS = 0.25


@dataclass
class Session:
    """What the user asked for and, once `open` has ended, what was left behind."""

    settings: Settings
    selection: Selection
    seed: int
    settings_file: Path | None = None
    baseline: dict[str, Known] = field(default_factory=dict)
    wait: float = 0
    keep: bool = False
    fail_fast: bool = False
    cast_size: int = len(CAST)  # How many accounts to register, if no tokens are at hand.
    # Of accounts beyond the cast, which only `load` uses. The identities file keeps them.
    spare_tokens: list[str] = field(default_factory=list, init=False)
    cleanup: Cleanup | None = field(default=None, init=False)
    requests: Requests | None = field(default=None, init=False)
    capabilities: dict[str, bool] = field(default_factory=dict, init=False)
    operations: dict[str, bool] = field(default_factory=dict, init=False)

    @classmethod
    def configured(
        cls,
        selection: Selection,
        *,
        file: Path | None,
        target: str | None,
        tokens: tuple[str, ...],
        seed: int | None,
    ) -> "Session":
        """The command line outranks the environment, which outranks the settings file."""
        settings = load_settings(file)
        target = settings.target if target is None else target
        if target is not None:
            # An empty one is an unset shell variable, and must not mean our own server.
            settings.aimed_at(target)
            tokens = tokens or tuple(os.environ.get(TOKENS_VARIABLE, "").replace(",", " ").split())
        settings = replace(settings, target=target, tokens=tokens or settings.tokens)
        return cls(settings, selection, secrets.randbelow(10**6) if seed is None else seed, file)

    @property
    def rerun(self) -> str:
        words = ["clawmem-conformance", "run"]
        if self.settings.target:
            words += ["--target", self.settings.target]
        if self.settings_file:
            words += ["--config", str(self.settings_file)]
        if self.selection.depth != "standard":
            words += ["--depth", self.selection.depth]
        if self.selection.profile != "clawmem":
            words += ["--profile", self.selection.profile]
        words += [word for name in self.selection.clients for word in ("--client", name)]
        return join([*words, "--seed", str(self.seed)])

    @contextmanager
    def open(self) -> Iterator[Run]:
        with ExitStack() as stack:
            url, human_token = self.settings.target, self.settings.human_token
            if not url:
                server = self._start_server(stack)
                url, human_token = server.url, server.human().token
            folder = stack.enter_context(TemporaryDirectory(prefix="clawmem-run-"))
            connection = Connection(self.settings.aimed_at(url), Ledger(folder))
            self._await(stack.enter_context(closing(connection)))
            anonymous = Http(connection, Transcript())
            run = self._provision(anonymous, folder, human_token)
            self._save_identities(run)
            try:
                yield run
            finally:
                self._finish(run, anonymous)

    def _await(self, connection: Connection) -> None:
        deadline = time.monotonic() + self.wait
        while reason := connection.why_unreachable():
            if time.monotonic() >= deadline:
                waited = f" within {self.wait:g} s" if self.wait else ""
                raise CannotJudge(f"cannot reach {connection.target.api_url}{waited}: {reason}")
            time.sleep(_PAUSE_BETWEEN_KNOCKS)

    def _start_server(self, stack: ExitStack) -> Server:
        given = self.settings
        if given.tokens or given.human_token or given.identities_file or given.api_url:
            raise CannotJudge("tokens, identities_file and api_url need a target: pass --target")
        try:
            return stack.enter_context(Server())
        except RuntimeError as error:
            raise CannotJudge(str(error)) from error

    def _provision(self, anonymous: Http, folder: str, human_token: str | None) -> Run:
        settings, target, ledger = self.settings, anonymous.connection.target, Ledger(folder)
        prefix = f"cmc{secrets.token_hex(3)}"
        tokens, orgs = settings.tokens, settings.orgs
        file = settings.identities_file
        saved = provisioning.load_identities(Path(file), target.api_url) if file else None
        if saved and tokens in ((), saved.tokens):
            tokens, orgs = saved.tokens, saved.orgs | orgs
        elif saved:
            raise CannotJudge(
                f"{file} holds other tokens than those supplied; use one or the other"
            )
        human = None
        if human_token:
            human = provisioning.identify(anonymous, "human_token", human_token)
        if tokens:
            accounts = provisioning.identify_cast(anonymous, ledger, tokens)
        else:
            accounts = provisioning.register_cast(anonymous, ledger, prefix, self.cast_size)
        self.spare_tokens = list(tokens[len(accounts) :])
        return Run(
            target=target,
            selection=self.selection,
            seed=self.seed,
            prefix=prefix,
            folder=folder,
            accounts=accounts,
            human=human,
            orgs=orgs,
            declared=settings.capabilities,
            baseline=self.baseline,
            keep=self.keep,
            fail_fast=self.fail_fast,
            rerun=self.rerun,
            orgs_supplied=bool(settings.orgs),
        )

    def _save_identities(self, run: Run) -> None:
        if self.settings.identities_file:
            created = created_orgs(Ledger(run.folder))
            identities = provisioning.Identities(
                provisioning.FORMAT,
                run.target.api_url,
                tokens=self.settings.tokens
                or (*(a.token for a in run.accounts), *self.spare_tokens),
                orgs=run.orgs | {org.key: org.login for org in reversed(created)},
            )
            provisioning.save_identities(Path(self.settings.identities_file), identities)

    def _finish(self, run: Run, anonymous: Http) -> None:
        ledger = Ledger(run.folder)
        self.capabilities = {
            name: present
            for name in CAPABILITIES
            for present in ledger.entries(f"capability-{name}", bool)
        }
        self.operations = reach(run)
        if self.settings.target:  # Our own server's data goes with it.
            self.cleanup = sweep(run, anonymous, keep_orgs=bool(self.settings.identities_file))
        quotas = anonymous.connection.quotas
        quotas.logins |= {it.token: it.login for it in (*run.accounts, run.human) if it}
        note_requests(ledger, quotas)
        self.requests = Requests.of(requests_sent(ledger))
        self._save_identities(run)
