"""What to fix next: the causes, the messages, `--failed`, `--level` and `--strict`."""

import json
from xml.etree import ElementTree

import pytest

from conformance.client.expect import expect
from conformance.client.transcript import Exchange
from conformance.errors import Violation
from conformance.report.causes import root_causes
from conformance.report.failure import route_of
from conformance.spec.selection import Selection
from tests.authors.results import blocked, failed, result
from tests.commands import clawmem
from tests.scripted import Answer, relay


def test_causes_come_musts_first_and_then_by_what_they_unblock():
    results = [
        result("REPOS-010", failed()),
        *(result(id, blocked("REPOS-010")) for id in ("WIKI-001", "WIKI-002", "WIKI-003")),
        result("ISSUES-003", failed()),
        result("LABELS-001", blocked("REPOS-001")),
        result("LABELS-002", blocked("LABELS-001")),
    ]

    causes = [(cause.requirement.id, len(cause.others)) for cause in root_causes(results)]

    assert causes == [("REPOS-001", 2), ("ISSUES-003", 0), ("REPOS-010", 3)]


@pytest.mark.parametrize(
    ("method", "target", "route"),
    [
        ("GET", "/repos/a/b/issues/7?x=1", "GET /repos/{owner}/{repo}/issues/{issue_number}"),
        ("POST", "http://host:1/under/api/ext/v1/user/orgs", "POST /user/orgs"),
        ("POST", "http://host/api/graphql", "POST /graphql"),
        ("git", "clone --quiet http://host/a/b.git .", "git clone"),
        ("gh", "issue list -R a/b", "gh issue list"),
    ],
)
def test_a_route_is_named_as_the_openapi_document_does(method, target, route):
    assert route_of(Exchange("alice", method, target)) == route


@pytest.mark.parametrize("demand", ["equals", "holds_exactly"])
def test_a_long_value_is_cut_around_the_difference(demand):
    same = [f"item {number:04}" for number in range(500)]
    with pytest.raises(Violation) as raised:
        getattr(expect("the list", [*same, "item with a typo"]), demand)([*same, "item wanted"])
    assert "item wanted" in raised.value.expected
    assert "item with a typo" in raised.value.got
    assert len(str(raised.value)) < 300


def test_levels_part_the_catalogue():
    musts, shoulds = (Selection(levels=(level,)).requirements() for level in ("MUST", "SHOULD"))
    assert {it.level for it in musts} == {"MUST"}
    assert len(musts) + len(shoulds) == len(Selection().requirements())


def test_failed_reruns_only_what_did_not_pass_and_folds_it_in(tmp_path, clawmem_server):
    broken = ["/issues"]
    ids = ("REPOS-001", "REPOS-010", "ISSUES-001", "COMMENTS-001")
    folder = tmp_path / "clawmem-report"

    def faults(asked):
        if asked.path != asked.path.lower():
            return Answer(404, {"message": "Names are in lower case"})
        return asked.path.endswith(tuple(broken)) and Answer(500)

    assert "cannot read" in clawmem(tmp_path, "run", "--failed").err
    with relay(clawmem_server.url, faults) as target:
        selection = (f"--requirement={id}" for id in ids)
        first = clawmem(tmp_path, "run", "--target", target.url, *selection).report
        assert (folder / "replay/ISSUES-001.sh").exists()
        elsewhere = clawmem(tmp_path, "run", "--failed", "--target", "http://localhost:1")
        assert (elsewhere.status, "without --failed" in elsewhere.err) == (2, True)
        broken.clear()

        again = clawmem(tmp_path, "run", "--failed", "--level", "must")

        assert (again.status, again.report["seed"]) == (0, first["seed"])
        assert list(again.outcomes.values()) == ["passed", "failed", "passed", "passed"]
        assert again.report["requirements"][:2] == first["requirements"][:2]
        assert [it.name for it in (folder / "replay").iterdir()] == ["REPOS-010.sh"]

        as_released = {k: v for k, v in again.report.items() if k not in ("clients", "works_with")}
        (folder / "report.json").write_text(json.dumps(as_released))
        strict = clawmem(tmp_path, "run", "--failed", "--strict")

    assert strict.status == 1
    assert strict.out.endswith("Does not conform: 1 SHOULD failed: REPOS-010\n")
    assert ElementTree.parse(folder / "junit.xml").getroot().get("failures") == "1"
