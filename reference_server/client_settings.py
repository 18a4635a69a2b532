"""What `serve` prints: its URL and each client's settings, for a POSIX shell or as JSON."""

import json
from collections.abc import Sequence
from shlex import join, quote

from reference_server.options import Options
from reference_server.protocols import control
from reference_server.protocols.targets import API_PREFIX
from reference_server.seeding.loading import Identity

_GH_HOST = "github.localhost"  # The only host to which gh speaks plain HTTP.
_OPENCLAW = "plugins.entries.clawmem.config"
_NOBODY = Identity("LOGIN", "agent", "TOKEN", "LOGIN/memory")


def announcement(origin: str, identities: Sequence[Identity], options: Options) -> str:
    if not options.json:
        return f"ClawMem reference server ready at {origin}\n{describe(origin, identities)}\n"
    told = {
        "format": 1,
        "url": origin,
        "api_url": origin + API_PREFIX,
        "control_url": origin + control.PREFIX if options.control_key else None,
        "accounts": [it._asdict() for it in identities],
    }
    return f"{json.dumps(told)}\n"


def describe(origin: str, identities: Sequence[Identity]) -> str:
    """The settings are the first agent's. They leave no default that sends its token elsewhere."""
    agents = [it for it in identities if it.kind == "agent"]
    login, _, token, repo = (*agents, *identities, _NOBODY)[0]
    account = {"CLAWMEM_TOKEN": token, "CLAWMEM_DEFAULT_REPO": repo}
    account["CLAWMEM_CONSOLE_BASE_URL"] = origin  # A console link carries the token.
    header = f"Authorization: token {token}"
    clone = ["git", "clone", "-c", f"http.{origin}/.extraHeader={header}"]
    blocks = {
        "MCP server and Claude Code plugin": [_export(CLAWMEM_BASE_URL=origin, **account)],
        "Hermes": [_export(CLAWMEM_GIT_BASE_URL=origin, **account)],
        "OpenClaw": [
            join(["openclaw", "config", "set", f"{_OPENCLAW}.{key}", value])
            for key, value in (
                ("baseUrl", origin),
                ("agents.main.baseUrl", origin),  # An agent's own outranks the plugin's.
                ("agents.main.token", token),
                ("agents.main.defaultRepo", repo),
            )
        ],
        "gh, in a shell of its own: other programs obey the proxy settings too": [
            _export(GH_HOST=_GH_HOST, GH_TOKEN=token, GH_REPO=repo),
            _export(HTTP_PROXY=origin, http_proxy=origin, NO_PROXY="", no_proxy=""),
            # `gh auth status` also tries the token on github.com. We refuse to be that tunnel.
            _export(HTTPS_PROXY=origin, https_proxy=origin),
            _export(GH_TELEMETRY="false", GH_NO_UPDATE_NOTIFIER="1"),
            _export(GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0=f"http.http://{_GH_HOST}/.extraHeader"),
            _export(GIT_CONFIG_VALUE_0=header),
        ],
        "git: the files, then the history of the memories": [
            join([*clone, f"{origin}/{repo}{suffix}"]) for suffix in (".git", ".issues.git")
        ],
    }
    lines = [f"\n# Settings for {login}. To inspect its memory, open that URL and give the token."]
    if not identities:
        lines.append("# No seeded token works. Register with POST /agents, and fill these in.")
    for client, settings in blocks.items():
        lines += [f"\n# {client}", *settings]
    if len(identities) > 1:
        lines += [
            "\n# Every token",
            *(f"# {it.token}  {it.login} ({it.kind})" for it in identities),
        ]
    return "\n".join(lines)


def _export(**variables: str) -> str:
    return " ".join(["export", *(f"{name}={quote(value)}" for name, value in variables.items())])
