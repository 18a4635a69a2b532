"""The requirements that put gh to a target: they pass with it, and catch their faults."""

import os

import pytest

from conformance.spec.catalogue import catalogue
from tests.commands import clawmem
from tests.doubles.bench import bench
from tests.faults import gh
from tests.faults.test_faults import expect_caught, requirement_of
from tests.interop.tools import program

NEEDING_GH = sorted(set(map(requirement_of, gh.GH_FAULTS)))


@pytest.fixture(scope="module")
def _gh_on_the_path():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(program("gh").parent), prepend=os.pathsep)
        yield


@pytest.fixture(scope="module")
def double(_gh_on_the_path):
    with bench() as running:
        yield running


@pytest.mark.usefixtures("_gh_on_the_path")
def test_the_whole_area_passes_with_gh(tmp_path):
    run = clawmem(tmp_path, "run", "--area", "graphql", "--jobs", "1")

    area = [id for id, requirement in catalogue().items() if requirement.area == "graphql"]
    assert (run.status, run.outcomes) == (0, dict.fromkeys(area, "passed")), run.out


def test_without_gh_they_are_unsupported(tmp_path, server):
    chosen = [word for id in ("GRAPHQL-001", *NEEDING_GH) for word in ("--requirement", id)]
    options = ("--target", server.url, "--jobs", "1", *chosen)

    run = clawmem(tmp_path, "run", *options, env=os.environ | {"PATH": str(tmp_path)})

    assert run.outcomes == {"GRAPHQL-001": "passed"} | dict.fromkeys(NEEDING_GH, "unsupported")
    assert run.status == 0


@pytest.mark.parametrize("fault", gh.GH_FAULTS)
def test_the_fault_fails_its_requirement(double, fault):
    expect_caught(double, gh.__name__, "GH_FAULTS", fault)
