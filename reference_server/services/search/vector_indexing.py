"""Giving issues their vectors in the background, so that no write waits for a model."""

import logging
import threading
import time

from reference_server.domain.search.meaning import CannotEmbed, Embedder, embedded_text_of_issue
from reference_server.storage.search.vectors import Job
from reference_server.storage.store import Store

_BATCH = 16
_IDLE_SECONDS = 0.1
_FAILURE_SECONDS = 1

_log = logging.getLogger(__name__)


def prepare(store: Store) -> None:
    """Call it once, before any process indexes."""
    if store.embedder:
        with store.writing() as tx:
            tx.vectors.adopt(store.embedder.fingerprint)


def start(store: Store) -> None:
    """Call it in each worker. They share the work through the queue."""
    if store.embedder:
        threading.Thread(target=_index_forever, args=[store, store.embedder], daemon=True).start()


def index_some(store: Store, embedder: Embedder) -> bool:
    """Index one batch, and say whether there was one."""
    jobs = _take(store)
    if not jobs:
        return False
    texts = {
        job.ticket: text for job in jobs if (text := embedded_text_of_issue(job.title, job.body))
    }
    vectors = dict(zip(texts, embedder.vectors(list(texts.values())), strict=True)) if texts else {}
    with store.writing() as tx:
        for job in jobs:
            tx.vectors.finish(job, vectors.get(job.ticket))
    return True


def _take(store: Store) -> list[Job]:
    with store.reading() as tx:
        if not tx.vectors.due(1):
            return []
    with store.writing() as tx:
        due = tx.vectors.due(_BATCH)
        # What has failed before goes alone, so that one text that is refused holds up no other.
        jobs = [job for job in due if not job.attempts] or due[:1]
        for job in jobs:
            tx.vectors.lease(job)
    return jobs


def _index_forever(store: Store, embedder: Embedder) -> None:
    reported = ""
    while True:
        try:
            if index_some(store, embedder):
                reported = ""
            else:
                time.sleep(_IDLE_SECONDS)
        except Exception as error:  # noqa: BLE001 - Nothing would restart this thread.
            if str(error) != reported:
                is_bug = not isinstance(error, CannotEmbed | OSError)
                _log.warning("Cannot make vectors, and will try again: %s", error, exc_info=is_bug)
            reported = str(error)
            time.sleep(_FAILURE_SECONDS)
