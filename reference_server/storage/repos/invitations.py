"""Invitations to repositories. They grant nothing."""

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos.levels import Level
from reference_server.domain.repos.repos import Repo, RepoInvitation
from reference_server.domain.times import now
from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.repos.repos import Repos
from reference_server.storage.sql import Queries, all_equal


class RepoInvitations(Queries):
    def where(self, viewer: Account, window: Window, **columns: int) -> Paged[RepoInvitation]:
        """Those with the given `id`, `repo_id` or `invitee_id`."""
        fields = 'id, repo_id, invitee_id, inviter_id, level AS "level [level]", created_at'
        source = f"repo_invitations WHERE {all_equal(columns)}"
        page = self.page(fields, source, "id", columns, window)
        repos = Repos(self).by_ids((row["repo_id"] for row in page.items), viewer)
        people = Accounts(self).by_ids(
            row[column] for row in page.items for column in ("invitee_id", "inviter_id")
        )
        return page.map(
            lambda row: RepoInvitation(
                repo=repos[row.pop("repo_id")],
                invitee=people[row.pop("invitee_id")],
                inviter=people[row.pop("inviter_id")],
                **row,
            )
        )

    def one(self, viewer: Account, **columns: int) -> RepoInvitation | None:
        return next(iter(self.where(viewer, Window(0, 2), **columns).items), None)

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
