"""A page's labels. They are the repository's labels, and are kept outside Git."""

from collections.abc import Sequence
from functools import partial

from reference_server.domain.errors import found
from reference_server.domain.repos import Repo, RepoRef
from reference_server.domain.wiki.pages import Page
from reference_server.services.context import Context
from reference_server.services.issues import labels
from reference_server.services.wiki import gate


def add(ctx: Context, ref: RepoRef, slug: str, names: Sequence[str]) -> tuple[Repo, Page]:
    return _relabel(ctx, ref, slug, lambda held: [*held, *names])


def replace(ctx: Context, ref: RepoRef, slug: str, names: Sequence[str]) -> tuple[Repo, Page]:
    return _relabel(ctx, ref, slug, lambda _: names)


def remove(ctx: Context, ref: RepoRef, slug: str, name: str) -> tuple[Repo, Page]:
    return _relabel(ctx, ref, slug, partial(labels.without, name))


def _relabel(ctx: Context, ref: RepoRef, slug: str, change: labels.Change) -> tuple[Repo, Page]:
    with gate.writing(ctx, ref) as writer, ctx.store.writing() as tx:
        pages = tx.wiki_pages(writer.repo.id)
        page = found(pages.get(slug))
        names = change([label.name for label in page.labels])
        pages.set_labels(page, labels.resolve(tx, writer.repo, names))
        return writer.repo, found(pages.get(slug))
