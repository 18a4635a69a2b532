"""The settings that `serve` prints. tests/interop tries those of gh and git."""

import json
import shlex
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from reference_server.client_settings import describe
from reference_server.seeding.loading import Identity
from tests.server.agents import Caller
from tests.server.processes import running

SHOW = shlex.join([sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"])


def test_a_shell_reads_every_value_back_unchanged(tmp_path):
    origin, token = "http://[::1]:8077", """a'b"$(touch-me)`x`;\\*!"""
    people = [Identity("boss", "human", "x", "boss/memory"), Identity("a", "agent", token, "a/b")]
    stubs = 'openclaw() { printf "%s\\n" "$4"; }; git() { printf "%s\\n" "$3"; }'
    script = f"{stubs}\n{describe(origin, people)}\n{SHOW}"
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    *arguments, variables = done.stdout.splitlines()
    header = f"http.{origin}/.extraHeader=Authorization: token {token}"
    assert arguments == [origin, origin, token, "a/b", header, header]
    assert json.loads(variables).items() >= {
        ("CLAWMEM_BASE_URL", origin),
        ("CLAWMEM_GIT_BASE_URL", origin),
        ("CLAWMEM_CONSOLE_BASE_URL", origin),
        ("HTTPS_PROXY", origin),
        ("CLAWMEM_TOKEN", token),
        ("CLAWMEM_DEFAULT_REPO", "a/b"),
        ("GH_TOKEN", token),
    }


def test_each_plugin_that_makes_console_links_is_given_our_console():
    blocks = describe("http://here", []).split("\n\n")
    told = [it.split()[1] for it in blocks if "CLAWMEM_CONSOLE_BASE_URL=http://here" in it]
    assert told == ["MCP", "Hermes"]


def test_a_plain_start_prints_an_account_that_works():
    with running("--temporary") as server:
        line = next(it for it in server.process.stdout if "CLAWMEM_BASE_URL" in it)
        told = dict(word.split("=", 1) for word in shlex.split(line)[1:])
        assert told["CLAWMEM_BASE_URL"] == server.url
        issues = f"/repos/{told['CLAWMEM_DEFAULT_REPO']}/issues"
        assert Caller(server.client, told["CLAWMEM_TOKEN"]).post(issues, title="t")["number"] == 1


def test_the_server_that_gh_is_given_as_a_proxy_opens_no_tunnel(clawmem_server):
    address = urlsplit(clawmem_server.url)
    with closing(HTTPConnection(address.netloc, timeout=30)) as connection:
        connection.set_tunnel(address.hostname, address.port)
        with pytest.raises(OSError, match="Tunnel connection failed: 4"):
            connection.connect()
