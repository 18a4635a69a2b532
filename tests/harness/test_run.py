"""`clawmem-conformance run`, from the outside."""

import secrets
from itertools import count
from xml.etree import ElementTree

import pytest

from conformance.spec.catalogue import catalogue
from conformance.spec.operations import operations
from tests.commands import clawmem
from tests.scripted import HANG_UP, Answer, relay, scripted


def refusing(method, ending, status=500):
    def interfere(asked):
        if asked.method == method and asked.path.partition("?")[0].endswith(ending):
            return Answer(
                status, {"message": "[red]no\x1b[2J", "echo": asked.headers["Authorization"]}
            )
        return None

    return interfere


def test_the_reference_server_meets_every_requirement(tmp_path):
    run = clawmem(tmp_path, "run", "--seed", 1)

    assert run.status == 0, run.out
    assert (run.report["format"], run.report["verdict"]) == (1, "conforms")
    assert list(run.outcomes) == list(catalogue())
    unmet = {id: outcome for id, outcome in run.outcomes.items() if outcome != "passed"}
    assert set(unmet.values()) <= {"unsupported"}, run.out
    assert {catalogue()[id].capability for id in unmet} <= {"semantic-search", None}
    measured = [name for it in run.report["requirements"] for name in it.get("measurements", ())]
    assert [name for name in measured if name.startswith("not offered")] == []
    assert max(run.report["requests"]["by_account"].values()) <= 5_000
    assert run.report["requests"]["total"] <= 20_000
    assert run.report["operations"] == {str(it): True for it in operations().values()}
    assert [cell for cell in run.report["works_with"] if not cell["works"]] == []
    suites = ElementTree.parse(tmp_path / "clawmem-report" / "junit.xml").getroot()
    assert (suites.get("tests"), suites.get("failures")) == (str(len(catalogue())), "0")


def test_a_failure_says_what_went_wrong_and_blocks_what_builds_on_it(tmp_path, clawmem_server):
    selection = ["--requirement", "ISSUES-001", "--requirement", "COMMENTS-001"]
    with relay(clawmem_server.url, refusing("POST", "/issues")) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, "--seed", 7, *selection)

    assert run.status == 1
    assert run.outcomes == {"ISSUES-001": "failed", "COMMENTS-001": "blocked"}
    for part in (
        f"ISSUES-001 (MUST): {catalogue()['ISSUES-001'].text}",
        'got       500 {"message": "[red]no',
        "Route:  POST /repos/{owner}/{repo}/issues",
        "  alice  200  GET    /repos/",
        "> bob    500  POST   /repos/",
        f"--target {target.url} --seed 7 --requirement ISSUES-001 --keep",
        "Blocked (fix ISSUES-001 first): COMMENTS-001",
    ):
        assert part in run.out
    suites = ElementTree.parse(tmp_path / "clawmem-report" / "junit.xml").getroot()
    assert (suites.get("failures"), suites.get("errors")) == ("1", "1")
    written = run.out + "".join(f.read_text() for f in (tmp_path / "clawmem-report").rglob("*.*"))
    tokens = {asked.headers.get("Authorization", "").split(" ")[-1] for asked in target.asked} - {
        ""
    }
    assert tokens
    assert not [token for token in tokens if token in written]
    assert "\x1b" not in written


def test_the_report_counts_every_request_by_its_caller(tmp_path, clawmem_server):
    with relay(clawmem_server.url) as target:
        options = ["--requirement", "REPOS-015", "--requirement", "GIT-004"]
        run = clawmem(tmp_path, "run", "--target", target.url, *options)

    sent = run.report["requests"]
    unsigned = [asked for asked in target.asked if "Authorization" not in asked.headers]
    assert (sent["total"], sent["anonymous"]) == (len(target.asked), len(unsigned))
    assert sum(sent["by_account"].values()) == sent["total"] - sent["anonymous"]
    assert sorted(sent["by_account"]) == sorted(run.report["cleanup"]["accounts"])
    for text in (run.out, (tmp_path / "clawmem-report" / "summary.md").read_text()):
        assert f"Sent {sent['total']} requests" in text


@pytest.mark.parametrize(
    ("route", "requirement"), [("/search/issues", "SEARCH-001"), (".issues.git/", "GIT-060")]
)
def test_a_dropped_connection_is_neither_lag_nor_absence(
    tmp_path, clawmem_server, route, requirement
):
    turns = count()

    def dropping(asked):
        is_lucky = requirement == "SEARCH-001" and route in asked.path and next(turns) > 0
        return route in asked.path and not is_lucky and HANG_UP

    with relay(clawmem_server.url, dropping) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, "--requirement", requirement)
    assert (run.status, run.outcomes) == (1, {requirement: "failed"})


