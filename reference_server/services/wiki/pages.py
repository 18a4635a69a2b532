"""Reading, writing and deleting one page."""

import re

from msgspec import Struct

from reference_server.domain.errors import Invalid, NotFound, found
from reference_server.domain.inputs import Name, Text
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo, RepoRef
from reference_server.domain.wiki.analysis import check_page
from reference_server.domain.wiki.pages import Backlink, Page, PageCollision, Revision, StalePage
from reference_server.domain.wiki.slugs import valid_slug
from reference_server.domain.wiki.trailers import without_moves
from reference_server.services.context import Context
from reference_server.services.wiki import gate
from reference_server.storage.wiki.history import text_of

_COMMIT = re.compile("[0-9a-fA-F]{40}")


class Change(Struct, kw_only=True):
    message: Text | None = None

    def message_or(self, default: str) -> str:
        return (self.message or "").strip() or default


class GuardedChange(Change, kw_only=True):
    sha: Name | None = None  # The blob that the writer last saw. Without it, the last write wins.

    def check(self, repo: Repo, slug: str, current: Page | None) -> None:
        if self.sha and not (current and current.sha == self.sha.lower()):
            raise StalePage(repo, slug, current)


class Edit(GuardedChange):
    body: Text


def get(ctx: Context, ref: RepoRef, slug: str, commit: str | None) -> tuple[Repo, Page]:
    with gate.reading(ctx, ref) as wiki:
        return wiki.repo, found(lookup(wiki, slug, commit))


def lookup(wiki: gate.Wiki, slug: str, commit: str | None) -> Page | None:
    """The page as it is now or, with its present labels, as a commit in its history left it."""
    current = wiki.pages.get(slug)
    if not commit:
        return current
    old = wiki.revisions.get(slug, valid_commit(commit))
    if old is None or old.blob is None:
        return None
    key, labels = (current.id, current.labels) if current else (0, ())
    return Page(key, slug, old.blob, old.at, old.author, labels, text_of(wiki.git, old.blob))


def valid_commit(text: str) -> str:
    if not _COMMIT.fullmatch(text):
        raise Invalid("WikiPage", "ref", "must be a commit's sha: 40 hexadecimal digits")
    return text.lower()


def history(ctx: Context, ref: RepoRef, slug: str, window: Window) -> Paged[tuple[Revision, str]]:
    """Revisions with their commits' messages, newest first. A deleted page keeps them."""
    with gate.reading(ctx, ref) as wiki:
        revisions = wiki.revisions.of(valid_slug(slug), window)
    if not revisions.total:
        raise NotFound
    described = [(it, without_moves(wiki.git.commit(it.commit).message)) for it in revisions.items]
    return Paged(described, revisions.total)


def backlinks(ctx: Context, ref: RepoRef, slug: str) -> tuple[Repo, list[Backlink]]:
    with gate.reading(ctx, ref) as wiki:
        found(wiki.pages.get(slug))
        return wiki.repo, wiki.pages.backlinks([slug])


def put(ctx: Context, ref: RepoRef, slug: str, edit: Edit) -> tuple[Repo, Page]:
    with gate.writing(ctx, ref) as writer:
        with writer.reading() as wiki:
            current = wiki.pages.get(valid_slug(slug))
            edit.check(wiki.repo, slug, current)
            if current is None and (other := wiki.pages.colliding(slug)):
                raise PageCollision(slug, other)
        if current and current.body == edit.body:
            return writer.repo, current
        check_page(edit.body)
        writer.commit({slug: edit.body}, edit.message_or(f"Update {slug}"))
        with writer.reading() as wiki:
            return wiki.repo, found(wiki.pages.get(slug))


def delete(ctx: Context, ref: RepoRef, slug: str, change: GuardedChange) -> None:
    with gate.writing(ctx, ref) as writer:
        with writer.reading() as wiki:
            change.check(wiki.repo, slug, found(wiki.pages.get(valid_slug(slug))))
        writer.commit({slug: None}, change.message_or(f"Delete {slug}"))
