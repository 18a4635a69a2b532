"""Repositories. Each is loaded for a viewer, and carries that viewer's level."""

from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from reference_server.domain.accounts import Account
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Affiliation, Level, Repo, RepoFilter, RepoRef
from reference_server.domain.times import now
from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.removals import Removals
from reference_server.storage.repos.grants import (
    GRANTED,
    READABLE,
    READABLE_IDS,
    Grants,
    grants,
    viewer_id,
)
from reference_server.storage.sql import HasId, Queries, account, as_json, direction, those

_REPO = f"""r.id, r.name, r.description, r.homepage, r.private AS "private [bool]",
    r.has_issues AS "has_issues [bool]", r.has_wiki AS "has_wiki [bool]",
    r.default_branch, r.open_issues, r.closed_issues, r.created_at, r.updated_at, r.pushed_at,
    {GRANTED} AS "granted [level]", {account("owner", "a.id")}"""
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
_AFFILIATED = f"""r.id IN (SELECT repo_id FROM {grants(user=":viewer")}
    WHERE source IN (SELECT value FROM json_each(:sources)))"""
_HAS_WORDS = """NOT EXISTS (SELECT 1 FROM json_each(:words) WHERE NOT instr(casefold(
    iif(:in_names, r.name, '') || ' ' || iif(:in_descriptions, coalesce(r.description, ''), '')
), value))"""
_NOBODY = "deleted:"  # No login can start so.
_GRANT_SOURCES = {
    "owner": ["owner"],
    "collaborator": ["direct"],
    "organization_member": ["team", "organization"],
}


def sources_of(affiliations: Iterable[Affiliation]) -> str:
    return as_json(source for each in affiliations for source in _GRANT_SOURCES[each])


class Repos(Queries):
    table = "repos"

    def get(self, ref: RepoRef, viewer: Account | None) -> Repo | None:
        """The repository, whether or not the viewer may see it: services use `authorize`."""
        if isinstance(ref, int):
            return self.one(Repo, _BY_ID, {"id": ref, "viewer": viewer_id(viewer)})
        params = {"owner": ref.owner, "name": ref.name, "viewer": viewer_id(viewer)}
        return self.one(Repo, _BY_NAME, params) or self.one(Repo, _BY_FORMER_NAME, params)

    def by_ids(self, ids: Iterable[int | None], viewer: Account | None) -> dict[int, Repo]:
        rows = self.rows(
            _SELECT + "r.id IN (SELECT value FROM json_each(:ids))",
            {"ids": as_json(set(ids)), "viewer": viewer_id(viewer)},
        )
        return {row["id"]: Repo(**row) for row in rows}

    def readable(self, viewer: Account | None, wanted: RepoFilter, window: Window) -> Paged[Repo]:
        narrowed = wanted.owner is not None or wanted.ids is not None or wanted.affiliations
        conditions = {
            READABLE if narrowed else f"r.id IN ({READABLE_IDS})": True,
            "a.login = :owner": wanted.owner is not None,
            "r.id IN (SELECT value FROM json_each(:ids))": wanted.ids is not None,
            "r.private = :private": wanted.private is not None,
            _AFFILIATED: wanted.affiliations,
            _HAS_WORDS: wanted.words,
        }
        params = asdict(wanted) | {
            "viewer": viewer_id(viewer),
            "ids": as_json(wanted.ids or ()),
            "sources": sources_of(wanted.affiliations),
            "words": as_json(word.casefold() for word in wanted.words),
        }
        order = _ORDERS[wanted.sort].format(direction(wanted.descending))
        return self.page(Repo, _REPO, f"{_TABLES} WHERE {those(conditions)}", order, params, window)

    def count(self, owner: Account, viewer: Account | None, *, private: bool) -> int:
        """How many of the owner's public or private repositories the viewer can read."""
        sql = f"""SELECT count(*) FROM repos r
            WHERE r.owner_id = :owner AND r.private = :private AND {READABLE}"""
        params = {"owner": owner.id, "private": private, "viewer": viewer_id(viewer)}
        return int(self.value(sql, params))

    def holder_of(self, owner: Account, name: str) -> int | None:
        """The id of the repository that now has this name."""
        return self.look_up("id", "repos", owner_id=owner.id, name=name)

    def add(self, owner: Account, name: str, **settings: object) -> int:
        self._claim(owner, name)
        at = now()
        times = {"created_at": at, "updated_at": at, "pushed_at": at}
        return self.insert("repos", owner_id=owner.id, name=name, **settings, **times)

    def change(self, repo: HasId, /, **settings: object) -> None:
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
            self.delete_where("team_repos", repo_id=repo.id)
            # Offers made on the last owner's behalf lapse, and an owner needs no grant.
            self.delete_where("repo_invitations", repo_id=repo.id)
            Grants(self).set_direct(repo, owner, Level.NONE)

    def disown(self, repo: Repo) -> None:
        """Hide it from everyone and free its name, by giving it to an account that nobody has."""
        nobody = Accounts(self).add(f"{_NOBODY}{repo.id}", "organization")
        self.update("repos", repo.id, owner_id=nobody.id, private=True)
        for table in ("collaborators", "team_repos", "repo_invitations", "former_names"):
            self.delete_where(table, repo_id=repo.id)

    def disowned(self) -> list[int]:
        return self.column(f"SELECT r.id FROM {_TABLES} WHERE a.login LIKE '{_NOBODY}%'")

    def purge(self, repo_id: int) -> Iterator[None]:
        """Remove a disowned repository a row at a time, and then the account that held it."""
        yield from Removals(self).repo(repo_id)
        self.delete_where("accounts", login=f"{_NOBODY}{repo_id}")

    def deleted_among(self, ids: Iterable[int]) -> list[int]:
        """Those of the ids that this database gave out and no longer has."""
        return self.column(
            "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM repos)"
            " AND value <= (SELECT seq FROM sqlite_sequence WHERE name = 'repos')",
            (as_json(ids),),
        )

    def _claim(self, owner: Account, name: str) -> None:
        self.delete_where("former_names", owner_id=owner.id, name=name)
