"""Reading many things at once, by id or by parent. What the caller may not read is left out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, Protocol, TypeVar

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.issues.issues import Comment, Issue, Label, Milestone
from reference_server.domain.paging import Cut, Sliced
from reference_server.domain.pulls import Review
from reference_server.domain.repos import Repo
from reference_server.services.context import Context
from reference_server.services.nodes.git_nodes import ProposedChange
from reference_server.storage.listings import Listing
from reference_server.storage.transaction import Transaction


class _OfRepo(Protocol):
    @property
    def repo_id(self) -> int: ...


T = TypeVar("T")
Part = TypeVar("Part", bound=_OfRepo)
Loader = Callable[[Transaction, Context, Sequence[int]], Mapping[int, T]]


class InRepo(Struct, Generic[T], frozen=True):
    repo: Repo
    item: T


class OnPull(Struct, frozen=True):
    issue: Issue
    review: Review


def load(ctx: Context, loader: Loader[T], ids: Sequence[int]) -> Mapping[int, T]:
    with ctx.store.reading() as tx:
        return loader(tx, ctx, ids)


def pages(
    ctx: Context, listing: Listing, loader: Loader[T], parents: Sequence[int], cut: Cut
) -> dict[int, Sliced[T]]:
    """The same part of each parent's list."""
    with ctx.store.reading() as tx:
        parts = tx.listings.cut(listing, parents, cut)
        items = loader(tx, ctx, list({key for part in parts.values() for _, key in part.entries}))
    return {
        parent: Sliced([(at, items[key]) for at, key in part.entries if key in items], part.more)
        for parent, part in parts.items()
    }


def counts(ctx: Context, listing: Listing, parents: Sequence[int]) -> dict[int, int]:
    with ctx.store.reading() as tx:
        return tx.listings.count(listing, parents)


def accounts(tx: Transaction, _: Context, ids: Sequence[int]) -> dict[int, Account]:
    return tx.accounts.by_ids(ids)


def repos(tx: Transaction, ctx: Context, ids: Sequence[int]) -> dict[int, Repo]:
    return {key: repo for key, repo in tx.repos.by_ids(ids, ctx.actor).items() if repo.level}


def issues(tx: Transaction, ctx: Context, ids: Sequence[int]) -> dict[int, Issue | ProposedChange]:
    """Pull requests too, which share their ids and numbers with issues."""
    found = {issue.id: issue for issue in tx.issues.by_ids(ids, ctx.actor) if issue.repo.level}
    halves = [issue for issue in found.values() if issue.is_pull]
    pulls = tx.pulls.of_issues(halves) if halves else []
    return {**found, **{pull.issue.id: ProposedChange(ctx, pull) for pull in pulls}}


def reviews(tx: Transaction, ctx: Context, ids: Sequence[int]) -> dict[int, OnPull]:
    found = tx.reviews.by_ids(ids, ctx.actor)
    pulls = {it.id: it for it in tx.issues.by_ids(list({key for key, _ in found}), ctx.actor)}
    return {it.id: OnPull(pulls[key], it) for key, it in found if pulls[key].repo.level}


def labels(tx: Transaction, ctx: Context, ids: Sequence[int]) -> dict[int, InRepo[Label]]:
    return _placed(tx, ctx, tx.labels.by_ids(ids))


def milestones(tx: Transaction, ctx: Context, ids: Sequence[int]) -> dict[int, InRepo[Milestone]]:
    return _placed(tx, ctx, tx.milestones.by_ids(ids))


def comments(tx: Transaction, ctx: Context, ids: Sequence[int]) -> dict[int, InRepo[Comment]]:
    return _placed(tx, ctx, tx.comments.by_ids(ids))


def _placed(tx: Transaction, ctx: Context, parts: Mapping[int, Part]) -> dict[int, InRepo[Part]]:
    homes = repos(tx, ctx, [part.repo_id for part in parts.values()])
    return {
        key: InRepo(homes[part.repo_id], part)
        for key, part in parts.items()
        if part.repo_id in homes
    }
