"""Teams, their members and their grants. Queries return only the teams that the viewer may see."""

from collections.abc import Iterable

from reference_server.domain.accounts import Account
from reference_server.domain.orgs import Team, TeamRole
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level, Repo
from reference_server.domain.times import now
from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.orgs.orgs import PUBLIC_REPOS
from reference_server.storage.repos.grants import READABLE
from reference_server.storage.repos.repos import Repos
from reference_server.storage.sql import Queries, Row, account, as_json

_READABLE_REPOS = f"team_repos x JOIN repos r ON r.id = x.repo_id WHERE {READABLE}"
_TEAM = f"""t.id, t.slug, t.name, t.description, t.privacy, t.created_at, t.updated_at,
    (SELECT count(*) FROM team_members WHERE team_id = t.id) AS members_count,
    (SELECT count(*) FROM {_READABLE_REPOS} AND x.team_id = t.id) AS repos_count,
    {PUBLIC_REPOS} AS org_public_repos, {account("org", "a.id")}"""
_JOINED = "t.id IN (SELECT team_id FROM team_members WHERE user_id = :viewer)"
# Members see their organization's teams, but a secret one only if they are in it or are owners.
_VISIBLE = f"""teams t JOIN accounts a ON a.id = t.org_id
    JOIN members m ON m.org_id = t.org_id AND m.user_id = :viewer
    WHERE (t.privacy = 'closed' OR m.role = 'admin' OR {_JOINED})"""


class Teams(Queries):
    table = "teams"

    def get(self, org: Account, slug: str, viewer: Account) -> Team | None:
        sql = f"SELECT {_TEAM} FROM {_VISIBLE} AND t.org_id = :org AND t.slug = :slug"
        return self.one(Team, sql, {"org": org.id, "slug": slug, "viewer": viewer.id})

    def of_org(self, org: Account, viewer: Account, window: Window) -> Paged[Team]:
        return self._where("t.org_id = :key", org.id, viewer, window)

    def joined_by(self, viewer: Account, window: Window) -> Paged[Team]:
        return self._where(_JOINED, None, viewer, window)

    def by_ids(self, ids: Iterable[int], viewer: Account, window: Window) -> Paged[Team]:
        wanted = "t.id IN (SELECT value FROM json_each(:key))"
        return self._where(wanted, as_json(ids), viewer, window)

    def holder_of(self, org: Account, slug: str) -> int | None:
        return self.look_up("id", "teams", org_id=org.id, slug=slug)

    def add(self, org: Account, **fields: object) -> int:
        times = dict.fromkeys(("created_at", "updated_at"), now())
        return self.insert("teams", org_id=org.id, **fields, **times)

    def role(self, team: Team, user: Account) -> TeamRole | None:
        return self.look_up("role", "team_members", team_id=team.id, user_id=user.id)

    def set_role(self, team_id: int, user: Account, role: TeamRole | None) -> None:
        if role:
            self.execute("REPLACE INTO team_members VALUES (?, ?, ?)", (team_id, user.id, role))
        else:
            self.delete_where("team_members", team_id=team_id, user_id=user.id)

    def members(self, team: Team, role: TeamRole | None, window: Window) -> Paged[Account]:
        source = """team_members m JOIN accounts a ON a.id = m.user_id
            WHERE m.team_id = :team AND m.role = coalesce(:role, m.role)"""
        return Accounts(self).listed(source, {"team": team.id, "role": role}, window)

    def levels(self, repo: Repo) -> dict[int, Level]:
        """The grant of each team that has one, by team id."""
        sql = 'SELECT team_id, level AS "level [level]" FROM team_repos WHERE repo_id = ?'
        return self.pairs(sql, (repo.id,))

    def set_level(self, team: Team, repo: Repo, level: Level) -> None:
        if level:
            self.execute("REPLACE INTO team_repos VALUES (?, ?, ?)", (team.id, repo.id, level))
        else:
            self.delete_where("team_repos", team_id=team.id, repo_id=repo.id)

    def repos(self, team: Team, viewer: Account, window: Window) -> Paged[tuple[Repo, Level]]:
        """The team's grants, on those repositories that the viewer can read."""
        source = f"{_READABLE_REPOS} AND x.team_id = :team"
        params = {"team": team.id, "viewer": viewer.id}
        page = self.page(Row, "r.id, x.level", source, "r.name", params, window)
        repos = Repos(self).by_ids((row["id"] for row in page.items), viewer)
        return page.map(lambda row: (repos[row["id"]], Level(row["level"])))

    def _where(self, condition: str, key: object, viewer: Account, window: Window) -> Paged[Team]:
        params = {"key": key, "viewer": viewer.id}
        return self.page(
            Team, _TEAM, f"{_VISIBLE} AND {condition}", "a.login, t.slug", params, window
        )
