"""Organizations and their members."""

from functools import partial

from reference_server.domain.accounts import Account
from reference_server.domain.orgs import Membership, MembershipState, OrgProfile, OrgRole
from reference_server.domain.paging import Paged, Window
from reference_server.domain.times import now
from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.sql import Queries, account

PUBLIC_REPOS = "(SELECT count(*) FROM repos WHERE owner_id = a.id AND NOT private)"
_PROFILE = f"""{account("account", "a.id")}, {PUBLIC_REPOS} AS public_repos,
    a.default_level AS "default_level [level]"
"""


class Orgs(Queries):
    def get(self, key: str | int) -> Account | None:
        org = Accounts(self).get(key)
        return org if org and org.is_org else None

    def profile(self, org: Account, viewer: Account | None) -> OrgProfile:
        [row] = self.rows(f"SELECT {_PROFILE} FROM accounts a WHERE id = ?", (org.id,))
        if not self.role(org, viewer):
            row["default_level"] = None
        return OrgProfile(**row)

    def joined_by(self, user: Account, window: Window) -> Paged[OrgProfile]:
        source = "members m JOIN accounts a ON a.id = m.org_id WHERE m.user_id = :user"
        return self.page(OrgProfile, _PROFILE, source, "a.login", {"user": user.id}, window)

    def owned_by(self, user: Account) -> list[Account]:
        sql = f"SELECT {account('org', 'org_id')} FROM members WHERE user_id = ? AND role = 'admin'"
        return self.column(sql, (user.id,))

    def role(self, org: Account, user: Account | None) -> OrgRole | None:
        return self.look_up("role", "members", org_id=org.id, user_id=user and user.id)

    def set_role(self, org: Account, user: Account, role: OrgRole) -> None:
        self.execute("REPLACE INTO members VALUES (?, ?, ?)", (org.id, user.id, role))

    def remove(self, org: Account, user: Account) -> None:
        """End a membership, and with it every place in the organization's teams."""
        self.delete_where("members", org_id=org.id, user_id=user.id)
        self.execute(
            "DELETE FROM team_members"
            " WHERE team_id IN (SELECT id FROM teams WHERE org_id = ?) AND user_id = ?",
            (org.id, user.id),
        )

    def members(self, org: Account, role: OrgRole | None, window: Window) -> Paged[Account]:
        source = """members m JOIN accounts a ON a.id = m.user_id
            WHERE m.org_id = :org AND m.role = coalesce(:role, m.role)"""
        return Accounts(self).listed(source, {"org": org.id, "role": role}, window)

    def outside_collaborators(self, org: Account, window: Window) -> Paged[Account]:
        source = """accounts a WHERE a.id IN (
            SELECT c.user_id FROM repos r JOIN collaborators c ON c.repo_id = r.id
            WHERE r.owner_id = :org EXCEPT SELECT user_id FROM members WHERE org_id = :org)"""
        return Accounts(self).listed(source, {"org": org.id}, window)

    def revoke_direct_grants(self, org: Account, user: Account) -> None:
        """Withdraw the user's grants on the organization's repositories, and offers of them."""
        for table, column in (("collaborators", "user_id"), ("repo_invitations", "invitee_id")):
            self.execute(
                f"DELETE FROM {table}"
                f" WHERE repo_id IN (SELECT id FROM repos WHERE owner_id = ?) AND {column} = ?",
                (org.id, user.id),
            )

    def memberships(
        self, user: Account, state: MembershipState | None, window: Window
    ) -> Paged[Membership]:
        source = """(
            SELECT org_id, role, 'active' AS state FROM members WHERE user_id = :user
            UNION ALL SELECT org_id, role, 'pending' FROM org_invitations
            WHERE invitee_id = :user AND expires_at > :now
        ) m JOIN accounts a ON a.id = m.org_id WHERE m.state = coalesce(:state, m.state)"""
        params = {"user": user.id, "state": state, "now": now()}
        columns = f"m.role, m.state, {account('org', 'a.id')}"
        return self.page(partial(Membership, user=user), columns, source, "a.login", params, window)
