"""Creating, finding, changing and deleting repositories."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Forbidden, Invalid, found
from reference_server.domain.inputs import Line, Name, given, sent_fields
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import (
    DEFAULT_BRANCH,
    Level,
    Repo,
    RepoFilter,
    RepoRef,
    valid_repo_name,
)
from reference_server.services.access import authorize
from reference_server.services.context import Context
from reference_server.services.git import code
from reference_server.services.issues import assignments
from reference_server.services.pacing import remove_in_turns
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction

Visibility = Literal["public", "private"]


class NewRepo(Struct):
    name: Name
    description: Line | None = None
    homepage: Line | None = None
    private: bool = False
    visibility: Visibility | None = None
    has_issues: bool = True
    has_wiki: bool = True
    auto_init: bool = False


class RepoChanges(Struct):
    name: Name | UnsetType = UNSET
    description: Line | UnsetType | None = UNSET
    homepage: Line | UnsetType | None = UNSET
    private: bool | UnsetType = UNSET
    visibility: Visibility | None = None
    has_issues: bool | UnsetType = UNSET
    has_wiki: bool | UnsetType = UNSET
    default_branch: Name | UnsetType = UNSET


class Transfer(Struct):
    new_owner: Name
    new_name: Name | None = None
    new_repo_name: Name | None = None  # The OpenClaw plugin's word for `new_name`.


def find(ctx: Context, wanted: RepoFilter, window: Window) -> Paged[Repo]:
    with ctx.store.reading() as tx:
        if wanted.owner is not None:
            found(tx.accounts.get(wanted.owner))
        return tx.repos.readable(ctx.actor, wanted, window)


def create(ctx: Context, draft: NewRepo, org: str | None = None) -> Repo:
    """Create a repository for the caller, or in an organization that the caller owns."""
    with ctx.store.writing() as tx:
        owner = ctx.user if org is None else found(tx.orgs.get(org))
        _require_owner(tx, ctx.user, owner)
        repo = add(tx, ctx.user, owner, draft)
    if draft.auto_init:
        code.add_readme(ctx, repo)
    return repo


def add(tx: Transaction, creator: Account, owner: Account, draft: NewRepo) -> Repo:
    key = tx.repos.add(
        owner,
        _free_name(tx, owner, draft.name),
        description=draft.description,
        homepage=draft.homepage,
        private=draft.private or draft.visibility == "private",
        has_issues=draft.has_issues,
        has_wiki=draft.has_wiki,
        default_branch=DEFAULT_BRANCH,
    )
    return authorize(tx, creator, key, Level.ADMIN)


def edit(ctx: Context, ref: RepoRef, changes: RepoChanges) -> Repo:
    with ctx.writing(ref, Level.ADMIN) as (tx, repo):
        if (name := given(changes.name, repo.name)) != repo.name:
            tx.repos.move(repo, repo.owner, _free_name(tx, repo.owner, name, repo))
        fields = sent_fields(changes)
        if visibility := fields.pop("visibility"):
            # When the two settings disagree, the one that exposes nothing wins.
            fields["private"] = visibility == "private" or changes.private is True
        code.check_default_branch(ctx, repo, given(changes.default_branch, repo.default_branch))
        tx.repos.change(repo, **fields)
        return authorize(tx, ctx.actor, repo.id, Level.ADMIN)


def transfer(ctx: Context, ref: RepoRef, to: Transfer) -> Repo:
    """Hand a repository over at once. Direct grants stay; the former owner keeps nothing."""
    with ctx.writing(ref, Level.ADMIN) as (tx, repo):
        owner = tx.accounts.get(to.new_owner)
        if owner is None:
            raise Invalid("Repository", "new_owner", "is not a user or an organization")
        if owner.is_org:
            _require_owner(tx, ctx.user, owner)
        name = to.new_name or to.new_repo_name or repo.name
        tx.repos.move(repo, owner, _free_name(tx, owner, name, repo))
        moved = found(tx.repos.get(repo.id, ctx.actor))
    assignments.drop_lapsed(ctx, owner)
    return moved


def delete(ctx: Context, ref: RepoRef) -> None:
    with ctx.writing(ref, Level.ADMIN) as (tx, repo):
        tx.repos.disown(repo)
    purge(ctx.store, repo.id)


def purge(store: Store, repo_id: int) -> None:
    """Remove a disowned repository, a little at a time. After a crash, the next start goes on."""
    remove_in_turns(store, lambda tx: tx.repos.purge(repo_id))
    store.git.erase(repo_id)


def _require_owner(tx: Transaction, user: Account, owner: Account) -> None:
    if owner.id != user.id and tx.orgs.role(owner, user) != "admin":
        raise Forbidden(f"Must be an owner of {owner.login} to add a repository to it")


def _free_name(tx: Transaction, owner: Account, name: str, mover: Repo | None = None) -> str:
    if tx.repos.holder_of(owner, valid_repo_name(name)) not in (None, mover and mover.id):
        raise Invalid("Repository", "name", "already exists on this account", "custom")
    return name
