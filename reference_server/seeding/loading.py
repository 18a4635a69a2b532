"""Loading a seed: all of it or none, and only what the data does not have yet."""

import hmac
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from reference_server.domain.accounts import Account, valid_login
from reference_server.domain.errors import CannotStart
from reference_server.domain.orgs import team_slug
from reference_server.domain.repos import Level, Repo, RepoName, parse_grant
from reference_server.seeding import file
from reference_server.seeding.contents import Contents, acting
from reference_server.seeding.file import Mistake, at
from reference_server.services.context import Context
from reference_server.services.orgs import orgs, teams
from reference_server.services.repos import repos
from reference_server.storage.control.batch import all_or_nothing
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction

OWN_REPO = "memory"
_KEY_FILE = "seed.key"


class Identity(NamedTuple):
    """A seeded account whose token works, and the first repository that it can write to."""

    login: str
    kind: str
    token: str
    repo: str


class Loaded(NamedTuple):
    identities: list[Identity]
    left_alone: list[str]  # The seed's repositories that were there already.


def load(store: Store, seed: file.Seed, source: object = "the seed") -> Loaded:
    try:
        with all_or_nothing(store) as batch, batch.writing() as tx:
            return _Loading(batch, tx, seed).run()
    except Mistake as mistake:
        raise CannotStart(f"{source}: {mistake}; nothing was loaded") from mistake
    finally:
        store.close()  # Workers may yet be forked.


def starter(store: Store) -> list[Identity]:
    """One account with nothing stored, so that a plain start has a token to print."""
    try:
        return load(store, file.Seed(account=[file.Account(login="developer")])).identities
    except CannotStart:  # An organization has taken the login.
        return []


class _Loading:
    """A membership or grant is made only if one side of it is new, so none comes back unasked."""

    def __init__(self, store: Store, tx: Transaction, seed: file.Seed) -> None:
        self._store, self._tx, self._seed = store, tx, seed
        self._key = _key_of(store.folder)
        self._new: set[int] = set()  # Accounts and organizations.
        self._org_owners = {org.login.lower(): org.owner for org in seed.org}

    def run(self) -> Loaded:
        seed, left_alone = self._seed, []
        _distinct("login", [it.login for it in seed.account] + [it.login for it in seed.org])
        _distinct("repo", [it.name for it in seed.repo])
        for position, account in enumerate(seed.account, 1):
            with at(f"account {position}"):
                self._account(account)
        for position, org in enumerate(seed.org, 1):
            with at(f"org {position}"):
                self._org(org)
        for position, repo in enumerate(seed.repo, 1):
            with at(f"repo {position}"):
                if not self._repo(repo):
                    left_alone.append(repo.name)
        for account in seed.account:
            user = self._user(account.login)
            if user.id in self._new and not self._tx.repos.holder_of(user, OWN_REPO):
                repos.add(self._tx, user, user, repos.NewRepo(OWN_REPO, private=True))
        return Loaded(list(filter(None, map(self._identity, seed.account))), left_alone)

    def _account(self, entry: file.Account) -> None:
        tx = self._tx
        if existing := tx.accounts.get(valid_login(entry.login, "Account")):
            if existing.kind != entry.kind:
                raise Mistake(f"the data has {entry.login} already, of kind {existing.kind}")
            return
        if tx.tokens.find(token := self._token(entry)):
            raise Mistake("token belongs to another account")
        user = tx.accounts.add(entry.login, entry.kind, name=entry.name)
        tx.tokens.issue(user, "seed", secret=token)
        self._new.add(user.id)

    def _org(self, entry: file.Org) -> None:
        tx, owner = self._tx, acting(self._store, entry.owner)
        org = tx.orgs.get(entry.login)
        if org is None:
            orgs.create(owner, orgs.NewOrg(entry.login, entry.name, None, entry.default_permission))
            org = orgs.authorize_org(tx, owner.user, entry.login, "owner")
            self._new.add(org.id)
        for login in (*entry.members, *(it for logins in entry.teams.values() for it in logins)):
            user = self._user(login)
            if self._new & {org.id, user.id} and not tx.orgs.role(org, user):
                orgs.authorize_org(tx, owner.user, entry.login, "owner")
                tx.orgs.set_role(org, user, "member")
        for name, logins in entry.teams.items():
            with at(f"teams: {name!r}"):
                self._team(owner, org, name, [self._user(login) for login in logins])

    def _team(self, owner: Context, org: Account, name: str, members: list[Account]) -> None:
        joining = [user for user in members if self._new & {org.id, user.id}]
        if joining or org.id in self._new:
            team = self._tx.teams.holder_of(org, team_slug(name))
            team = team or teams.create(owner, org.login, teams.NewTeam(name)).id
            for user in joining:
                self._tx.teams.set_role(team, user, "member")

    def _repo(self, entry: file.Repo) -> bool:
        """Whether the repository is new."""
        login, slash, name = entry.name.partition("/")
        if not slash:
            raise Mistake(f"name must be OWNER/NAME, not {entry.name!r}")
        org_owner = self._org_owners.get(login.lower())
        admin = acting(self._store, org_owner or login)
        repo = self._tx.repos.get(RepoName(login, name), admin.actor)
        is_new = repo is None
        if repo is None:
            draft = repos.NewRepo(name, entry.description, private=not entry.public)
            repo = repos.create(admin, draft, login if org_owner else None)
        for username, grant in entry.collaborators.items():
            user = self._user(username)
            if (is_new or user.id in self._new) and user.id != repo.owner.id:
                self._tx.grants.set_direct(repo, user, parse_grant(grant, "Repository"))
        if is_new:
            self._share_with_teams(admin, repo, entry)
            clients = {account.login.lower(): account.client for account in self._seed.account}
            Contents(self._store, repo, clients).fill(entry)
        return is_new

    def _share_with_teams(self, admin: Context, repo: Repo, entry: file.Repo) -> None:
        for name, grant in entry.teams.items():
            if not self._tx.teams.holder_of(repo.owner, slug := team_slug(name)):
                raise Mistake(f"{repo.owner.login} has no team {name!r}")
            teams.set_grant(admin, repo.owner.login, slug, repo.id, parse_grant(grant, "Team"))

    def _identity(self, entry: file.Account) -> Identity | None:
        tx, user, token = self._tx, self._user(entry.login), self._token(entry)
        holder = tx.tokens.find(token)
        if not holder or holder[1].id != user.id:
            return None  # It was revoked, or the account is not one that a seed made.
        own = f"{user.login}/{OWN_REPO}"
        listed = (tx.repos.get(RepoName(*it.name.split("/", 1)), user) for it in self._seed.repo)
        writable = (
            it.full_name for it in listed if it and tx.grants.level(it, user) >= Level.WRITE
        )
        return Identity(user.login, user.kind, token, next(writable, own))

    def _user(self, login: str) -> Account:
        return acting(self._store, login).user

    def _token(self, entry: file.Account) -> str:
        return entry.token or hmac.digest(self._key, entry.login.lower().encode(), "sha1").hex()


def _key_of(folder: Path) -> bytes:
    """Tokens are derived from it, so that each start can print the same ones."""
    path = folder / _KEY_FILE
    path.touch(mode=0o600)
    if not path.stat().st_size:
        path.write_bytes(secrets.token_bytes(32))
    return path.read_bytes()


def _distinct(what: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name.lower() in seen:
            raise Mistake(f"the {what} {name!r} is declared twice")
        seen.add(name.lower())
