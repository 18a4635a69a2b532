"""Invitations to repositories. They grant nothing."""

from reference_server.domain.accounts import Account
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level, Repo, RepoInvitation
from reference_server.domain.times import now
from reference_server.storage.repos.repos import Repos
from reference_server.storage.sql import Queries, Row, account, all_equal

_INVITATION = f"""id, repo_id, level AS "level [level]", created_at,
    {account("invitee", "v.invitee_id")}, {account("inviter", "v.inviter_id")}"""


class RepoInvitations(Queries):
    def where(self, viewer: Account, window: Window, **columns: int) -> Paged[RepoInvitation]:
        """Those with the given `id`, `repo_id` or `invitee_id`."""
        source = f"repo_invitations v WHERE {all_equal(columns)}"
        page = self.page(Row, _INVITATION, source, "id", columns, window)
        repos = Repos(self).by_ids((row["repo_id"] for row in page.items), viewer)
        return page.map(lambda row: RepoInvitation(repo=repos[row.pop("repo_id")], **row))

    def get(self, viewer: Account, **columns: int) -> RepoInvitation | None:
        return next(iter(self.where(viewer, Window(0, 2), **columns).items), None)

    def put(self, repo: Repo, invitee: Account, inviter: Account, level: Level) -> None:
        """Invite, or change the level of the invitation already made."""
        self.execute(
            """INSERT INTO repo_invitations (repo_id, invitee_id, inviter_id, level, created_at)
            VALUES (?, ?, ?, ?, ?) ON CONFLICT (repo_id, invitee_id)
            DO UPDATE SET level = excluded.level, inviter_id = excluded.inviter_id""",
            (repo.id, invitee.id, inviter.id, level, now()),
        )

    def withdraw(self, repo: Repo, invitee: Account) -> None:
        self.delete_where("repo_invitations", repo_id=repo.id, invitee_id=invitee.id)
