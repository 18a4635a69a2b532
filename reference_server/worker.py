"""gunicorn's threaded worker, made to run quick requests one after another.

Threads that run at once trade the interpreter's lock at every SQLite call, which can cost more than
the requests themselves. So the next request starts when this one ends, or proves slow.
"""

import threading
from concurrent.futures import Future
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

_PATIENCE_SECONDS = 0.005


class TurnTakingWorker(ThreadWorker):  # type: ignore[misc]
    def enqueue_req(self, conn: Any) -> None:
        running = threading.Lock()
        running.acquire()

        def finished(request: Future[Any]) -> None:
            self.method_queue.defer(self.finish_request, conn, request)
            running.release()

        self.tpool.submit(self.handle, conn).add_done_callback(finished)
        running.acquire(timeout=_PATIENCE_SECONDS)
