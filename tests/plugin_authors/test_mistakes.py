"""Slips on the command lines of `serve` and `human`."""

import pytest
from click.testing import CliRunner

from reference_server.cli import serve
from reference_server.human_cli import human


@pytest.fixture(autouse=True)
def hosts(tmp_path, monkeypatch):
    """Those that the server was asked to listen on. It never starts."""
    asked = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "reference_server.serving.serve", lambda _, host, *a, **k: asked.append(host)
    )
    return asked


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        (serve, ["--host", ""], "--host takes a name or an address"),
        (serve, ["--host", "http://localhost"], "no scheme or port"),
        (serve, ["--host", "localhost:8077"], "no scheme or port"),
        (serve, ["--data", ""], "'--data': it is empty"),
        (serve, ["--data", __file__], "is a file"),
        (human, ["ann", "--data", ""], "'--data': it is empty"),
        (human, ["ann@example.com", "--data", "data"], "Error: login must be"),
    ],
)
def test_a_slip_is_named(command, arguments, message):
    done = CliRunner().invoke(command, arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize("host", ["localhost", "my-box.lan", "0.0.0.0", "::", "::1", "fe80::1%lo"])
def test_names_and_addresses_are_hosts(hosts, host):
    assert CliRunner().invoke(serve, ["--temporary", "--host", host]).exit_code == 0
    assert hosts == [host]


def test_human_says_whose_token_it_printed(tmp_path):
    done = CliRunner().invoke(human, ["ann", "--data", "misspelt"])
    assert len(done.stdout.split()) == 1
    assert str(tmp_path.resolve() / "misspelt") in done.stderr
