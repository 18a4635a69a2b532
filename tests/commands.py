"""Runs our commands as a user would: in a process of their own."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("clawmem-conformance"))


@dataclass
class Finished:
    status: int
    out: str
    err: str
    folder: Path

    @property
    def report(self):
        return json.loads((self.folder / "clawmem-report" / "report.json").read_text("utf-8"))

    @property
    def outcomes(self):
        return {entry["id"]: entry["outcome"] for entry in self.report["requirements"]}


def execute(folder, *command, env=None, timeout=900):
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=env,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    return Finished(done.returncode, done.stdout, done.stderr, Path(folder))


def clawmem(folder, *arguments, **options):
    return execute(folder, COMMAND, *arguments, **options)
