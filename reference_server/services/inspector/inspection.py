"""Views of a repository that only the inspector offers."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

from reference_server.domain.accounts import Account
from reference_server.domain.errors import found
from reference_server.domain.inspection import Grant, Holder, Link
from reference_server.domain.issues.filters import IssueFilter
from reference_server.domain.issues.issues import Issue, Revision
from reference_server.domain.orgs import Team
from reference_server.domain.paging import EVERYTHING, Paged, Window
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.services.context import Context
from reference_server.storage.issues.lists import Scope
from reference_server.storage.transaction import Transaction


def label_counts(ctx: Context, ref: RepoRef, wanted: IssueFilter) -> dict[str, int]:
    with ctx.reading(ref) as (tx, repo):
        return tx.inspection.label_counts(Scope(ctx.actor, repo), wanted)


def links(ctx: Context, ref: RepoRef, number: int | None, window: Window) -> Paged[Link]:
    """The `#N` links of one issue or, with no number, of the whole repository."""
    with ctx.reading(ref) as (tx, repo):
        issue_id = found(tx.issues.id_of(repo, number)) if number else None
        return tx.inspection.links(Scope(ctx.actor, repo), issue_id, window)


def comment_positions(ctx: Context, ref: RepoRef, number: int, most: int) -> dict[int, int]:
    with ctx.reading(ref) as (tx, repo):
        return tx.events.comment_positions(found(tx.issues.id_of(repo, number)), ctx.actor, most)


def revisions(
    ctx: Context, ref: RepoRef, number: int, window: Window
) -> tuple[Issue, Paged[tuple[Revision | None, Revision]]]:
    """Each change after the state that it replaced. A new comment replaces none.

    The issue's own come first, then each comment's in turn, and within each the newest first.
    """
    with ctx.reading(ref) as (tx, repo):
        issue = found(tx.issues.get(repo, number))
        # First only the ids, since all the texts may not fit in memory.
        histories: dict[int, list[int]] = defaultdict(list)
        for revision in tx.revisions.of_issue(issue):
            histories[revision.comment.id if revision.comment else 0].append(revision.id)
        changes = [
            change
            for comment, ids in histories.items()
            for change in reversed(list(pairwise(ids if comment else [0, *ids])))
        ]
        page = window.of(changes)
        wanted = set(chain(*page.items))
        shown = {it.id: it for it in tx.revisions.of_issue(issue) if it.id in wanted}
        return issue, page.map(lambda change: (shown.get(change[0]), shown[change[1]]))


def access(ctx: Context, ref: RepoRef, window: Window) -> tuple[Repo, Paged[Holder]]:
    """Who has access and why. As in the API, it takes write access to ask about others."""
    with ctx.reading(ref) as (tx, repo):
        viewer = ctx.actor
        if viewer is None or not repo.granted:
            return repo, Paged([], 0)
        users, total = [viewer], 1
        if repo.level >= Level.WRITE:
            page = tx.grants.holders(repo, window)
            users, total = [it.user for it in page.items], page.total
        levels = tx.teams.levels(repo)
        teams = {
            team: levels[team.id] for team in tx.teams.by_ids(levels, viewer, EVERYTHING).items
        }
        return repo, Paged([_holder(tx, viewer, repo, teams, user) for user in users], total)


def _holder(
    tx: Transaction, viewer: Account, repo: Repo, teams: dict[Team, Level], user: Account
) -> Holder:
    grants = list(_visible_grants(tx, viewer, repo, teams, user))
    level = tx.grants.level(repo, user)
    if all(grant.level < level for grant in grants):
        grants.append(Grant(level, "hidden"))
    return Holder(user, sorted(grants, key=lambda grant: -grant.level))


def _visible_grants(
    tx: Transaction, viewer: Account, repo: Repo, teams: dict[Team, Level], user: Account
) -> Iterator[Grant]:
    """Secret teams stay secret, and an outsider learns nothing of the organization's roles."""
    for source, level in tx.inspection.grants_of(repo, user.id):
        if source in ("owner", "direct"):
            yield Grant(level, "owner" if source == "owner" else "direct")
        elif source == "organization" and tx.orgs.role(repo.owner, viewer):
            is_owner = tx.orgs.role(repo.owner, user) == "admin"
            yield Grant(level, "org_owner" if is_owner else "org_default")
    for team, level in teams.items():
        if tx.teams.role(team, user):
            yield Grant(level, "team", team)
