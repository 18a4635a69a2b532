"""`OWNER/REPO.issues.git`: the revision log as one commit per change.

The same log always gives the same commits, so the repository is only a cache of it.
"""

import re
from collections.abc import Iterator

from reference_server.domain.errors import found
from reference_server.domain.git.objects import BRANCHES, GitKind, RefUpdate
from reference_server.domain.issues.issues import Revision
from reference_server.domain.issues.memory_page import MemoryPage
from reference_server.domain.repos import Repo
from reference_server.services.context import Context
from reference_server.services.git.authorship import signature
from reference_server.storage.git import GitRepository
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction

BRANCH = "main"

# Each commit's last line: how many changes it covers, and the id of the latest in the log.
_TRAILER = "Memory-History: format=1 change={} revision={}"
_PROGRESS = re.compile(_TRAILER.format(r"(\d+)", r"(\d+)") + r"\n\Z")
_BATCH_COMMITS = 1000
_BATCH_BYTES = 32 * 2**20


def update(ctx: Context, repo: Repo, git: GitRepository) -> None:
    """Add a commit for each change since the last fetch."""
    with git.locked():
        while _extend(ctx.store, repo, git):
            pass


def erase(store: Store, repo: Repo) -> None:
    """Call once the deletion of an issue is committed. The next fetch rebuilds the history."""
    store.git.open(repo.id, GitKind.ISSUES).erase()


def _extend(store: Store, repo: Repo, git: GitRepository) -> bool:
    """Commit one batch, and say whether there may be more to do."""
    start = tip = git.branch(BRANCH)
    progress = _PROGRESS.search(git.commit(start).message) if start else None
    count, latest = map(int, progress.groups()) if progress else (0, 0)
    with store.reading() as tx:
        if start and (not progress or tx.revisions.count_through(repo, latest) != count):
            git.erase()  # An issue was deleted, and the server stopped before `erase`.
            return True
        for revision, page, text, summary in _batch(tx, repo, latest):
            count += 1
            tip = git.stage_commit(
                git.stage_tree(tip, {page.path: text}),
                [tip] if tip else [],
                f"{summary}\n\n{_TRAILER.format(count, revision.id)}",
                signature(revision.actor, revision.at),
            ).sha
    if tip != start:
        git.update_refs([RefUpdate(BRANCHES + BRANCH, start, tip)])
    return tip != start


def _batch(
    tx: Transaction, repo: Repo, after: int
) -> Iterator[tuple[Revision, MemoryPage, bytes, str]]:
    pages: dict[int, MemoryPage] = {}
    size = 0
    for revision in tx.revisions.of_repo(repo, after, limit=_BATCH_COMMITS):
        if revision.action == "opened":
            page = pages[revision.issue_number] = MemoryPage(revision)
            summary = page.summary("Create")
        else:
            if revision.issue_number not in pages:
                pages[revision.issue_number] = _page_before(tx, repo, revision)
            page = pages[revision.issue_number]
            summary = page.summary(page.apply(revision))
        text = page.render()
        yield revision, page, text, summary
        size += len(text)
        if size > _BATCH_BYTES:
            return


def _page_before(tx: Transaction, repo: Repo, revision: Revision) -> MemoryPage:
    log = tx.revisions.of_issue(found(tx.issues.get(repo, revision.issue_number)))
    page = MemoryPage(next(log))
    for earlier in log:
        if earlier.id < revision.id:
            page.apply(earlier)
    return page
