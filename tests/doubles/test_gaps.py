"""What a backend lacks is one failure, found once, and a baseline can hold it to the rest."""

from datetime import UTC, datetime, timedelta

from conformance.client.target import Patience
from conformance.report.baseline import load_baseline, write_baseline
from conformance.report.summary import cost_lines
from conformance.spec.catalogue import catalogue
from conformance.spec.selection import Selection
from tests.doubles import gaps
from tests.doubles.bench import complaints, outcomes

SEARCHING = ("REPOS-024", "SEARCH-001", "SEARCH-009", "SEARCH-022")


def become(double, backend):
    double.become(gaps.__name__, "BACKENDS", backend)


def baseline_of(report, tmp_path):
    write_baseline(tmp_path / "known.toml", report.requirements)
    return load_baseline(tmp_path / "known.toml")


def searches_in(report):
    findings = [it for result in report.requirements for it in result.findings if it.transcript]
    return [sum("/search/" in it.target for it in finding.transcript) for finding in findings]


def test_a_missing_route_fails_one_requirement_and_is_not_polled(double):
    become(double, "no search")

    report = double.judge_only(*SEARCHING, patience=Patience(lag=20))

    assert outcomes(report) == dict.fromkeys(SEARCHING, "blocked") | {"SEARCH-001": "failed"}
    assert {result.findings[0].blocked_by for result in report.requirements} == {"SEARCH-001", None}
    assert set(searches_in(report)) == {1}


def test_a_route_that_names_something_is_waited_for_once(double):
    become(double, "no timeline")

    report = double.judge_only("ISSUES-053", patience=Patience(lag=0.5))

    asked = [
        sum("/timeline" in it.target for it in finding.transcript)
        for finding in report.requirements[0].findings
    ]
    assert asked[0] > 1
    assert set(asked[1:]) == {1}


def test_what_a_baseline_has_as_blocked_may_not_fail_later(double, tmp_path):
    become(double, "no search")
    baseline = baseline_of(double.judge_only(*SEARCHING), tmp_path)
    for selected in (SEARCHING, ["SEARCH-009"]):
        assert double.judge_only(*selected, baseline=baseline).verdict == "conforms"

    become(double, "a search that finds nothing")
    report = double.judge_only("SEARCH-001", "SEARCH-022", baseline=baseline)

    assert outcomes(report) == {"SEARCH-001": "known-failure", "SEARCH-022": "failed"}


def test_a_baseline_just_written_excuses_the_run_that_it_came_from(double, tmp_path):
    become(double, "no organizations or wiki")
    selection = Selection(ids=("REPOS-020", "WIKI-003", "WIKI-011", "ACCESS-107", "ACCESS-209"))
    first = double.judge(selection)

    report = double.judge(selection, baseline=baseline_of(first, tmp_path))

    assert (first.verdict, report.verdict) == ("does-not-conform", "conforms"), report.reason


def test_the_laws_judge_what_a_backend_has_and_fail_one_requirement_for_each_gap(double):
    become(double, "memories alone")
    lacking = {"ISSUES-044", "ISSUES-051", "WIKI-003", "GIT-002", "ORGS-001"}
    laws = {id for id in catalogue() if "-90" in id}
    held = {id for id in laws if id.startswith(("ISSUES", "LABELS", "COMMENTS", "SEARCH"))}
    held |= {"ISSUES-008", "ISSUES-070", "REPOS-905", "CONTRACT-009", "LIFECYCLE-001"}

    report = double.judge_only(*lacking, *laws, *held)

    found = outcomes(report)
    unmet = {id for id, it in found.items() if it in ("failed", "error")}
    assert unmet == lacking, complaints(report)
    assert {id for id, it in found.items() if it == "passed"} >= held
    assert "passed" not in {found[id] for id in laws if id.startswith(("WIKI", "GIT", "PULLS"))}
    assert double.crashes() == []


