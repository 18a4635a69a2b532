"""gunicorn's threaded worker, made to run quick requests one after another.

Threads that run at once trade the interpreter's lock at every SQLite call, which can cost more than
the requests themselves. So the next request starts when this one ends, or proves slow.
"""

import threading
from concurrent.futures import Future
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

_PATIENCE_SECONDS = 0.005
_DRAINED_BYTES = 60_000


class TurnTakingWorker(ThreadWorker):  # type: ignore[misc]
    def handle_request(self, req: Any, conn: Any) -> Any:
        # A refusal leaves the body unread, and gunicorn drops a connection that has much left.
        # Said in the reply, that cannot cost the client its next request.
        headers = dict(req.headers)
        if "TRANSFER-ENCODING" in headers or int(headers.get("CONTENT-LENGTH", 0)) > _DRAINED_BYTES:
            req.force_close()
        return super().handle_request(req, conn)

    def enqueue_req(self, conn: Any) -> None:
        running = threading.Lock()
        running.acquire()

        def finished(request: Future[Any]) -> None:
            self.method_queue.defer(self.finish_request, conn, request)
            running.release()

        self.tpool.submit(self.handle, conn).add_done_callback(finished)
        running.acquire(timeout=_PATIENCE_SECONDS)
