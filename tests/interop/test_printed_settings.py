"""The real gh and git, told only what `serve --demo` prints."""

import os
import socket
import subprocess
from itertools import takewhile

import pytest

from tests.interop.tools import program
from tests.server.processes import running


@pytest.fixture(scope="module")
def blocks():
    """The printed settings, by the first word of each heading."""
    with running("--temporary", "--demo") as server:
        text = "".join(takewhile(lambda line: "Every token" not in line, server.process.stdout))
        yield {it.split()[1].strip(",:"): it for it in text.strip().split("\n\n")}


@pytest.fixture
def shell(tmp_path):
    def shell(script):
        env = {
            "PATH": f"{program('gh').parent}:{os.environ['PATH']}",
            "HOME": str(tmp_path),
            "HTTPS_PROXY": "http://{}:{}".format(*dead_end.getsockname()),
            "GIT_CONFIG_NOSYSTEM": "1",
            "no_proxy": "localhost,127.0.0.1",  # As many machines have it.
        }
        options = {"capture_output": True, "text": True, "stdin": subprocess.DEVNULL, "timeout": 60}
        done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))  # Never listening, so it refuses.
        yield shell


def test_gh_lists_writes_and_clones(blocks, shell, tmp_path):
    said = shell(
        f"""{blocks["gh"]}
        gh issue list --label kind:skill
        gh issue create --title 'From gh' --body Hello
        gh repo clone ferryline/team-memory"""
    )
    assert "Deploy without a cold cache" in said
    assert "/ferryline/team-memory/issues/14" in said
    assert (tmp_path / "team-memory" / "README.md").exists()


def test_git_clones_the_history_and_pushes(blocks, shell):
    said = shell(
        f"""{blocks["git"]}
        git -C team-memory.issues log -p
        git -C team-memory push -q origin HEAD:refs/heads/mine
        git -C team-memory ls-remote origin"""
    )
    assert "held for 5 minutes" in said
    assert "held for 12 minutes" in said
    assert "refs/heads/mine" in said
