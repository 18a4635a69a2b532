"""Repositories. Each is loaded for a viewer, and carries that viewer's level."""

from collections.abc import Iterable
from typing import Any

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos.levels import Level
from reference_server.domain.repos.repos import Repo, RepoFilter, RepoRef
from reference_server.domain.times import now
from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.repos.grants import (
    GRANTED,
    READABLE,
    READABLE_IDS,
    Grants,
    grants,
    viewer_id,
)
from reference_server.storage.sql import Queries, account, as_json, direction

_REPO = f"""r.id, r.name, r.description, r.homepage, r.private AS "private [bool]",
    r.has_issues AS "has_issues [bool]", r.has_wiki AS "has_wiki [bool]",
    r.default_branch, r.open_issues, r.closed_issues, r.created_at, r.updated_at, r.pushed_at,
    {GRANTED} AS "granted [level]", {account("owner")}"""
_TABLES = "repos r JOIN accounts a ON a.id = r.owner_id"
_SELECT = f"SELECT {_REPO} FROM {_TABLES} WHERE "
_BY_ID = _SELECT + "r.id = :id"
_BY_NAME = _SELECT + "a.login = :owner AND r.name = :name"
_BY_FORMER_NAME = f"""{_SELECT} r.id = (
    SELECT f.repo_id FROM former_names f JOIN accounts o ON o.id = f.owner_id
    WHERE o.login = :owner AND f.name = :name)"""
_ORDERS = {
    "full_name": "a.login {0}, r.name {0}",
    "created": "r.id {0}",
    "updated": "r.updated_at {0}, r.id {0}",
    "pushed": "r.pushed_at {0}, r.id {0}",
}
_NOBODY = "deleted:"  # No login can start so.
GRANT_SOURCES = {
    "owner": ["owner"],
    "collaborator": ["direct"],
    "organization_member": ["team", "organization"],
}


