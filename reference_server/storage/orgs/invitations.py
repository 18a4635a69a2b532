"""Invitations to organizations. They grant nothing."""

import msgspec

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.orgs import OrgInvitation, OrgRole, TeamRole
from reference_server.domain.paging import Paged, Window
from reference_server.domain.times import Timestamp, now
from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.sql import Queries, all_equal


class OrgInvitations(Queries):
    def where(self, window: Window, **columns: int) -> Paged[OrgInvitation]:
        """The unexpired ones with the given `id`, `org_id` or `invitee_id`."""
        fields = """id, org_id, invitee_id, inviter_id, role, created_at, expires_at,
            (SELECT json_group_object(CAST(team_id AS TEXT), role) FROM invited_teams
                WHERE invitation_id = v.id) AS teams"""
        source = f"org_invitations v WHERE {all_equal(columns)} AND expires_at > :now"
        page = self.page(fields, source, "id", {**columns, "now": now()}, window)
        people = Accounts(self).by_ids(
            row[column] for row in page.items for column in ("org_id", "invitee_id", "inviter_id")
        )
        return page.map(
            lambda row: OrgInvitation(
                org=people[row.pop("org_id")],
                invitee=people[row.pop("invitee_id")],
                inviter=people[row.pop("inviter_id")],
                teams=msgspec.json.decode(row.pop("teams"), type=dict[int, TeamRole]),
                **row,
            )
        )

    def one(self, **columns: int) -> OrgInvitation | None:
        return next(iter(self.where(Window(0, 2), **columns).items), None)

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
