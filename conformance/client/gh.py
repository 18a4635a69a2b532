"""Runs the real `gh` as one actor: cut off from the user's set-up, bounded, and recorded."""

import json
import os
import shlex
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.gh_bridge import HOST, bridged
from conformance.client.git_program import Outcome, basic_credentials, run_program
from conformance.client.transcript import Exchange
from conformance.errors import Unsupported


class _World(Protocol):
    @property
    def at_exit(self) -> ExitStack: ...


class Gh:
    """`Gh(world, alice).run("issue", "list", "-R", repo.full_name).expect_ok()`.

    Whatever the target, gh knows it as `HOST`: give `auth status` the arguments `-h`, `HOST`.
    """

    def __init__(self, world: _World, agent: Agent) -> None:
        program = shutil.which("gh")
        if program is None:
            raise Unsupported("gh is not installed, or not on the PATH")
        home = TemporaryDirectory(prefix="clawmem-gh-", ignore_cleanup_errors=True)
        self.home = Path(world.at_exit.enter_context(home))  # Commands run here; clones land here.
        self._program, self._agent = program, agent

    def run(self, *arguments: str, stdin: str = "", folder: Path | None = None) -> Outcome:
        """Return however the command ended. Its requests precede it in the transcript."""
        agent, command = self._agent, shlex.join(arguments)
        patience = agent.http.connection.target.patience
        limit = patience.reply + patience.rate_limit
        with bridged(agent.http) as bridge:
            env = environment(self.home, agent.login, agent.token, bridge.url, bridge.url)
            words = [self._program, *arguments]
            done = run_program(words, folder or self.home, env, stdin.encode(), limit)
        messages = done.stderr.decode(errors="replace")
        received = messages if done.returncode else done.stdout.decode(errors="replace")
        exchange = agent.http.transcript.record(
            Exchange(agent.http.actor, "gh", command, done.returncode, stdin, received, signed=True)
        )
        if bridge.failures:
            raise bridge.failures[0]
        status = bridge.statuses[-1] if bridge.statuses else None
        return Outcome(f"gh {command}", done.returncode, done.stdout, messages, status, exchange)

    def json(self, *arguments: str) -> Any:
        """What a command that must succeed prints, with each object as a `Doc`."""
        outcome = self.run(*arguments).expect_ok()
        try:
            return json.loads(outcome.output, object_hook=Doc)
        except ValueError:
            raise outcome.violation(f"`{outcome.command}` to print JSON") from None


def environment(home: Path, login: str, token: str, proxy: str, dead_end: str) -> dict[str, str]:
    """All that gh and its git are told. `proxy` answers for `HOST`; `dead_end` refuses the rest."""
    proxies = {"HTTP_PROXY": proxy, "HTTPS_PROXY": dead_end}
    return {
        **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
        **proxies,
        **{name.lower(): url for name, url in proxies.items()},
        "HOME": str(home),
        "USERPROFILE": str(home),
        "TMPDIR": str(home),
        "GH_HOST": HOST,
        "GH_TOKEN": token,
        "GH_TELEMETRY": "false",
        "GH_NO_UPDATE_NOTIFIER": "1",
        "GH_PROMPT_DISABLED": "1",
        "GIT_CEILING_DIRECTORIES": str(home.parent),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_TERMINAL_PROMPT": "0",
        # gh's credential helper gives git nothing for this host.
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"http.http://{HOST}/.extraHeader",
        "GIT_CONFIG_VALUE_0": f"Authorization: Basic {basic_credentials(login, token)}",
    }
