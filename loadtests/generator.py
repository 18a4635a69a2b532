"""Runs locust in a process of its own: importing it would patch this one's sockets."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from conformance.client.redaction import one_line
from conformance.errors import CannotJudge
from loadtests.journal import Journal
from loadtests.plan import Plan

PLAN_FILE, JOURNAL_FILE = Path("plan"), Path("journal")  # In locust's working folder.

_LOCUSTFILE = Path(__file__).parent / "simulation" / "command_locustfile.py"
_SECONDS_TO_START_AND_STOP = 120
_SECONDS_TO_QUIT = 5


def generate(plan: Plan, agents: int, seconds: int, processes: int) -> Journal:
    options = ["--headless", "--only-summary", "--loglevel=WARNING", f"--locustfile={_LOCUSTFILE}"]
    options += [f"--users={agents}", f"--spawn-rate={agents}", f"--run-time={seconds}"]
    if processes > 1:
        port = _free_port()
        options += [f"--processes={processes}", "--master-bind-host=127.0.0.1"]
        options += [f"--master-bind-port={port}", f"--master-port={port}"]
    with TemporaryDirectory(prefix="clawmem-load-") as name:
        folder = Path(name)
        (folder / PLAN_FILE).write_bytes(msgspec.msgpack.encode(plan))
        _locust(folder, options, seconds + plan.seconds_to_wind_up + _SECONDS_TO_START_AND_STOP)
        if not (folder / JOURNAL_FILE).exists():
            last_words = (folder / "log").read_text(errors="replace").strip().rpartition("\n")[2]
            raise CannotJudge(f"locust ended without a result: {one_line(last_words)}")
        return msgspec.msgpack.decode((folder / JOURNAL_FILE).read_bytes(), type=Journal)


def _locust(folder: Path, options: list[str], limit: float) -> None:
    # The user's own locust settings, in variables or in the home folder, must not steer this run.
    env = {name: value for name, value in os.environ.items() if not name.startswith("LOCUST_")}
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            [sys.executable, "-m", "locust", *options],
            cwd=folder,
            env=env | {"HOME": str(folder), "USERPROFILE": str(folder)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C reaches us alone, and we stop it before we clean up.
        ) as process,
    ):
        try:
            process.wait(limit)
        except subprocess.TimeoutExpired:
            raise CannotJudge(f"locust did not end within {limit:g} s") from None
        finally:
            process.terminate()
            try:
                process.wait(_SECONDS_TO_QUIT)
            except subprocess.TimeoutExpired:
                _kill_with_workers(process)


def _kill_with_workers(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":  # Where locust has no --processes.
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
