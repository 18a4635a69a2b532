"""Many pages at once: lists, the tree, the catalog and batches."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from reference_server.domain.errors import NotFound
from reference_server.domain.inputs import Line
from reference_server.domain.paging import EVERYTHING, Paged, Window
from reference_server.domain.repos import Repo, RepoRef
from reference_server.domain.wiki.pages import Backlink, Page, PageFilter, TreeEntry
from reference_server.domain.wiki.slugs import valid_slug
from reference_server.services.context import Context
from reference_server.services.wiki import gate
from reference_server.services.wiki.pages import lookup, valid_commit
from reference_server.storage.wiki.history import children

MAX_BATCH = 50


class Batch(Struct):
    slugs: Annotated[list[Line], Meta(min_length=1, max_length=MAX_BATCH)]
    include: list[Literal["body", "labels", "backlinks", "backlink_count"]] | None = None
    body_limit: Annotated[int, Meta(ge=0, le=100_000)] | None = None
    ref: Line | None = None


def summaries(
    ctx: Context, ref: RepoRef, wanted: PageFilter, window: Window
) -> tuple[Repo, Paged[Page]]:
    with gate.reading(ctx, ref) as wiki:
        _check_path(wanted.path)
        return wiki.repo, wiki.pages.summaries(wanted, window)


def tree(ctx: Context, ref: RepoRef, path: str, commit: str | None) -> tuple[Repo, list[TreeEntry]]:
    with gate.reading(ctx, ref) as wiki:
        _check_path(path)
        head = wiki.revisions.head()
    if commit:
        commit = valid_commit(commit)
        is_commit = wiki.git.type_of(commit) == "commit"
        if not (head and is_commit and wiki.git.is_ancestor(commit, head)):
            raise NotFound("No such commit in this wiki's history")
    return wiki.repo, children(wiki.git, commit or head, path)


def catalog(
    ctx: Context, ref: RepoRef, wanted: PageFilter
) -> tuple[Repo, list[TreeEntry], list[Page]]:
    with gate.reading(ctx, ref) as wiki:
        _check_path(wanted.path)
        entries = children(wiki.git, wiki.revisions.head(), wanted.path)
        return wiki.repo, entries, wiki.pages.summaries(wanted, EVERYTHING).items


def fetch(ctx: Context, ref: RepoRef, batch: Batch) -> tuple[Repo, dict[Page, list[Backlink]]]:
    """Those of the pages that exist."""
    with gate.reading(ctx, ref) as wiki:
        pages = (lookup(wiki, slug, batch.ref) for slug in dict.fromkeys(batch.slugs))
        return wiki.repo, {page: wiki.pages.backlinks([page.slug]) for page in pages if page}


def _check_path(path: str) -> None:
    if path:
        valid_slug(path, "path")
