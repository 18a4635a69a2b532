"""The real `git` program, cut off from the user's configuration and credentials."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "LC_ALL": "C",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_AUTHOR_NAME": "Ada",
    "GIT_AUTHOR_EMAIL": "ada@example.com",
    "GIT_COMMITTER_NAME": "Ada",
    "GIT_COMMITTER_EMAIL": "ada@example.com",
}


@dataclass(frozen=True)
class Git:
    """Runs git in one folder. Calling it must succeed; `attempt` returns whatever happened."""

    path: Path

    def attempt(self, *arguments, stdin=b""):
        return subprocess.run(
            ["git", *map(str, arguments)],
            cwd=self.path,
            env=ENVIRONMENT | {"HOME": str(self.path)},
            input=stdin,
            capture_output=True,
            timeout=60,
            check=False,
        )

    def __call__(self, *arguments, stdin=b""):
        result = self.attempt(*arguments, stdin=stdin)
        assert result.returncode == 0, result.stderr.decode()
        return result.stdout.decode().strip()

    def refused(self, *arguments):
        """Return what git said on failing."""
        result = self.attempt(*arguments)
        assert result.returncode != 0
        return result.stderr.decode()

    def clone(self, url, name, *options):
        self("clone", *options, url, name)
        clone = Git(self.path / name)
        clone.fsck()
        return clone

    def fsck(self):
        assert self("fsck", "--strict") == ""

    def commit(self, files, message="Change"):
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)
        self("add", "--all")
        self("commit", "--allow-empty", "--message", message)
        return self("rev-parse", "HEAD")

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def count(self, revision="HEAD"):
        return int(self("rev-list", "--count", revision))
