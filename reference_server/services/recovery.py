"""Finishing, at start, what a crash left half done."""

from reference_server.services.context import Context
from reference_server.services.issues import erasure
from reference_server.services.pulls import pull_tracking
from reference_server.services.repos import repos
from reference_server.storage.store import Store


def recover(store: Store) -> None:
    on_disk = store.git.repo_ids()
    with store.reading() as tx:
        disowned = tx.repos.disowned()
    for repo_id in disowned:
        repos.purge(store, repo_id)
    with store.reading() as tx:
        deleted = tx.repos.deleted_among(on_disk)
        erasing = tx.issues.by_ids(tx.removals.unfinished_issues(), None)
        merging = tx.repos.by_ids(tx.pulls.repos_being_merged(), None)
    for repo_id in deleted:
        store.git.erase(repo_id)
    for issue in erasing:
        erasure.finish(store, issue)
    for repo in merging.values():
        pull_tracking.catch_up(Context(store), repo, store.git.open(repo.id))
