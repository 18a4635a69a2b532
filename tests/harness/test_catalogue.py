import re
from collections import Counter
from pathlib import Path

import pytest

import conformance
from conformance.errors import CannotJudge
from conformance.spec.catalogue import catalogue
from conformance.spec.selection import Selection
from tests.commands import clawmem

ROOT = Path(conformance.__file__).parent.parent
SOURCE = "".join(
    file.read_text("utf-8")
    for package in ("conformance", "scenarios")
    for file in (ROOT / package).rglob("*.py")
)


def ids(**selection):
    return [requirement.id for requirement in Selection(**selection).requirements()]


def test_every_requirement_is_well_formed_and_sourced():
    for id, requirement in catalogue().items():
        assert re.fullmatch(r"[A-Z]+-\d{3}", id)
        assert requirement.sources, id
        assert requirement.text.endswith("."), id


def test_no_two_requirements_say_the_same():
    texts = Counter(requirement.text for requirement in catalogue().values())
    assert [text for text, count in texts.items() if count > 1] == []


def test_set_up_blames_only_requirements_that_are_musts():
    blamed = set(re.findall(r'setting_up\("([A-Z]+-\d+)"\)', SOURCE))
    assert len(blamed) > 15
    assert blamed - {id for id, r in catalogue().items() if r.level == "MUST"} == set()


def test_checks_name_only_requirements_of_the_catalogue():
    assert set(re.findall(r'"([A-Z]{3,}-\d{3})"', SOURCE)) - set(catalogue()) == set()


def test_areas_and_ids_add_up_and_an_id_outranks_the_depth():
    late = next(r.id for r in catalogue().values() if r.area == "issues" and not r.smoke)
    smoke_labels = ids(depth="smoke", areas=("labels",))
    assert 0 < len(smoke_labels) < len(ids(areas=("labels",)))
    assert ids(depth="smoke", areas=("labels",), ids=(late.lower(),)) == [late, *smoke_labels]


def test_the_github_profile_holds_what_github_backs():
    assert "ISSUES-002" in ids(profile="github")
    with pytest.raises(CannotJudge, match="no requirement is selected"):
        ids(profile="github", ids=("IDENTITY-001",))


def test_list_and_explain(tmp_path):
    listed = clawmem(tmp_path, "list").out.splitlines()
    assert [line.split()[0] for line in listed] == list(catalogue())
    explained = clawmem(tmp_path, "explain", "issues-001").out
    requirement = catalogue()["ISSUES-001"]
    assert requirement.text in explained
    assert all(str(source) in explained for source in requirement.sources)
    unknown = clawmem(tmp_path, "explain", "ISUES-001")
    assert (unknown.status, "did you mean ISSUES-001?" in unknown.err) == (2, True)
