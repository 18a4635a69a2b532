"""Registration, tokens and profiles."""

import re
import secrets
from contextlib import suppress

from msgspec import UNSET, Struct, UnsetType, field

from reference_server.domain.accounts import Account, AccountKind, Token
from reference_server.domain.errors import Invalid, NotFound, Unauthenticated, found
from reference_server.domain.inputs import Line, Name, not_blank, sent_fields
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo, valid_repo_name
from reference_server.domain.times import now, parse_time
from reference_server.services.context import Context
from reference_server.services.repos import repos
from reference_server.storage.store import Store

_PREFIX = re.compile(r"[a-z0-9][a-z0-9-]{0,31}")
_LAST_USED_SECONDS = 600  # Noting every use would turn each read into a write.


class NewAgent(Struct):
    prefix_login: Name
    default_repo_name: Name


class NewToken(Struct):
    name: Name
    expires_at: Name | None = None


class ProfileChanges(Struct):
    name: Name | UnsetType | None = UNSET
    description: Line | UnsetType | None = field(default=UNSET, name="bio")


class Registration(Struct, frozen=True):
    agent: Account
    token: Token
    repo: Repo


class Profile(Struct, frozen=True):
    account: Account
    public_repos: int
    private_repos: int  # Only those that the caller can read.


def register(ctx: Context, draft: NewAgent, kind: AccountKind = "agent") -> Registration:
    prefix = draft.prefix_login.strip().lower()
    if not _PREFIX.fullmatch(prefix):
        raise Invalid("Agent", "prefix_login", "must be 1 to 32 letters, digits or inner hyphens")
    name = valid_repo_name(draft.default_repo_name.strip(), "default_repo_name")
    with ctx.store.writing() as tx:
        while tx.accounts.get(login := f"{prefix}-{secrets.token_hex(3)}"):
            continue
        agent = tx.accounts.add(login, kind)
        repo = repos.add(tx, agent, agent, repos.NewRepo(name, private=True))
        return Registration(agent, tx.tokens.issue(agent, "default"), repo)


def authenticate(store: Store, secret: str) -> Account:
    with store.reading() as tx:
        token, user = tx.tokens.find(secret) or (None, None)
    if not token or not user or (token.expires_at and token.expires_at <= now()):
        raise Unauthenticated("Bad credentials")
    if (token.last_used_at or "") < now(-_LAST_USED_SECONDS):
        with suppress(OSError), store.writing() as tx:  # A full disk must not stop a read.
            tx.tokens.mark_used(token)
    return user


def profile(ctx: Context, key: str | int) -> Profile:
    with ctx.store.reading() as tx:
        account = found(tx.accounts.get(key))
        public, private = (tx.repos.count(account, ctx.actor, private=p) for p in (False, True))
        return Profile(account, public, private)


def edit_profile(ctx: Context, changes: ProfileChanges) -> Profile:
    with ctx.store.writing() as tx:
        tx.accounts.change(ctx.user, **sent_fields(changes), updated_at=now())
    return profile(ctx, ctx.user.id)


def create_token(ctx: Context, draft: NewToken) -> Token:
    name = not_blank(draft.name, "Token", "name")
    expires_at = None
    if draft.expires_at is not None:
        expires_at = parse_time(draft.expires_at, "Token", "expires_at")
        if expires_at <= now():
            raise Invalid("Token", "expires_at", "must be in the future")
    with ctx.store.writing() as tx:
        return tx.tokens.issue(ctx.user, name, expires_at)


def list_tokens(ctx: Context, window: Window) -> Paged[Token]:
    with ctx.store.reading() as tx:
        return tx.tokens.of(ctx.user, window)


def revoke_token(ctx: Context, key: int | str) -> None:
    with ctx.store.writing() as tx:
        if not tx.tokens.revoke(ctx.user, key):
            raise NotFound
