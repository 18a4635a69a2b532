"""Finds the run's accounts: from supplied tokens, from an earlier run, or by registering."""

from pathlib import Path

import msgspec

from conformance.client.http import Http
from conformance.client.reply import Reply
from conformance.errors import CannotJudge, Unjudged, Violation
from conformance.settings import checked_token, save_privately
from conformance.world.ledger import Ledger
from conformance.world.run import CAST, MAX_ACCOUNTS, Account

FORMAT = 1
REGISTERED = "registered"


class Identities(msgspec.Struct, frozen=True):
    """The file that lets a later run reuse accounts and organizations."""

    format: int
    api_url: str
    tokens: tuple[str, ...]
    orgs: dict[str, str]


def register(anonymous: Http, ledger: Ledger, prefix_login: str, default_repo_name: str) -> Reply:
    """Every registration passes through here, so that no run exceeds MAX_ACCOUNTS."""
    with ledger.lock("registration"):
        standing = sum(ledger.entries("supplied", int))
        if standing + len(ledger.entries(REGISTERED, Account)) >= MAX_ACCOUNTS:
            raise Unjudged(f"the run has used its {MAX_ACCOUNTS} accounts")
        body = {"prefix_login": prefix_login, "default_repo_name": default_repo_name}
        reply = anonymous.extension("POST", "/agents", json=body)
        if reply.ok:
            try:
                ledger.add(REGISTERED, account_in(reply))
            except Violation:
                ledger.add(REGISTERED, Account(prefix_login, ""))  # It may exist all the same.
        return reply


def account_in(registration: Reply) -> Account:
    doc = registration.doc()
    try:
        return Account(doc.text("login"), checked_token("the token", doc.text("token")))
    except CannotJudge:
        raise registration.violation("a token that fits in a header") from None


def register_cast(
    anonymous: Http, ledger: Ledger, prefix: str, size: int = len(CAST)
) -> tuple[Account, ...]:
    try:
        accounts = tuple(
            account_in(register(anonymous, ledger, f"{prefix}-{part}", f"{prefix}-memory"))
            for part in CAST[:size]
        )
    except (Violation, Unjudged) as error:
        raise CannotJudge(
            f"no identities: POST /agents did not register one ({error}); "
            f"check the URL, or supply {len(CAST)} tokens with --token"
        ) from error
    return distinct(accounts)


def identify_cast(anonymous: Http, ledger: Ledger, tokens: tuple[str, ...]) -> tuple[Account, ...]:
    accounts = tuple(
        identify(anonymous, f"token {position}", token)
        for position, token in enumerate(tokens[: len(CAST)], start=1)
    )
    ledger.add("supplied", len(accounts))
    return distinct(accounts)


def distinct(accounts: tuple[Account, ...]) -> tuple[Account, ...]:
    logins = [account.login for account in accounts]
    for login in logins:
        if logins.count(login) > 1:
            raise CannotJudge(f"two tokens belong to {login!r}; each needs an account of its own")
    return accounts


def identify(anonymous: Http, name: str, token: str) -> Account:
    token = checked_token(name, token)
    try:
        user = anonymous.signed(name, token).get("/user").doc()
        return Account(user.text("login"), token, user.get("site_admin") is True)
    except (Violation, Unjudged) as error:
        raise CannotJudge(f"{name} is not accepted by GET /user: {error}") from error


def refuse_site_admins(accounts: tuple[Account, ...]) -> None:
    for position, account in enumerate(accounts, start=1):
        if account.site_admin:
            raise CannotJudge(
                f"token {position} is a site admin's, which passes every permission check; "
                "supply an ordinary account's instead"
            )


def load_identities(path: Path, api_url: str) -> Identities | None:
    if not path.exists():
        return None
    try:
        saved = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Identities)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise CannotJudge(f"cannot read the identities in {path}: {error}") from error
    if saved.format != FORMAT:
        raise CannotJudge(f"{path} has format {saved.format}; this release reads {FORMAT}")
    if saved.api_url.rstrip("/") != api_url:
        raise CannotJudge(f"{path} holds tokens for {saved.api_url}, which is not this target")
    return saved


def save_identities(path: Path, identities: Identities) -> None:
    save_privately(path, msgspec.json.format(msgspec.json.encode(identities)))