class Repos(Queries):
    def get(self, ref: RepoRef, viewer: Account | None) -> Repo | None:
        """The repository, whether or not the viewer may see it: services use `authorize`."""
        if isinstance(ref, int):
            row = self.row(_BY_ID, {"id": ref, "viewer": viewer_id(viewer)})
        else:
            params = {"owner": ref.owner, "name": ref.name, "viewer": viewer_id(viewer)}
            row = self.row(_BY_NAME, params) or self.row(_BY_FORMER_NAME, params)
        return Repo(**row) if row else None

    def by_ids(self, ids: Iterable[int | None], viewer: Account | None) -> dict[int, Repo]:
        rows = self.rows(
            _SELECT + "r.id IN (SELECT value FROM json_each(:ids))",
            {"ids": as_json(set(ids)), "viewer": viewer_id(viewer)},
        )
        return {row["id"]: Repo(**row) for row in rows}

    def readable(self, viewer: Account | None, wanted: RepoFilter, window: Window) -> Paged[Repo]:
        params: dict[str, Any] = {"viewer": viewer_id(viewer)}
        narrowed = wanted.owner is not None or wanted.ids is not None or wanted.affiliations
        where = [READABLE if narrowed else f"r.id IN ({READABLE_IDS})"]
        if wanted.owner is not None:
            where.append("a.login = :owner")
            params["owner"] = wanted.owner
        if wanted.ids is not None:
            where.append("r.id IN (SELECT value FROM json_each(:ids))")
            params["ids"] = as_json(wanted.ids)
        if wanted.private is not None:
            where.append("r.private = :private")
            params["private"] = wanted.private
        if wanted.affiliations:
            where.append(
                f"r.id IN (SELECT repo_id FROM {grants(user=':viewer')}"
                " WHERE source IN (SELECT value FROM json_each(:sources)))"
            )
            params["sources"] = as_json(s for a in wanted.affiliations for s in GRANT_SOURCES[a])
        if wanted.words:
            name = "r.name" if wanted.in_names else "''"
            description = "coalesce(r.description, '')" if wanted.in_descriptions else "''"
            text = f"{name} || ' ' || {description}"
            where.append(
                "NOT EXISTS (SELECT 1 FROM json_each(:words)"
                f" WHERE NOT instr(casefold({text}), value))"
            )
            params["words"] = as_json(word.casefold() for word in wanted.words)
        order = _ORDERS[wanted.sort].format(direction(wanted.descending))
        rows = self.page(_REPO, f"{_TABLES} WHERE {' AND '.join(where)}", order, params, window)
        return rows.map(lambda row: Repo(**row))

    def count(self, owner: Account, viewer: Account | None, *, private: bool) -> int:
        """How many of the owner's public or private repositories the viewer can read."""
        sql = f"""SELECT count(*) FROM repos r
            WHERE r.owner_id = :owner AND r.private = :private AND {READABLE}"""
        params = {"owner": owner.id, "private": private, "viewer": viewer_id(viewer)}
        return int(self.value(sql, params))

    def holder_of(self, owner: Account, name: str) -> int | None:
        """The id of the repository that now has this name."""
        sql = "SELECT id FROM repos WHERE owner_id = ? AND name = ?"
        key: int | None = self.value(sql, (owner.id, name))
        return key

    def add(self, owner: Account, name: str, **settings: object) -> int:
        self._claim(owner, name)
        at = now()
        times = {"created_at": at, "updated_at": at, "pushed_at": at}
        return self.insert("repos", owner_id=owner.id, name=name, **settings, **times)

    def change(self, repo: Repo, **settings: object) -> None:
        self.update("repos", repo.id, **settings, updated_at=now())

    def mark_pushed(self, repo: Repo) -> None:
        self.update("repos", repo.id, pushed_at=now())

    def move(self, repo: Repo, owner: Account, name: str) -> None:
        """Rename or transfer. The old name leads here until another repository takes it."""
        self.execute(
            "REPLACE INTO former_names VALUES (?, ?, ?)", (repo.owner.id, repo.name, repo.id)
        )
        self._claim(owner, name)
        self.change(repo, owner_id=owner.id, name=name)
        if owner.id != repo.owner.id:
            self.execute("DELETE FROM team_repos WHERE repo_id = ?", (repo.id,))
            # Offers made on the last owner's behalf lapse, and an owner needs no grant.
            self.execute("DELETE FROM repo_invitations WHERE repo_id = ?", (repo.id,))
            Grants(self).set_direct(repo, owner, Level.NONE)

    def disown(self, repo: Repo) -> None:
        """Hide it from everyone and free its name, by giving it to an account that nobody has."""
        nobody = Accounts(self).add(f"{_NOBODY}{repo.id}", "organization")
        self.update("repos", repo.id, owner_id=nobody.id, private=True)
        for table in ("collaborators", "team_repos", "repo_invitations", "former_names"):
            self.execute(f"DELETE FROM {table} WHERE repo_id = ?", (repo.id,))

    def disowned(self) -> list[int]:
        return self.column(f"SELECT r.id FROM {_TABLES} WHERE a.login LIKE '{_NOBODY}%'")

    def bulk(self, repo_id: int) -> list[tuple[str, list[int]]]:
        """The ids of its rows in each table that may hold very many."""
        return [
            (table, self.column(f"SELECT id FROM {table} WHERE repo_id = ?", (repo_id,)))
            for table in ("revisions", "comments", "issues", "wiki_revisions", "wiki_pages")
        ]

    def delete_disowned(self, repo_id: int) -> None:
        self.delete_row("repos", repo_id)
        self.execute("DELETE FROM accounts WHERE login = ?", (f"{_NOBODY}{repo_id}",))

    def delete_row(self, table: str, key: int) -> None:
        self.execute(f"DELETE FROM {table} WHERE id = ?", (key,))

    def deleted_among(self, ids: Iterable[int]) -> list[int]:
        """Those of the ids that this database gave out and no longer has."""
        return self.column(
            "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM repos)"
            " AND value <= (SELECT seq FROM sqlite_sequence WHERE name = 'repos')",
            (as_json(ids),),
        )

    def _claim(self, owner: Account, name: str) -> None:
        self.execute("DELETE FROM former_names WHERE owner_id = ? AND name = ?", (owner.id, name))
