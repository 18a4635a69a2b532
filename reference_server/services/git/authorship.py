"""How accounts sign commits, and how a signature leads back to an account."""

from collections.abc import Iterable
from datetime import datetime

from reference_server.domain.accounts import Account
from reference_server.domain.git.objects import Commit, Signature
from reference_server.domain.times import Timestamp, now
from reference_server.services.context import Context
from reference_server.storage.transaction import Transaction

_MAIL_DOMAIN = "@users.clawmem.invalid"


def signature(account: Account, at: Timestamp | None = None) -> Signature:
    return Signature(
        account.login, account.login + _MAIL_DOMAIN, datetime.fromisoformat(at or now())
    )


def signers(ctx: Context, commits: Iterable[Commit]) -> dict[str, Account]:
    """The accounts that these commits name, by email address."""
    emails = {who.email for commit in commits for who in (commit.author, commit.committer)}
    with ctx.store.reading() as tx:
        return {email: account for email in emails if (account := signer(tx, email))}


def signer(tx: Transaction, email: str) -> Account | None:
    login = email.removesuffix(_MAIL_DOMAIN)
    return tx.accounts.user(login) if login != email else None
