"""What `serve` prints after its URL: each client's settings, as lines for a POSIX shell."""

from collections.abc import Sequence
from shlex import join, quote

from reference_server.seeding.loading import Identity

_GH_HOST = "github.localhost"  # The only host to which gh speaks plain HTTP.
_OPENCLAW = "plugins.entries.clawmem.config"
_NOBODY = Identity("LOGIN", "agent", "TOKEN", "LOGIN/memory")


def describe(origin: str, identities: Sequence[Identity]) -> str:
    """The settings are the first agent's."""
    agents = [it for it in identities if it.kind == "agent"]
    login, _, token, repo = (*agents, *identities, _NOBODY)[0]
    account = {"CLAWMEM_TOKEN": token, "CLAWMEM_DEFAULT_REPO": repo}
    header = f"Authorization: token {token}"
    clone = ["git", "clone", "-c", f"http.{origin}/.extraHeader={header}"]
    blocks = {
        "MCP server and Claude Code plugin": [_export(CLAWMEM_BASE_URL=origin, **account)],
        "Hermes": [_export(CLAWMEM_GIT_BASE_URL=origin, **account)],
        "OpenClaw": [
            join(["openclaw", "config", "set", f"{_OPENCLAW}.{key}", value])
            for key, value in (
                ("baseUrl", origin),
                ("agents.main.token", token),
                ("agents.main.defaultRepo", repo),
            )
        ],
        "gh, in a shell of its own: other programs obey the proxy settings too": [
            _export(GH_HOST=_GH_HOST, GH_TOKEN=token, GH_REPO=repo),
            _export(HTTP_PROXY=origin, http_proxy=origin, NO_PROXY="", no_proxy=""),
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
