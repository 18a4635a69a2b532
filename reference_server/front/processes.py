"""Keeping one forked worker on each listener, and ending them all."""

import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from reference_server.front import worker

Hook = Callable[[], object]
Work = Callable[[socket.socket, Hook], None]  # Serves a listener, and calls the hook when it does.

_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}
_RESTART_SECONDS = 0.5


class _Terminated(Exception):
    pass


def supervise(work: Work, listeners: Sequence[socket.socket], on_ready: Hook) -> None:
    """Until SIGTERM, which lets the requests under way finish, or Ctrl-C, which does not."""
    workers: dict[socket.socket, BaseProcess] = {}

    def start(listener: socket.socket) -> None:
        others = [it for it in listeners if it is not listener]
        forks = multiprocessing.get_context("fork")
        process = forks.Process(target=_in_worker, args=(work, listener, others))
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)  # Until it has its own handlers.
        try:
            process.start()
            workers[listener] = process
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)

    try:
        signal.signal(signal.SIGTERM, _terminate)
        for listener in listeners:
            start(listener)
        on_ready()
        while wait([process.sentinel for process in workers.values()]):
            time.sleep(_RESTART_SECONDS)
            for listener in [it for it in listeners if not workers[it].is_alive()]:
                start(listener)
    except _Terminated:
        for listener, process in workers.items():
            listener.close()
            process.terminate()
        deadline = time.monotonic() + worker.DRAIN_SECONDS
        while busy := [process.sentinel for process in workers.values() if process.is_alive()]:
            if not wait(busy, deadline - time.monotonic()):
                break
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for process in workers.values():
            process.kill()
            process.join()


def _terminate(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A second one must not cut the clean-up short.
    raise _Terminated


def _in_worker(work: Work, listener: socket.socket, others: list[socket.socket]) -> None:
    for other in others:
        other.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The terminal sends it to the master too.
    threading.Thread(target=_leave_with_master, daemon=True).start()
    work(listener, lambda: signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS))


def _leave_with_master() -> None:
    """A worker whose master was killed must free the port at once, for the restart."""
    if master := multiprocessing.parent_process():
        master.join()
        os.kill(os.getpid(), signal.SIGKILL)
