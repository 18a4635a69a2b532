"""Invitations to repositories and to organizations. Neither grants anything."""

import msgspec

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.orgs import OrgInvitation, OrgRole, TeamRole
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos.levels import Level
from reference_server.domain.repos.repos import Repo, RepoInvitation
from reference_server.domain.times import Timestamp, now
from reference_server.storage.sql import Queries

_ONE = Window(0, 2)


def _matching(columns: dict[str, int]) -> str:
    return " AND ".join(f"{column} = :{column}" for column in columns)


class RepoInvitations(Queries):
    def where(self, viewer: Account, window: Window, **columns: int) -> Paged[RepoInvitation]:
        """Those with the given `id`, `repo_id` or `invitee_id`."""
        fields = "id, repo_id, invitee_id, inviter_id, level, created_at"
        source = f"repo_invitations WHERE {_matching(columns)}"
        rows = self.page(fields, source, "id", columns, window)
        repos = self.tx.repos.by_ids((row[1] for row in rows.items), viewer)
        people = self.tx.accounts.by_ids(key for row in rows.items for key in row[2:4])
        invitations = [
            RepoInvitation(key, repos[repo], people[invitee], people[inviter], Level(level), at)
            for key, repo, invitee, inviter, level, at in rows.items
        ]
        return Paged(invitations, rows.total)

    def one(self, viewer: Account, **columns: int) -> RepoInvitation | None:
        return next(iter(self.where(viewer, _ONE, **columns).items), None)

    def put(self, repo: Repo, invitee: Account, inviter: Account, level: Level) -> None:
        """Invite, or change the level of the invitation already made."""
        self.execute(
            """INSERT INTO repo_invitations (repo_id, invitee_id, inviter_id, level, created_at)
            VALUES (?, ?, ?, ?, ?) ON CONFLICT (repo_id, invitee_id)
            DO UPDATE SET level = excluded.level, inviter_id = excluded.inviter_id""",
            (repo.id, invitee.id, inviter.id, level, now()),
        )

    def delete(self, repo: Repo, invitee: Account) -> None:
        sql = "DELETE FROM repo_invitations WHERE repo_id = ? AND invitee_id = ?"
        self.execute(sql, (repo.id, invitee.id))


class OrgInvitations(Queries):
    def where(self, window: Window, **columns: int) -> Paged[OrgInvitation]:
        """The unexpired ones with the given `id`, `org_id` or `invitee_id`."""
        fields = """id, org_id, invitee_id, inviter_id, role, created_at, expires_at,
            (SELECT json_group_object(CAST(team_id AS TEXT), role) FROM invited_teams
                WHERE invitation_id = v.id)"""
        source = f"org_invitations v WHERE {_matching(columns)} AND expires_at > :now"
        rows = self.page(fields, source, "id", {**columns, "now": now()}, window)
        people = self.tx.accounts.by_ids(key for row in rows.items for key in row[1:4])
        invitations = [
            OrgInvitation(
                key,
                people[org],
                people[invitee],
                people[inviter],
                role,
                created_at,
                expires_at,
                msgspec.json.decode(teams, type=dict[int, TeamRole]),
            )
            for key, org, invitee, inviter, role, created_at, expires_at, teams in rows.items
        ]
        return Paged(invitations, rows.total)

    def one(self, **columns: int) -> OrgInvitation | None:
        return next(iter(self.where(_ONE, **columns).items), None)

    def put(
        self,
        org: Account,
        invitee: Account,
        inviter: Account,
        role: OrgRole,
        teams: dict[int, TeamRole],
        expires_at: Timestamp,
    ) -> None:
        """Invite, or replace the terms of the invitation already made."""
        [key] = self.column(
            """INSERT INTO org_invitations
                (org_id, invitee_id, inviter_id, role, created_at, expires_at)
            VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (org_id, invitee_id) DO UPDATE
            SET role = excluded.role, inviter_id = excluded.inviter_id,
                expires_at = excluded.expires_at
            RETURNING id""",
            (org.id, invitee.id, inviter.id, role, now(), expires_at),
        )
        self.execute("DELETE FROM invited_teams WHERE invitation_id = ?", (key,))
        for team_id, team_role in teams.items():
            self.insert("invited_teams", invitation_id=key, team_id=team_id, role=team_role)

    def drop_team(self, invitation: OrgInvitation, team_id: int) -> None:
        sql = "DELETE FROM invited_teams WHERE invitation_id = ? AND team_id = ?"
        self.execute(sql, (invitation.id, team_id))

    def delete(self, invitation: OrgInvitation) -> None:
        self.execute("DELETE FROM org_invitations WHERE id = ?", (invitation.id,))
