"""Invitations to organizations. They grant nothing."""

from typing import Any

from reference_server.domain.accounts import Account
from reference_server.domain.orgs import OrgInvitation, OrgRole, TeamRole
from reference_server.domain.paging import Paged, Window
from reference_server.domain.times import Timestamp, now
from reference_server.storage.sql import Queries, account, all_equal

_INVITATION = f"""id, role, created_at, expires_at, {account("org", "v.org_id")},
    {account("invitee", "v.invitee_id")}, {account("inviter", "v.inviter_id")},
    (SELECT json_group_array(json_array(team_id, role)) FROM invited_teams
        WHERE invitation_id = v.id) AS "teams [json]" """


def _invitation(teams: list[tuple[int, TeamRole]], **row: Any) -> OrgInvitation:
    return OrgInvitation(teams=dict(teams), **row)


class OrgInvitations(Queries):
    table = "org_invitations"

    def where(self, window: Window, **columns: int) -> Paged[OrgInvitation]:
        """The unexpired ones with the given `id`, `org_id` or `invitee_id`."""
        source = f"org_invitations v WHERE {all_equal(columns)} AND expires_at > :now"
        return self.page(_invitation, _INVITATION, source, "id", {**columns, "now": now()}, window)

    def get(self, **columns: int) -> OrgInvitation | None:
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
        self.delete_where("invited_teams", invitation_id=key)
        for team_id, team_role in teams.items():
            self.insert("invited_teams", invitation_id=key, team_id=team_id, role=team_role)

    def drop_team(self, invitation: OrgInvitation, team_id: int) -> None:
        self.delete_where("invited_teams", invitation_id=invitation.id, team_id=team_id)
