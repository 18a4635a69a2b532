"""Which clients work: the data, what is concluded from results, and a small real backend."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from clawmem_conformance import Server
from conformance.model.sweep import CHAPTERS
from conformance.report.clients import rows, works_with
from conformance.report.deciding import decide
from conformance.report.model import Finding
from conformance.spec.catalogue import catalogue
from conformance.spec.clients import clients, requirements_of
from conformance.spec.operations import operations
from tests.authors.results import blocked, failed, result
from tests.authors.small_backend import small_backend
from tests.commands import COMMAND, clawmem, execute
from tests.scripted import Answer, relay

MEMORY_FEATURES = ["bootstrap", "store", "recall", "update", "forget"]
COMMENTS = "/repos/a/b/issues/1/comments"
LOCKING, EDITING = (str(operations()[id]) for id in ("issues/lock", "issues/update"))


def test_features_name_requirements_and_routes_that_exist():
    for features in clients().values():
        for feature in features.values():
            assert set(feature.needs + feature.guards) - catalogue().keys() == set()
            assert set(feature.routes) - operations().keys() <= {"graphql", "git"}


@pytest.mark.parametrize("client", clients())
def test_a_client_is_guarded_by_every_law_about_its_routes(client):
    features = clients()[client].values()
    routes = {route for feature in features for route in feature.routes}
    areas = {catalogue()[id].area for feature in features for id in feature.needs}
    uses = (use for it in CHAPTERS for use in (*it.steps, *it.doors, *it.varied))
    laws = {id for use in uses if use.route in routes for id in use.requirements if "-90" in id}
    assert {id for id in laws if catalogue()[id].area in areas} - requirements_of(client) == set()


def test_the_mcp_server_needs_no_graphql_git_pull_requests_or_wiki():
    areas = {catalogue()[id].area for id in requirements_of("mcp")}
    assert areas & {"graphql", "git", "pulls", "wiki"} == set()


def test_the_readme_shows_every_feature_of_every_client():
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    for client, features in clients().items():
        [row] = [line for line in readme.splitlines() if line.startswith(f"| `{client}` |")]
        assert f"| {', '.join(features)} |" in row


def all_pass_but(*results):
    given = {it.id: it for it in results}
    return [given.get(id) or result(id) for id in catalogue()]


def broken_at(*routes):
    return Finding("a check", "failed", routes=list(routes))


def unmet(outcome):
    return Finding("a check", outcome)


@pytest.mark.parametrize(
    ("given", "feature", "works", "fix"),
    [
        (result("LABELS-002", failed()), "store", False, "LABELS-002"),
        (result("LABELS-002", failed()), "forget", True, None),
        (result("LABELS-002", failed(), outcome="known-failure"), "store", False, "LABELS-002"),
        (result("LABELS-002", blocked("ISSUES-001")), "store", False, "ISSUES-001"),
        (result("LABELS-002", blocked("WIKI-001")), "store", None, "WIKI-001"),
        (result("LABELS-002", blocked("WIKI-001"), checks=2), "store", True, None),
        (result("LABELS-002", unmet("skipped")), "store", None, None),
        (result("SEARCH-033", unmet("unsupported")), "recall", False, "SEARCH-033"),
        (result("SEARCH-036", unmet("unsupported")), "recall", True, None),
        (result("ACCESS-001", failed("GET", COMMENTS, 200)), "recall", False, "ACCESS-001"),
        (result("ACCESS-001", unmet("error")), "recall", None, None),
        (result("ACCESS-001", blocked("ORGS-001")), "recall", True, None),
        (result("ACCESS-001", blocked("ORGS-001")), "teams", False, "ORGS-001"),
        (result("ISSUES-901", broken_at(LOCKING)), "update", True, None),
        (result("ISSUES-901", broken_at(LOCKING, EDITING)), "update", False, "ISSUES-901"),
        (result("ISSUES-901", broken_at(LOCKING, EDITING)), "recall", True, None),
        (result("ACCESS-001", broken_at(LOCKING)), "recall", False, "ACCESS-001"),
        (result("SCENARIOS-005", failed("POST", COMMENTS, 404)), "forget", True, None),
        (result("SCENARIOS-005", failed("GET", "/user", 500)), "forget", False, "SCENARIOS-005"),
    ],
)
def test_what_one_result_shows_of_a_feature(given, feature, works, fix):
    table = works_with(all_pass_but(given))
    [cell] = [cell for cell in table if (cell.client, cell.feature) == ("mcp", feature)]
    assert (cell.works, cell.fix) == (works, fix)


def test_a_feature_that_was_selected_in_part_is_not_said_to_work():
    assert {row["yes"] for _, row in rows(works_with([result("REPOS-001")]))} == {""}


@pytest.mark.parametrize(
    ("given", "client", "verdict"),
    [
        (result("IDENTITY-024", failed()), "mcp", "conforms"),
        (result("IDENTITY-024", failed()), "claude-code", "does-not-conform"),
        (result("IDENTITY-024", failed(), outcome="known-failure"), "claude-code", "conforms"),
        (result("PROTOCOL-024", failed()), "mcp", "does-not-conform"),
        (result("PROTOCOL-022", failed()), "mcp", "conforms"),
        (result("PROTOCOL-022", failed()), "hermes", "does-not-conform"),
        (result("SEARCH-033", unmet("unsupported")), "hermes", "does-not-conform"),
        (result("ACCESS-013", unmet("skipped")), "mcp", "could-not-judge"),
    ],
)
def test_the_verdict_is_for_the_client(given, client, verdict):
    assert decide(all_pass_but(given), None, (client,))[0] == verdict
    assert decide(all_pass_but(given), "it was interrupted", (client,))[0] != "conforms"


def test_the_small_backend_serves_the_memory_features_and_no_others(tmp_path):
    (tmp_path / "quick.toml").write_text("[patience]\nlag = 0.2")
    with small_backend() as url:
        run = clawmem(tmp_path, "run", "--target", url, "--client=mcp", "--config=quick.toml")

    cells = [cell for cell in run.report["works_with"] if cell["client"] == "mcp"]
    assert run.status == 1
    assert [cell["feature"] for cell in cells if cell["works"]] == MEMORY_FEATURES
    assert [cell["fix"] for cell in cells if cell["works"] is False] == ["REPOS-003", "ORGS-001"]
    lines = run.out.splitlines()
    assert len(lines) <= 24, run.out
    assert max(map(len, lines)) <= 100, run.out
    assert lines[1].startswith("ORGS-001 (MUST, unblocks")
    folder = tmp_path / "clawmem-report"
    for text in (run.out, *((folder / it).read_text() for it in ("summary.md", "junit.xml"))):
        assert "share (REPOS-003), teams (ORGS-001)" in text
    assert "mcp 5/7" in ElementTree.parse(folder / "badge.svg").getroot().itertext()


def test_the_mcp_server_is_judged_whole_within_the_hourly_quotas_and_without_git(tmp_path):
    def lacking(asked):
        is_absent = re.search(r"/graphql|\.git/|/(pulls|git|contents|commits|wiki)\b", asked.path)
        return is_absent and Answer(404, {"message": "Not Found"})

    with Server("--dialect", "v3") as server, relay(server.url, lacking) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, "--client=mcp")

    assert run.status == 0, run.out
    unpassed = {id: outcome for id, outcome in run.outcomes.items() if outcome != "passed"}
    assert unpassed == {"SEARCH-036": "unsupported"}  # Search by meaning.


def test_a_leak_counts_where_nothing_can_be_shared(tmp_path):
    owners = []

    def anyone_reads(asked):
        if asked.method == "POST" and asked.path.endswith("/issues"):
            owners.append(asked.headers["Authorization"])
        if asked.method == "GET" and "/issues/" in asked.path and "Authorization" in asked.headers:
            asked.headers.replace_header("Authorization", owners[0])

    with small_backend() as url, relay(url, anyone_reads) as leaking:
        options = ("--client", "mcp", "--requirement", "ACCESS-001")
        run = clawmem(tmp_path, "run", "--target", leaking.url, *options)
    assert (run.status, "recall (ACCESS-001)" in run.out) == (1, True), run.out


def test_list_and_plain_pytest_take_a_client(tmp_path, clawmem_server):
    listed = clawmem(tmp_path, "list", "--client", "GitMem").out.splitlines()
    assert {line.split()[0] for line in listed} == requirements_of("gitmem")
    assert "did you mean mcp?" in clawmem(tmp_path, "list", "--client", "mpc").err

    def no_search(asked):
        return "/search/" in asked.path and Answer(404, {"message": "Not Found"})

    with relay(clawmem_server.url, no_search) as target:
        options = ("--clawmem-target", target.url, "--clawmem-client=mcp", "-k", "SEARCH-002")
        run = execute(tmp_path, Path(COMMAND).with_name("pytest"), "--clawmem", *options)
    assert (run.status, "no: store (SEARCH-002)" in run.out) == (1, True), run.out
