"""Filling a new repository with a seed's issues and wiki pages."""

from collections.abc import Mapping

from reference_server.domain.errors import Refusal
from reference_server.domain.git.names import check_path
from reference_server.domain.git.objects import BRANCHES, RefUpdate
from reference_server.domain.inputs import not_blank, parse
from reference_server.domain.repos import Level, Repo
from reference_server.domain.times import clock, seconds_of
from reference_server.seeding import file, plugin_formats
from reference_server.seeding.file import Client, Mistake, at, dated
from reference_server.services.context import Context
from reference_server.services.git import code
from reference_server.services.git.authorship import signature
from reference_server.services.issues import comments, issues
from reference_server.services.pulls import pulls
from reference_server.services.wiki import pages
from reference_server.storage.store import Store


def acting(store: Store, login: str) -> Context:
    with store.reading() as tx:
        user = tx.accounts.user(login)
    if user is None:
        raise Mistake(f"no [[account]] has the login {login!r}")
    return Context(store, user)


class Contents:
    """Text goes through `parse`, so that a seed can store nothing that a request could not."""

    def __init__(self, store: Store, repo: Repo, clients: Mapping[str, Client]) -> None:
        self._store, self._repo, self._clients = store, repo, clients

    def fill(self, entry: file.Repo) -> None:
        # Every issue is opened before any is followed up, so that those texts can cite later ones.
        for number, issue in enumerate(entry.issue, 1):
            with at(f"issue {number}"), dated(issue.created_at):
                self._open(issue, number)
        for number, issue in enumerate(entry.issue, 1):
            with at(f"issue {number}"), dated(issue.created_at):
                self._follow_up(issue, number, len(entry.issue))
        for number, page in enumerate(entry.page, 1):
            with at(f"page {number}"), dated(page.created_at):
                edit = parse({"body": page.text}, pages.Edit)
                pages.put(self._writer(page.by), self._repo.id, page.slug, edit)

    def _open(self, entry: file.Issue, number: int) -> None:
        ctx = self._writer(entry.by)
        match entry:
            case file.Memory():
                first, *later = (
                    plugin_formats.memory(self._client(entry), entry, not_blank(text, "", "text"))
                    for text in (*entry.earlier, entry.text)
                )
                self._create(ctx, first.title, first.body, first.labels + entry.labels)
                for revision in later:
                    self._edit(ctx, number, title=revision.title, body=revision.body)
            case file.Conversation():
                written = plugin_formats.conversation(self._client(entry), entry)
                self._create(ctx, written.title, written.body, written.labels + entry.labels)
                for text in written.comments:
                    self._comment(ctx, number, text)
            case file.Plain():
                self._create(ctx, entry.title, entry.text, entry.labels)
                self._edit(ctx, number, assignees=entry.assignees)
            case file.Proposal():
                self._propose(ctx, entry, f"proposal-{number}")
                self._edit(ctx, number, labels=entry.labels)

    def _follow_up(self, entry: file.Issue, number: int, last: int) -> None:
        for position, comment in enumerate(entry.comments, 1):
            with at(f"comments {position}"):
                if comment.created_at is not None:
                    self._move_on_to(comment.created_at)
                self._comment(self._writer(comment.by), number, comment.text)
        ctx = self._writer(entry.by)
        successor = entry.superseded_by if isinstance(entry, file.Memory) else None
        if successor is not None:
            if successor == number or not 1 <= successor <= last:
                raise Mistake(f"superseded_by must be another issue's number, from 1 to {last}")
            self._comment(ctx, number, f"Superseded by #{successor}.")
        if entry.closed or successor:
            self._edit(ctx, number, state="closed")

    def _move_on_to(self, moment: file.Moment) -> None:
        """Whatever follows a comment is no older than it. `dated` puts the clock back."""
        seconds = seconds_of(str(moment), "Seed", "created_at")
        if seconds < int(clock.seconds()):
            raise Mistake("created_at is before that of the issue, or of the comment above")
        clock.set(seconds, frozen=True)

    def _propose(self, ctx: Context, entry: file.Proposal, branch: str) -> None:
        draft = {"title": entry.title, "body": entry.text, "head": branch}
        proposal = parse(draft | {"base": self._repo.default_branch}, pulls.NewPull)
        if not self._store.git.open(self._repo.id).branches():
            code.add_readme(ctx, self._repo)
        for path in entry.files:
            with at(f"files: {path!r}"):
                check_path(path)
        files = {path: text.encode() for path, text in entry.files.items()}
        with code.writing(ctx, self._repo.id) as (_, git):
            base = git.branch(proposal.base)
            git.update_refs([RefUpdate(BRANCHES + branch, None, base)])
            git.commit_files(branch, base, files, entry.title, signature(ctx.user))
        pulls.create(ctx, self._repo.id, proposal)

    def _create(self, ctx: Context, title: str, body: str, labels: list[str]) -> None:
        draft = parse({"title": title, "body": body, "labels": labels}, issues.NewIssue)
        issues.create(ctx, self._repo.id, draft)

    def _edit(self, ctx: Context, number: int, **changes: object) -> None:
        issues.edit(ctx, self._repo.id, number, parse(changes, issues.IssueChanges))

    def _comment(self, ctx: Context, number: int, text: str) -> None:
        comments.create(ctx, self._repo.id, number, parse({"body": text}, comments.NewComment))

    def _client(self, entry: file.Issue) -> Client:
        return self._clients.get(entry.by.lower(), "mcp")

    def _writer(self, login: str) -> Context:
        ctx = acting(self._store, login)
        try:
            ctx.repo(self._repo.id, Level.WRITE)
        except Refusal:
            raise Mistake(
                f"{login} cannot write here: grant it by teams or collaborators"
            ) from None
        return ctx
