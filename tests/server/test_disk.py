"""A disk that fills, and writes that wait for the disk."""

import os
import secrets
import sys
from contextlib import closing
from datetime import UTC, datetime

import psutil
import pytest

from reference_server.app import create_app
from reference_server.domain.git.objects import Signature
from reference_server.options import Options
from reference_server.storage.store import DATABASE_FILE, Store
from tests.server.agents import Agent
from tests.server.git.program import Git
from tests.server.ledger import KINDS, Ledger, Refused
from tests.server.processes import running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and /proc")


def limit_file_size(server, size):
    for worker in server.workers():
        worker.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


def test_a_full_disk_is_named_and_corrupts_nothing(tmp_path):
    data = tmp_path / "data"
    with running("--data", data) as server:
        ledger = Ledger(server, tmp_path)
        agent = ledger.agent
        for kind in ("file", *KINDS):
            ledger.write(kind, secrets.token_hex(5_000))
        unused = agent.post("/user/tokens", name="unused")["token"]

        limit_file_size(server, 2_000)
        for kind in KINDS:
            with pytest.raises(Refused, match="507"):
                ledger.write(kind, secrets.token_hex(5_000))
        refusal = agent.request("POST", f"{agent.path}/issues", json={"title": "t"})
        assert "disk is full" in refusal.json()["message"]
        url = f"{server.url}/{agent.repo}.git".replace("://", f"://x:{agent.token}@")
        assert "507" in Git(tmp_path).refused("clone", url)
        agent.token = unused  # Its first use is a write too.
        assert len(agent.get(f"{agent.path}/issues")) == 2
        with pytest.raises(Refused, match="507"):
            ledger.write("page")  # Git has room for it, and the index has none.

        limit_file_size(server, psutil.RLIM_INFINITY)
        for kind in KINDS:
            ledger.write(kind)
        ledger.audit(data)


@pytest.mark.parametrize("durable", [False, True])
def test_durable_writes_wait_for_the_disk(tmp_path, monkeypatch, durable):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(os.fstat(file).st_ino))
    with closing(create_app(tmp_path, Options(durable=durable)).extensions["store"]) as store:
        with store.writing() as tx:
            assert tx.db.execute("PRAGMA synchronous").fetchone() == (2 if durable else 1,)
        author = Signature("Ada", "ada@example.com", datetime.now(UTC))
        store.git.open(1).commit_files("main", None, {"a": b"1"}, "Add", author)

    code = tmp_path / "git" / "1" / "code.git"
    needed = [tmp_path, *code.parents[:2], code, code / "packed-refs", *code.glob("objects/**/*")]
    assert {path.stat().st_ino in synced for path in needed} == {durable}


def test_the_log_is_emptied_into_the_database_as_it_grows(tmp_path, monkeypatch):
    monkeypatch.setattr("reference_server.storage.store._CHECKPOINT_SECONDS", -1)
    with closing(Store(tmp_path)) as store:
        for number in range(20):
            with store.writing() as tx:
                tx.db.execute(f"CREATE TABLE filler_{number} AS SELECT zeroblob(500000)")
        assert (tmp_path / f"{DATABASE_FILE}-wal").stat().st_size < 1_000_000


def test_a_body_with_no_room_on_the_disk_is_refused_by_name():
    with running("--temporary") as server:
        agent = Agent(server.client)
        limit_file_size(server, 2_000)
        refusal = agent.request("POST", f"{agent.path}/issues", json={"title": "t" * 1_000_000})
    assert (refusal.status_code, "disk is full" in refusal.json()["message"]) == (507, True)
