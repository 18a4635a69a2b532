"""Running a WSGI application until told to stop."""

import errno
import gc
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from wsgiref.types import WSGIApplication

from reference_server.domain.errors import CannotStart
from reference_server.front import processes, worker

WORKERS = 1 if sys.platform == "win32" else 2
# How many requests of one caller a worker runs together. Each that computes slows everyone else,
# but those that sleep in an injected fault must not queue.
FEW_AT_ONCE, MANY_AT_ONCE = 3, 32


def announce(origin: str) -> None:
    print(f"ClawMem reference server ready at {origin}", flush=True)


def serve(
    make_app: Callable[[], WSGIApplication],
    host: str = "127.0.0.1",
    port: int = 0,
    *,
    on_ready: Callable[[str], None] = announce,
    in_each_worker: Callable[[], None] = lambda: None,
    exit_with_stdin: bool = False,
    workers: int = WORKERS,
    at_once: int = MANY_AT_ONCE,
) -> None:
    """Serve until SIGTERM or SIGINT, then return. Call it from the main thread.

    The application is made once, before any worker is forked; a single worker is this process.
    `on_ready` is given the origin.
    """
    with suppress(KeyboardInterrupt), _listening(host, port, workers) as listeners:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        origin = _origin(host, listeners[0].getsockname()[1])
        app = make_app()
        gc.freeze()  # Or each collection walks every module, and copies their pages into a worker.
        _allow_many_connections()

        def ready() -> None:
            if exit_with_stdin:
                threading.Thread(target=_stop_when_stdin_closes, daemon=True).start()
            on_ready(origin)

        def work(listener: socket.socket, when_serving: processes.Hook) -> None:
            in_each_worker()
            worker.run(app, at_once, listener, when_serving)

        if workers > 1:
            processes.supervise(work, listeners, ready)
        else:
            work(listeners[0], ready)


@contextmanager
def _listening(host: str, port: int, count: int) -> Iterator[list[socket.socket]]:
    """A socket for each worker. Linux deals the connections among them; elsewhere they race."""
    with ExitStack() as stack:
        listeners = [first := stack.enter_context(_listen(host, port))]
        while len(listeners) < count:
            if sys.platform == "linux":
                # Only now, so that the first has found the port free of any other server.
                first.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
                another = _listen(host, first.getsockname()[1], reuse_port=True)
            else:
                another = first.dup()
            listeners.append(stack.enter_context(another))
        yield listeners


def _listen(host: str, port: int, *, reuse_port: bool = False) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server(
            (host, port), family=family, backlog=worker.BACKLOG, reuse_port=reuse_port
        )
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        if error.errno == errno.EADDRINUSE:
            reason += "; choose another with --port, or --port 0 for any free one"
        raise CannotStart(f"cannot listen on {host} port {port}: {reason}") from error


def _allow_many_connections() -> None:
    """Each is an open file, and a shell's default may be as low as 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = 10_240 if hard == resource.RLIM_INFINITY else hard  # What macOS takes.
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


def _origin(host: str, port: int) -> str:
    reachable = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def _stop_when_stdin_closes() -> None:
    with suppress(OSError):
        while os.read(0, 4096):
            continue
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGTERM)
    else:
        os.kill(os.getpid(), signal.SIGTERM)
