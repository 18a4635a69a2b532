"""Servers that others wrote, each with the accounts and organizations that its settings name.

`python -m tests.interop.peers NAME [OPTIONS]` starts one, and judges it with `run OPTIONS`.
"""

import secrets
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

import httpx
import tomlkit

from conformance.settings import ORG_ROLES
from conformance.world.run import CAST
from loadtests.benchmark.emulator import SCRIPT, running_emulator
from loadtests.benchmark.gitea import Gitea
from tests.commands import COMMAND, Finished
from tests.interop.tools import npm_file, program

ORGS = {role: f"suite-{role}" for role in ORG_ROLES}
MEMBERS = ("bob", "carol")


@contextmanager
def gitea():
    """It has no default permission and no invitations, so a team stands in for both."""
    with TemporaryDirectory(prefix="peer-") as folder:
        installation = Gitea(program("gitea"), Path(folder), indexer="db")
        tokens = [installation.add_user(login) for login in CAST]
        with installation.running() as server, _owner(server, tokens) as owner:
            for role, org in ORGS.items():
                owner.post("/orgs", json={"username": org})
                if role != "spare":
                    team = owner.post(f"/orgs/{org}/teams", json=_everyone(role)).json()
                    for login in MEMBERS:
                        owner.put(f"/teams/{team['id']}/members/{login}")
            yield _settings(server, tokens)


@contextmanager
def emulator():
    logins = {secrets.token_hex(20): login for login in CAST}
    tokens = list(logins)
    orgs = dict.fromkeys(ORGS.values(), CAST[0])
    with (
        TemporaryDirectory(prefix="peer-") as folder,
        running_emulator(program("node"), npm_file(SCRIPT), Path(folder), logins, orgs) as server,
        _owner(server, tokens) as owner,
    ):
        for role, org in ORGS.items():
            default = "none" if role == "spare" else role
            owner.patch(f"/orgs/{org}", json={"default_repository_permission": default})
        yield _settings(server, tokens)


def _everyone(default):
    level = "read" if default == "none" else default
    return {
        "name": "everyone",
        "permission": level,
        "units_map": dict.fromkeys(("repo.code", "repo.issues", "repo.pulls", "repo.wiki"), level),
        "includes_all_repositories": default != "none",
    }


def _owner(server, tokens):
    return httpx.Client(
        base_url=server.api_url,
        headers={"Authorization": f"token {tokens[0]}"},
        event_hooks={"response": [httpx.Response.raise_for_status]},
        timeout=60,
        trust_env=False,
    )


def _settings(server, tokens):
    where = {"target": server.url, "api_url": server.api_url}
    return tomlkit.dumps({**where, "tokens": tokens, "orgs": ORGS, "patience": {"lag": 3}})


def judge(peer, *options, folder=None):
    """Start the peer afresh, and return the exit status of a run against it."""
    with peer() as settings, NamedTemporaryFile("w", suffix=".toml") as file:
        file.write(settings)
        file.flush()
        command = [COMMAND, "run", f"--config={file.name}", "--profile=github", "--keep", *options]
        return subprocess.run(command, cwd=folder, check=False).returncode


def judge_whole(peer, *options):
    """A token of the emulator lasts 5,000 requests, so what is skipped gets a fresh start."""
    status, left = judge(peer, *options), []
    while (skipped := _skipped(status)) and skipped != left:
        left = skipped
        status = judge(peer, *options, "--failed", *(f"--requirement={id}" for id in left))
    return status


def _skipped(status):
    return [id for id, it in Finished(status, "", "", Path()).outcomes.items() if it == "skipped"]


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(judge_whole({"gitea": gitea, "emulator": emulator}[sys.argv[1]], *sys.argv[2:]))
