"""Our own promise: all that the released server stored is whole on today's."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.commands import clawmem

ROOT = Path(__file__).parents[2]
RELEASE = "7a0aa3a"


@contextmanager
def serving(code, data):
    options = ["--data", data, "--port", "0", "--exit-with-stdin"]
    command = [sys.executable, "-m", "reference_server", "serve", *options]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=code, **pipes) as server:  # It stops when stdin closes.
        yield re.search(r"http://\S+", server.stdout.readline())[0]


def test_what_was_planted_on_the_released_server_is_found_on_todays(tmp_path):
    released, data = tmp_path / "released", tmp_path / "data"
    released.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=released, check=True)

    with serving(released, data) as url:
        planted = clawmem(tmp_path, "plant", "--target", url, "scene.json")
        assert (planted.status, set(planted.outcomes.values())) == (0, {"passed"}), planted.out
    with serving(ROOT, data) as url:
        verified = clawmem(tmp_path, "verify", "--target", url, "scene.json")

    assert (verified.status, set(verified.outcomes.values())) == (0, {"passed"}), verified.out