def test_a_detail_or_an_order_that_is_lacking_fails_its_should(double):
    become(double, "no details or orders")
    lacking = {f"ISSUES-0{it}" for it in (18, 20, 40, 48, 58, 59, 65)}
    lacking |= {"COMMENTS-017", "COMMENTS-020", "PULLS-032", "ORGS-081"}

    report = double.judge_only(*lacking)

    assert outcomes(report) == dict.fromkeys(lacking, "failed")
    assert double.crashes() == []


def test_a_spent_quota_is_reported_with_what_is_left_and_when(double):
    become(double, "no anonymous quota")

    report = double.judge_only("REPOS-001", "ACCESS-304")

    assert outcomes(report) == {"REPOS-001": "passed", "ACCESS-304": "skipped"}
    assert report.requirements[1].findings[0].retry_at > datetime.now(UTC) + timedelta(minutes=50)
    assert "Quota spent for (anonymous): 1 requirement left (ACCESS-304)" in cost_lines(report)[1]


def test_a_leak_to_a_stranger_is_found_though_the_anonymous_quota_is_spent(double):
    become(double, "no anonymous quota, and a leak")

    findings = double.judge_only("ACCESS-304").requirements[0].findings

    assert any("stranger" in it.expected and it.got.startswith("200") for it in findings)


def test_429_for_ever_is_waited_for_once_in_a_run(double):
    become(double, "429 for ever")

    report = double.judge(Selection(areas=("workspace",)), patience=Patience(rate_limit=1))

    assert report.verdict == "could-not-judge"
    assert set(outcomes(report).values()) == {"skipped"}
    # One for each second at most, where each check's own wait would send two.
    assert max(report.requests.by_account.values()) <= 2 + report.seconds


def test_the_github_profile_asks_of_collaborators_only_what_github_documents(double):
    become(double, "GitHub's collaborators")
    ids = ("REPOS-004", "REPOS-006", "REPOS-035", "REPOS-042", "REPOS-046", "ORGS-052")

    report = double.judge(Selection(profile="github", ids=ids), patience=Patience(lag=20))

    assert outcomes(report) == dict.fromkeys(ids, "passed")


def test_a_backend_that_keeps_every_repository_private_fails_no_must(double):
    become(double, "no public repositories")

    report = double.judge_only("REPOS-015", "REPOS-048")

    assert outcomes(report) == {"REPOS-015": "unsupported", "REPOS-048": "failed"}


def test_lacking_what_a_should_asks_for_spares_the_must_beside_it(double):
    become(double, "no revoking by value")

    report = double.judge_only("IDENTITY-014", "IDENTITY-015")

    assert outcomes(report) == {"IDENTITY-014": "passed", "IDENTITY-015": "failed"}


def test_a_stale_read_takes_the_blame_for_the_writes_that_it_hides(double):
    double.become("tests.faults.pulls", "FAULTS", "PULLS-020: a pull request is cached")
    writes = ("PULLS-004", "PULLS-028")

    report = double.judge_only("PULLS-001", *writes)

    assert outcomes(report) == dict.fromkeys(writes, "passed") | {"PULLS-001": "failed"}


def test_what_a_failed_check_left_behind_fails_no_other(double):
    become(double, "a label that spoils its list")

    report = double.judge_only("PROTOCOL-032", "PROTOCOL-033")

    assert outcomes(report) == {"PROTOCOL-032": "failed", "PROTOCOL-033": "passed"}


def test_refusals_are_not_left_to_a_standing_that_the_backend_lacks(double):
    become(double, "no teams, and a leak")

    assert double.result("ACCESS-006").outcome == "failed"
    assert double.crashes() == []


def test_wrong_data_beside_a_should_may_be_lag(double):
    become(double, "a late index of repositories")

    (result,) = double.judge_only("SEARCH-038", patience=Patience(lag=2)).requirements

    assert result.findings[0].spares == "SEARCH-903"


def test_a_wrong_list_does_not_make_a_right_read_stale(double):
    become(double, "pages listed with another sha")

    assert outcomes(double.judge_only("WIKI-002")) == {"WIKI-002": "passed"}