def test_a_server_may_hang_up_on_an_oversized_body(tmp_path, clawmem_server):
    with relay(clawmem_server.url, lambda asked: len(asked.body) > 2**20 and HANG_UP) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, "--requirement", "PROTOCOL-035")
    assert run.outcomes == {"PROTOCOL-035": "passed"}


def test_a_blocked_must_is_no_verdict(tmp_path, clawmem_server):
    with relay(clawmem_server.url, refusing("POST", "/user/repos")) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, "--requirement", "ISSUES-001")
    assert (run.status, run.outcomes) == (2, {"ISSUES-001": "blocked"})
    assert "fix REPOS-001 first" in run.out


def test_fail_fast_stops_at_the_first_failed_must(tmp_path, clawmem_server):
    options = ["--requirement", "ISSUES-001", "--area", "labels", "--fail-fast"]
    with relay(clawmem_server.url, refusing("POST", "/issues")) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, *options)
    assert run.status == 1
    assert run.outcomes.pop("ISSUES-001") == "failed"
    assert {o for id, o in run.outcomes.items() if id != "ISSUES-001"} == {"skipped"}


@pytest.mark.parametrize(
    "body",
    [
        dict,
        lambda: b"<html>",
        lambda: {"login": secrets.token_hex(4), "token": secrets.token_hex(20)},
    ],
    ids=["empty", "html", "registers"],
)
def test_a_server_that_answers_200_to_everything_passes_nothing(tmp_path, body):
    (tmp_path / "quick.toml").write_text("[patience]\nlag = 0.1")
    with scripted(lambda _: Answer(200, body())) as target:
        options = ["--target", target.url, "--config", "quick.toml", "--depth", "smoke"]
        run = clawmem(tmp_path, "run", *options)
    assert run.status in (1, 2)
    assert "error" not in run.outcomes.values()
    assert [id for id, outcome in run.outcomes.items() if outcome == "passed"] == []


def test_what_cannot_be_judged_exits_2_with_one_line(tmp_path, clawmem_server, closed_port):
    (tmp_path / "bad.toml").write_text("tarjet = 1")
    token = clawmem_server.agent().token
    ours = ["--target", clawmem_server.url]
    for arguments, cause in [
        (["--target", closed_port], f"cannot reach {closed_port}"),
        ([*ours, "--token", "not-a-real-token"], "token 1 is not accepted"),
        ([*ours, "--token", token, "--token", token], "two tokens belong to"),
        (["--target", f"{clawmem_server.url}/elsewhere"], "no identities"),
        (["--target", ""], "the target must look like"),
        (["--token", token], "need a target"),
        (["--config", "bad.toml"], "did you mean target?"),
        (["--config", "absent.toml"], "cannot read absent.toml"),
        (["--area", "isues"], "did you mean issues?"),
    ]:
        run = clawmem(tmp_path, "run", *arguments)
        assert (run.status, run.out, run.err.count("\n")) == (2, "", 1), run.err
        assert cause in run.err
        assert "not-a-real-token" not in run.err


def test_too_few_tokens_leave_a_must_unjudged(tmp_path, clawmem_server):
    options = ["--token", clawmem_server.agent().token, "--requirement", "REPOS-003"]
    run = clawmem(tmp_path, "run", "--target", clawmem_server.url, *options)
    assert (run.status, run.outcomes) == (2, {"REPOS-003": "skipped"})
    assert "accounts, and has 1" in run.out


@pytest.mark.parametrize(
    ("declared", "outcome", "status"),
    [("", "unsupported", 0), ("self-registration = true", "failed", 1)],
)
def test_an_absent_capability_fails_only_if_declared(
    tmp_path, clawmem_server, declared, outcome, status
):
    tokens = [clawmem_server.agent().token for _ in range(6)]
    (tmp_path / "s.toml").write_text(f"tokens = {tokens}\n[capabilities]\n{declared}")
    options = ["--config", "s.toml", "--requirement", "IDENTITY-001", "--requirement", "REPOS-001"]
    with relay(clawmem_server.url, refusing("POST", "/agents", 404)) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, *options)
    assert (run.status, run.outcomes) == (status, {"IDENTITY-001": outcome, "REPOS-001": "passed"})
    assert run.report["capabilities"] == {"self-registration": False}
