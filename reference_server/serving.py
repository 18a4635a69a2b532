"""Running a WSGI application until told to stop: under gunicorn, or else waitress."""

import errno
import gc
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal
from wsgiref.types import WSGIApplication

from reference_server.domain.errors import CannotStart
from reference_server.domain.workspace import MAX_STREAMS

Engine = Literal["gunicorn", "waitress"]
Hook = Callable[[], None]

DEFAULT_ENGINE: Engine = "waitress" if sys.platform == "win32" else "gunicorn"
WORKERS = 2
THREADS = 4
MAX_REQUEST_LINE = 1024 * 1024  # Whole prompts arrive in the query, at up to 12 bytes a character.
_DRAIN_SECONDS = 5
_KEEPALIVE_SECONDS = 75  # Longer than clients keep an idle connection, so that they close it first.


def announce(origin: str) -> None:
    print(f"ClawMem reference server ready at {origin}", flush=True)


def serve(
    make_app: Callable[[], WSGIApplication],
    host: str = "127.0.0.1",
    port: int = 0,
    *,
    on_ready: Callable[[str], None] = announce,
    in_each_worker: Hook = lambda: None,
    exit_with_stdin: bool = False,
    engine: Engine = DEFAULT_ENGINE,
) -> None:
    """Serve until SIGTERM or SIGINT, then return. Call it from the main thread.

    The application is made once, before any worker is forked. `on_ready` is given the origin.
    """
    with suppress(KeyboardInterrupt), _listen(host, port) as listener:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        origin = _origin(host, listener.getsockname()[1])
        app = make_app()
        gc.freeze()  # Or each collection walks every module, and copies their pages into a worker.
        if exit_with_stdin:
            threading.Thread(target=_stop_when_stdin_closes, daemon=True).start()
        run = _run_gunicorn if engine == "gunicorn" else _run_waitress
        run(app, listener, in_each_worker, lambda: on_ready(origin))


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        if error.errno == errno.EADDRINUSE:
            reason += "; choose another with --port, or --port 0 for any free one"
        raise CannotStart(f"cannot listen on {host} port {port}: {reason}") from error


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


def _exit_at_end_of(pipe: int) -> None:
    """A worker whose master was killed must free the port at once, for the restart."""
    os.read(pipe, 1)
    os._exit(1)


def _run_gunicorn(app: WSGIApplication, listener: socket.socket, begin: Hook, ready: Hook) -> None:
    from gunicorn.app.base import BaseApplication
    from gunicorn.http import message

    masters_pulse, masters_end = os.pipe()

    def worker_started(worker: Any) -> None:
        os.close(masters_end)
        threading.Thread(target=_exit_at_end_of, args=[masters_pulse], daemon=True).start()
        begin()
        if worker.age == WORKERS:  # The last of the first workers; their replacements are older.
            ready()

    message.MAX_REQUEST_LINE = MAX_REQUEST_LINE  # Its settings offer only 8 KB, or no limit at all.
    settings = {
        "bind": f"fd://{listener.detach()}",
        "workers": WORKERS,
        "worker_class": "reference_server.worker.TurnTakingWorker",
        "threads": THREADS + MAX_STREAMS,
        "keepalive": _KEEPALIVE_SECONDS,
        "graceful_timeout": _DRAIN_SECONDS,
        "limit_request_line": MAX_REQUEST_LINE,
        "control_socket_disable": True,
        "loglevel": "warning",
        "post_worker_init": worker_started,
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> WSGIApplication:
            return app

    master = os.getpid()
    try:
        Application().run()
    except SystemExit as stop:
        if os.getpid() != master:
            # A worker must not unwind into our caller, whose clean-up is the master's to do.
            os._exit(stop.code if isinstance(stop.code, int) else 0)
        if stop.code:
            raise


def _run_waitress(app: WSGIApplication, listener: socket.socket, begin: Hook, ready: Hook) -> None:
    from waitress.server import create_server

    server = create_server(
        app,
        sockets=[listener],
        threads=WORKERS * THREADS + MAX_STREAMS,
        max_request_header_size=MAX_REQUEST_LINE,
    )
    begin()
    ready()
    server.run()
