"""Vercel's GitHub emulator, npm's `emulate@0.12.2`, on loopback. It keeps its data in memory."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from loadtests.benchmark.servers import HOST, Server, bare_environment, free_port, started

SCRIPT = "emulate/dist/index.js"  # Within node_modules.


def running_emulator(
    node: Path,
    script: Path,
    folder: Path,
    logins: Mapping[str, str],
    owners: Mapping[str, str] | None = None,
) -> AbstractContextManager[Server]:
    """Start it under Node 24, with a user's login for each token. A token lasts 5,000 requests.

    No route of its API creates an organization, so `owners` names each with its owner's login.
    """
    folder, port = folder.absolute(), free_port()
    folder.mkdir(exist_ok=True)
    seed = {
        "tokens": {token: {"login": login} for token, login in logins.items()},
        "github": {
            "users": [{"login": login} for login in dict.fromkeys(logins.values())],
            "orgs": [
                {"login": org, "members": [{"login": owner, "role": "admin"}]}
                for org, owner in (owners or {}).items()
            ],
        },
    }
    (folder / "seed.json").write_text(json.dumps(seed))
    address = ["--host", HOST, "--port", str(port), "--base-url", f"http://{HOST}:{port}"]
    return started(
        [node.absolute(), script.absolute(), "start", "-s", "github", "--seed=seed.json", *address],
        port=port,
        prefix="",
        ready_path="/rate_limit",
        log=folder / "emulator.log",
        options={"cwd": folder, "env": bare_environment(folder)},
    )
