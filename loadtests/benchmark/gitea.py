"""Gitea on loopback, offline, with its data in one folder."""

import os
import pwd
import shutil
import subprocess
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal

from conformance.errors import CannotJudge
from loadtests.benchmark.servers import HOST, Server, bare_environment, free_port, started

Indexer = Literal["bleve", "db"]

_SETTINGS = """
[server]
HTTP_ADDR = {host}
HTTP_PORT = {port}
ROOT_URL = http://{host}:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
MAX_IDLE_CONNS = 32
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = {indexer}
[cron.update_checker]
ENABLED = false
[federation]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
"""


class Gitea:
    """An installation in `folder`, which is empty or a copy of an earlier one.

    Gitea refuses root, so root runs it as `nobody`, who must be able to reach the folder.
    """

    def __init__(self, program: Path, folder: Path, indexer: Indexer = "bleve") -> None:
        self._port = free_port()
        self._folder = folder.absolute()
        self._folder.mkdir(exist_ok=True)
        settings = self._folder / "app.ini"
        settings.write_text(_SETTINGS.format(host=HOST, port=self._port, indexer=indexer))
        user = pwd.getpwuid(os.geteuid())
        self._options: dict[str, Any] = {"cwd": self._folder}
        if user.pw_uid == 0:
            user = pwd.getpwnam("nobody")
            program = Path(shutil.copy(program, self._folder / "gitea"))  # Root's may be closed.
            for path in (self._folder, *self._folder.rglob("*")):
                os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
            self._options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        self._options["env"] = bare_environment(self._folder) | {"USER": user.pw_name}
        self._command: list[str | Path] = [program, "-w", self._folder, "-c", settings]
        self._run("migrate")

    def add_user(self, login: str) -> str:
        """Return a token, with every scope, of a new user."""
        account = ["--username", login, "--email", f"{login}@example.com"]
        password = ["--random-password", "--must-change-password=false"]
        self._run("admin", "user", "create", *account, *password)
        token = ["--username", login, "--scopes", "all", "--raw"]
        return self._run("admin", "user", "generate-access-token", *token).split()[-1]

    def running(self) -> AbstractContextManager[Server]:
        return started(
            [*self._command, "web"],
            port=self._port,
            prefix="/api/v1",
            ready_path="/api/healthz",
            log=self._folder / "web.log",
            options=self._options,
        )

    def _run(self, *arguments: str) -> str:
        command = [*self._command, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, **self._options)
        if done.returncode:
            said = (done.stdout + done.stderr).strip()[-300:]
            raise CannotJudge(f"`gitea {arguments[0]}` failed: {said}")
        return str(done.stdout)
