"""A replay script shows its fault on the faulty server, and not on the reference."""

import json
import os
import re
import subprocess

import pytest

from conformance.report.clients import works_with
from conformance.runner import execute
from conformance.settings import Settings
from conformance.spec.operations import operations
from conformance.spec.selection import Selection
from conformance.world.session import Session
from tests.commands import clawmem
from tests.doubles.bench import IMPATIENT, bench
from tests.doubles.tampering import ISSUE, on
from tests.faults.test_faults import FAULTS, requirement_of
from tests.scripted import Answer, relay

SOUND = {"no fault": []}


@pytest.fixture(scope="module")
def double():
    with bench() as running:
        yield running


def judged(url, ids, folder):
    session = Session(Settings(target=url, patience=IMPATIENT), Selection(ids=ids), seed=1)
    session.fail_fast = len(ids) == 1
    return execute(session, 1, lambda _: None, report_dir=folder).requirements


def replayed(script, url, **variables):
    """What the script prints of the request that it ends at."""
    command, env = ["sh", script, url], os.environ | variables
    done = subprocess.run(command, capture_output=True, text=True, env=env, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout[done.stdout.rindex("HTTP/1.") :]


def status(reply):
    return int(reply.split()[1])


def body(reply):
    return json.loads(reply.partition("\n\n")[2])


@pytest.mark.parametrize(
    ("fault", "shows"),
    [
        ("LABELS-002: a duplicate answers 409", lambda it: status(it) == 409),
        ("COMMENTS-011: the later comments go too", lambda it: len(body(it)) < 2),
        ("REPOS-034: declining only hides an invitation", lambda it: status(it) == 200),
        ("ISSUES-025: an edit turns CRLF into LF", lambda it: "\r\n" not in body(it)["body"]),
        ("IDENTITY-010: the start of a token is enough", lambda it: status(it) == 200),
    ],
)
def test_the_script_shows_the_fault_and_only_there(double, tmp_path, fault, shows):
    double.become(FAULTS[fault], "FAULTS", fault)
    [result] = double.suite.submit(judged, double.url, (requirement_of(fault),), tmp_path).result()
    script = tmp_path / result.findings[0].replay

    assert shows(replayed(script, double.url))
    double.become(__name__, "SOUND", "no fault")
    assert not shows(replayed(script, f"{double.url}/api/v3/"))


def _and_the_title_fades(call):
    call.ask("PATCH", call.path.removesuffix("/comments"), {"title": "Faded"})
    return call.forward()


FADING = {
    "a comment": [
        on("POST", f"{ISSUE}/comments", _and_the_title_fades, lambda it: b"Confirmed" in it.body)
    ]
}


def test_a_law_blames_the_write_and_its_script_ends_at_the_read(double, tmp_path):
    double.become(__name__, "FADING", "a comment")
    [result] = double.suite.submit(judged, double.url, ("COMMENTS-901",), tmp_path).result()
    script = tmp_path / result.findings[0].replay

    assert result.findings[0].routes == [str(operations()["issues/create-comment"])]
    cells = [cell for cell in works_with([result]) if cell.client == "mcp"]
    assert [cell.feature for cell in cells if cell.works is False] == ["teams"]
    assert body(replayed(script, double.url))["title"] == "Faded"
    double.become(__name__, "SOUND", "no fault")
    assert body(replayed(script, double.url))["title"] != "Faded"


def test_the_script_makes_what_an_earlier_check_had_made(double, tmp_path):
    fault = "ORGS-005: joining one team joins all"
    double.become(FAULTS[fault], "FAULTS", fault)
    ids = ("ORGS-003", "ORGS-005")  # The first makes the organization, and admits its members.
    _, result = double.suite.submit(judged, double.url, ids, tmp_path).result()
    script = tmp_path / result.findings[0].replay

    faulty = replayed(script, double.url)
    double.become(__name__, "SOUND", "no fault")
    assert ("-carol" in faulty, "-carol" in replayed(script, double.url)) == (True, False)
    assert "gravatar" not in script.read_text(), "an empty word was taken for an id"


def test_a_backends_text_is_never_run_and_supplied_tokens_stay_out(tmp_path, clawmem_server):
    hostile = b"'\"\n$(touch ran) `touch ran`; touch ran \x1b[2J"
    token = clawmem_server.agent().token

    def crashing(asked):
        return asked.path.endswith("/issues") and Answer(500, hostile, {"X-Trace": "abc"})

    with relay(clawmem_server.url, crashing) as target:
        options = ("--target", target.url, "--token", token, "--requirement", "ISSUES-001")
        run = clawmem(tmp_path, "run", *options)
        command = re.search("Replay: (.*)", run.out)[1]
        target.asked.clear()
        env = os.environ | {"CLAWMEM_CONFORMANCE_TOKENS": token}
        done = subprocess.run(["sh", "-c", command], cwd=tmp_path, env=env, capture_output=True)

    assert b"500" in done.stdout
    assert b"X-Trace: abc" in done.stdout
    assert b"\x1b" not in done.stdout
    assert {asked.headers["Authorization"] for asked in target.asked} == {f"token {token}"}
    assert token not in (tmp_path / "clawmem-report/replay/ISSUES-001.sh").read_text()
    assert not (tmp_path / "ran").exists()

    example = clawmem(tmp_path, "explain", "ISSUES-001", "--example").out
    last = example.partition("On the reference server:")[2].rpartition("\n\n")[2]
    assert re.match(r"alice +201  POST +/repos/\S+/issues\n", last)
    assert "< content-type: application/json" in last
    assert '"number": 1' in last
