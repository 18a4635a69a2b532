"""`clawmem_server` and `Server`, as another project meets them."""

import subprocess
import sys

import httpx
import pytest

from clawmem_conformance import Server
from tests.server.agents import Caller

SEED = """format = 1
account = [{ login = "ann", token = "secret" }]
[[repo]]
name = "ann/notes"
issue = [{ type = "memory", by = "ann", text = "Seeded" }]
page = [{ slug = "home", by = "ann", text = "Seeded" }]
"""
NEWLY_IMPORTED = """
import sys, pytest
before = set(sys.modules)
import clawmem_conformance
print(*set(sys.modules) - before)
"""


def test_the_plugin_imports_nothing_that_pytest_has_not():
    done = subprocess.run([sys.executable, "-c", NEWLY_IMPORTED], capture_output=True, text=True)
    assert done.stdout.split() == ["clawmem_conformance"], done.stderr


def test_reset_returns_to_the_seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "seed.toml").write_text(SEED)
    (tmp_path / "flask.py").write_text("raise SystemExit('the project shadowed a package')")
    with Server("--seed-file", "seed.toml") as server:
        with httpx.Client(base_url=server.url, trust_env=False, verify=False) as client:
            ann, visitor = Caller(client, "secret"), server.agent()
            ann.post("/repos/ann/notes/issues", title="Later", labels=["x"], body="See #1")
            ann.put("/repos/ann/notes/wiki/pages/later", body="Later")
            ann.post("/user/orgs", login="acme")
            ann.post("/orgs/acme/invitations", invitee_login=visitor.login)

            server.reset()

            assert Caller(client, visitor.token).status("GET", "/user") == 401
            assert ann.status("GET", "/orgs/acme") == 404
            found = ann.get("/search/issues", q="later seeded")["items"]
            assert [it["title"] for it in found] == ["Memory: Seeded"]
            assert [it["slug"] for it in ann.get("/repos/ann/notes/wiki/pages")] == ["home"]
            assert ann.post("/repos/ann/notes/issues", title="Next")["number"] == 2
    with pytest.raises(RuntimeError, match="only inside `with"):
        server.agent()


def test_a_bad_option_says_why_the_server_did_not_start():
    with pytest.raises(RuntimeError, match="70000 is not in the range"), Server("--port", 70000):
        pass


def test_a_server_that_was_not_entered_says_so():
    with pytest.raises(RuntimeError, match="only inside `with"):
        Server().agent()


def test_a_bad_prefix_says_why(clawmem_server):
    with pytest.raises(ValueError, match="prefix_login must be"):
        clawmem_server.agent("not a login")
