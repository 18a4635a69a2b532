"""SIGKILL for the whole server in the middle of writes, again and again on one folder."""

import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.server.ledger import KINDS, Ledger, Refused
from tests.server.processes import running

KILLS = 20


def kill_while_writing(server, ledger, delay):
    """Every kind has had a write acknowledged, and is still being written, when the kill comes."""
    killed, under_way = threading.Event(), threading.Semaphore(0)

    def keep_writing(kind):
        try:
            try:
                ledger.write(kind)
            finally:
                under_way.release()
            while True:
                ledger.write(kind)
        except (Refused, httpx.TransportError):
            if not killed.is_set():
                raise

    with ThreadPoolExecutor(len(KINDS)) as pool:
        writers = [pool.submit(keep_writing, kind) for kind in KINDS]
        for _ in writers:
            under_way.acquire()
        time.sleep(delay)
        killed.set()
        os.killpg(server.process.pid, signal.SIGKILL)
        for writer in writers:
            writer.result()


def test_no_acknowledged_write_is_lost(tmp_path):
    data, chance = tmp_path / "data", random.Random(1)
    with running("--data", data) as server:
        ledger = Ledger(server, tmp_path)
        ledger.write("file")
    for _ in range(KILLS):
        with running("--data", data) as server:
            ledger.follow(server)
            kill_while_writing(server, ledger, chance.uniform(0, 0.3))
    with running("--data", data) as server:
        ledger.follow(server)
        ledger.audit(data)
