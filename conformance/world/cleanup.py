"""Removes what a run created, and nothing else: every name must carry the run's prefix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from conformance.client.doc import Doc
from conformance.client.http import Http
from conformance.client.redaction import one_line, visible
from conformance.client.reply import Reply
from conformance.client.transcript import Transcript
from conformance.errors import TargetDown, Unjudged, Violation
from conformance.report.model import Cleanup
from conformance.world.ledger import Ledger
from conformance.world.organizations import StandingOrg, created_orgs
from conformance.world.provisioning import REGISTERED
from conformance.world.run import Account, Run

ADOPTED = "adopted"  # The agent that is bound to the human, once for each token it has had.
_CREATION = re.compile(r"/user/repos|/orgs/[^/]+/(?:repos|teams)")
_PLAIN_PATH = re.compile(r"(/(?!\.\.?(/|$))[\w.-]+)+", re.ASCII)


class Janitor:
    """Watches one check's requests, and afterwards removes its repositories and teams."""

    def __init__(self, run: Run, ledger: Ledger) -> None:
        self._run = run
        self._ledger = ledger
        self._created: list[tuple[Http, str]] = []
        self._deleted: set[str] = set()

    def notice(self, http: Http, method: str, path: str, reply: Reply) -> None:
        if method == "POST" and _CREATION.fullmatch(path):
            with suppress(Violation):
                self._created.append((http, made_at := _path_of(reply.doc(), path)))
                self._deleted.discard(made_at)
        elif method == "DELETE":
            self._deleted.add(path)
        elif path == self._run.target.graphql_url and b'"createRepository"' in reply.content:
            with suppress(Violation):  # gh asks for these fields, and so do the checks.
                made = reply.doc().doc("data.createRepository.repository")
                full_name = f"{made.text('owner.login')}/{made.text('name')}"
                self._created.append((http, f"/repos/{full_name}"))

    @contextmanager
    def sparing(self) -> Iterator[None]:
        """What is made inside, if all of it is, stays until the sweep at the end of the run."""
        earlier = len(self._created)
        yield
        del self._created[earlier:]

    def tidy(self) -> None:
        """Done after each check, so that the shared accounts' lists stay short."""
        while self._created and not self._run.keep:
            http, path = self._created.pop()
            if path in self._deleted or not _is_ours(path, self._run.prefix):
                continue
            try:
                status = replace(http, transcript=Transcript()).delete(path).status
            except (Violation, Unjudged):
                status = 0
            if 200 <= status < 300:
                self._ledger.add("removed", path)
            # These may mean that the check deleted or moved it. If not, the sweep meets it again.
            elif status not in (301, 307, 403, 404):
                self._ledger.add("refused", path)


def sweep(run: Run, anonymous: Http, *, keep_orgs: bool) -> Cleanup:
    """Find by listing whatever the checks left, interrupted ones included."""
    ledger = Ledger(run.folder)
    registered = ledger.entries(REGISTERED, Account)
    created = created_orgs(ledger)
    standing = [*(StandingOrg(*it) for it in run.orgs.items()), *created]
    orgs = [org.login for org in created]
    removed = set(ledger.entries("removed", str))
    left = set(ledger.entries("refused", str))
    problems: list[str] = []
    adopted = ledger.entries(ADOPTED, Account)[-1:]
    known = dict.fromkeys((*run.accounts, run.human, *registered, *adopted))
    everyone = [account for account in known if account and account.token]
    for account in [] if run.keep else everyone:
        http = anonymous.signed(account.login, account.token)
        http.connection.quotas.logins[account.token] = account.login
        owned_orgs = [it.login for it in standing if account in run.accounts[it.troupe :][:1]]
        try:
            for path in _listed(http, account, owned_orgs, problems):
                if _is_ours(path, run.prefix):
                    (removed if http.delete(path).ok else left).add(path)
            _revoke_tokens(http, run.prefix)
            for agent in adopted if account == run.human else []:
                if _is_ours(path := f"/agent-bindings/{agent.login}", run.prefix):
                    http.extension("DELETE", path)
            for login in [] if keep_orgs else [it for it in owned_orgs if it in orgs]:
                if _is_ours(path := f"/orgs/{login}", run.prefix) and http.delete(path).ok:
                    orgs.remove(login)
        except (Violation, Unjudged) as error:
            problems.append(f"as {account.login}: {error}")
            if isinstance(error, TargetDown):
                break
    return Cleanup(
        prefix=run.prefix,
        kept=run.keep,
        removed=len(removed),
        left=sorted(map(one_line, left - removed)),
        accounts=[one_line(account.login) for account in registered],
        orgs=list(map(one_line, orgs)),
        problems=list(map(visible, problems)),
    )


def _listed(http: Http, account: Account, orgs: list[str], problems: list[str]) -> list[str]:
    if http.get("/user").status == 401:  # A check of token resets has revoked this one.
        return []
    paths: list[str] = []
    owned = {"/user/repos": f"/repos/{account.login}/"}  # That list holds shared ones too.
    for listing in (*owned, *(f"/orgs/{org}/{it}" for org in orgs for it in ("repos", "teams"))):
        try:
            found = [_path_of(doc, listing) for doc in http.get_all(listing)]
            paths += [path for path in found if path.startswith(owned.get(listing, "/"))]
        except Violation as error:  # The other lists may work.
            problems.append(f"as {account.login}, listing {listing}: {error}")
    return paths


def _revoke_tokens(http: Http, prefix: str) -> None:
    reply = http.extension("GET", "/user/tokens")
    for token in reply.docs() if reply.ok else []:
        if str(token.get("name")).startswith(prefix):
            http.extension("DELETE", "/user/tokens", json={"id": token["id"]})


def _path_of(doc: Doc, listing: str) -> str:
    if listing.endswith("/teams"):
        return f"{listing}/{doc.text('slug')}"
    return f"/repos/{doc.text('full_name')}"


def _is_ours(path: str, prefix: str) -> bool:
    """The path comes from the backend, so it must also be unable to mean anything else."""
    return bool(_PLAIN_PATH.fullmatch(path)) and path.rpartition("/")[2].lower().startswith(prefix)
