"""Who may reach which repository. Every answer derives from the one definition in `grants`."""

from typing import Literal

from reference_server.domain.accounts import Account
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Collaborator, Level, Repo
from reference_server.storage.sql import Queries, account

_ADMIN = Level.ADMIN.value
# Each source of a grant: its name, its repository, its user, its level and its tables.
_SOURCES = (
    ("owner", "gr.id", "gr.owner_id", f"{_ADMIN}", "repos gr"),
    ("direct", "gc.repo_id", "gc.user_id", "gc.level", "collaborators gc"),
    (
        "team",
        "gt.repo_id",
        "gu.user_id",
        "gt.level",
        "team_repos gt JOIN team_members gu USING (team_id)",
    ),
    (
        "organization",
        "gr.id",
        "gm.user_id",
        f"iif(gm.role = 'admin', {_ADMIN}, go.default_level)",
        "repos gr JOIN members gm ON gm.org_id = gr.owner_id JOIN accounts go ON go.id = gm.org_id",
    ),
)


def grants(*, repo: str | None = None, user: str | None = None) -> str:
    """A subquery of `(source, repo_id, user_id, level)`, narrowed by SQL expressions.

    It is not a view, because SQLite would not push a correlated condition into each branch.
    """
    branches = (
        f"SELECT '{name}' AS source, {its_repo} AS repo_id, {its_user} AS user_id, {level} AS level"
        f" FROM {tables} WHERE {level} > 0"
        + (f" AND {its_repo} = {repo}" if repo else "")
        + (f" AND {its_user} = {user}" if user else "")
        for name, its_repo, its_user, level, tables in _SOURCES
    )
    return f"({' UNION ALL '.join(branches)})"


# These speak of `repos r` and the parameter `:viewer`, which is NULL for an anonymous caller.
GRANTED = (
    f"iif(r.owner_id = :viewer, {_ADMIN},"
    f" (SELECT coalesce(max(level), 0) FROM {grants(repo='r.id', user=':viewer')}))"
)
READABLE = f"(NOT r.private OR {GRANTED} > 0)"
GRANTED_IDS = f"SELECT repo_id FROM {grants(user=':viewer')}"
READABLE_IDS = f"SELECT id FROM repos WHERE NOT private UNION {GRANTED_IDS}"


def viewer_id(viewer: Account | None) -> int | None:
    return viewer.id if viewer else None


def association(author: str) -> str:
    """SQL for GitHub's `author_association` in `repos r`. The public never learns of membership."""
    return f"""CASE WHEN {author} = r.owner_id THEN 'OWNER'
        WHEN r.private AND EXISTS (
            SELECT 1 FROM members WHERE org_id = r.owner_id AND user_id = {author}) THEN 'MEMBER'
        WHEN EXISTS (SELECT 1 FROM {grants(repo="r.id", user=author)}) THEN 'COLLABORATOR'
        ELSE 'NONE' END"""


_IS_MEMBER = "EXISTS (SELECT 1 FROM members WHERE org_id = :owner AND user_id = a.id)"
_COLLABORATOR = f"""g.level AS "level [level]", {_IS_MEMBER} AS "is_member [bool]",
    {account("user", "a.id")}"""
_AFFILIATIONS = {
    "all": "1",
    "direct": "g.direct",
    "outside": f"a.id != :owner AND NOT {_IS_MEMBER}",
}


class Grants(Queries):
    def level(self, repo: Repo, user: Account) -> Level:
        """The user's strongest grant. That a repository is public is not a grant."""
        sql = f"SELECT {GRANTED} FROM repos r WHERE r.id = :repo"
        return Level(self.value(sql, {"repo": repo.id, "viewer": user.id}))

    def holders(
        self,
        repo: Repo,
        window: Window,
        affiliation: Literal["all", "direct", "outside"] = "all",
        at_least: Level = Level.READ,
    ) -> Paged[Collaborator]:
        source = f"""(
            SELECT user_id, max(level) AS level, max(source IN ('owner', 'direct')) AS direct
            FROM {grants(repo=":repo")} GROUP BY user_id
        ) g JOIN accounts a ON a.id = g.user_id
        WHERE a.kind != 'organization' AND g.level >= :level AND {_AFFILIATIONS[affiliation]}"""
        params = {"repo": repo.id, "owner": repo.owner.id, "level": at_least}
        return self.page(
            Collaborator, _COLLABORATOR, source, "a.id != :owner, a.login", params, window
        )

    def is_direct(self, repo: Repo, user: Account) -> bool:
        return bool(self.look_up("level", "collaborators", repo_id=repo.id, user_id=user.id))

    def set_direct(self, repo: Repo, user: Account, level: Level) -> None:
        if level:
            self.execute("REPLACE INTO collaborators VALUES (?, ?, ?)", (repo.id, user.id, level))
        else:
            self.delete_where("collaborators", repo_id=repo.id, user_id=user.id)
