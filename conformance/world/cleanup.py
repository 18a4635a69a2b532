"""Removes what a run created, and nothing else: every name must carry the run's prefix."""

import re
from contextlib import suppress
from dataclasses import replace

from conformance.client.doc import Doc
from conformance.client.http import Http
from conformance.client.reply import Reply
from conformance.client.transcript import Transcript
from conformance.errors import TargetDown, Unjudged, Violation
from conformance.report.model import Cleanup
from conformance.settings import ORG_ROLES
from conformance.world.ledger import Ledger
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

    def notice(self, http: Http, method: str, path: str, reply: Reply) -> None:
        if method == "POST" and _CREATION.fullmatch(path):
            with suppress(Violation):
                self._created.append((http, _path_of(reply.doc(), path)))
        elif path == self._run.target.graphql_url and b'"createRepository"' in reply.content:
            with suppress(Violation):  # gh asks for these fields, and so do the checks.
                made = reply.doc().doc("data.createRepository.repository")
                full_name = f"{made.text('owner.login')}/{made.text('name')}"
                self._created.append((http, f"/repos/{full_name}"))

    def tidy(self) -> None:
        """Done after each check, so that the shared accounts' lists stay short."""
        while self._created and not self._run.keep:
            http, path = self._created.pop()
            if not _is_ours(path, self._run.prefix):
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


def created_orgs(ledger: Ledger) -> dict[str, str]:
    return {role: login for role in ORG_ROLES for login in ledger.entries(f"org-{role}", str)}


def sweep(run: Run, anonymous: Http, *, keep_orgs: bool) -> Cleanup:
    """Find by listing whatever the checks left, interrupted ones included."""
    ledger = Ledger(run.folder)
    registered = ledger.entries(REGISTERED, Account)
    orgs = created_orgs(ledger)
    removed = set(ledger.entries("removed", str))
    left = set(ledger.entries("refused", str))
    problems: list[str] = []
    adopted = ledger.entries(ADOPTED, Account)[-1:]
    known = dict.fromkeys((*run.accounts, run.human, *registered, *adopted))
    everyone = [account for account in known if account and account.token]
    for account in [] if run.keep else everyone:
        http = anonymous.signed(account.login, account.token)
        owned_orgs = [*run.orgs.values(), *orgs.values()] if account == run.accounts[0] else []
        try:
            for path in _listed(http, account, owned_orgs, problems):
                if _is_ours(path, run.prefix):
                    (removed if http.delete(path).ok else left).add(path)
            _revoke_tokens(http, run.prefix)
            for agent in adopted if account == run.human else []:
                if _is_ours(path := f"/agent-bindings/{agent.login}", run.prefix):
                    http.extension("DELETE", path)
            for role, login in list(orgs.items()) if owned_orgs and not keep_orgs else []:
                if _is_ours(path := f"/orgs/{login}", run.prefix) and http.delete(path).ok:
                    del orgs[role]
        except (Violation, Unjudged) as error:
            problems.append(f"as {account.login}: {error}")
            if isinstance(error, TargetDown):
                break
    return Cleanup(
        prefix=run.prefix,
        kept=run.keep,
        removed=len(removed),
        left=sorted(left - removed),
        accounts=[account.login for account in registered],
        orgs=list(orgs.values()),
        problems=problems,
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
