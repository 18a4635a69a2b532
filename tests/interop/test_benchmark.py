"""The benchmark still runs. Its figures are for people to read, so none is asserted."""

import sys

from tests.commands import execute
from tests.interop.tools import program


def benchmark(folder, *arguments):
    done = execute(folder, sys.executable, "-m", "loadtests.benchmark", *arguments)
    assert done.status == 0, done.err
    return [line.split("|")[1:-1] for line in done.out.splitlines() if line.startswith("|")]


def test_every_operation_gets_a_ratio_to_gitea(tmp_path):
    least = ["--issues=300", "--commits=3", "--rounds=1", "--seconds=0.1"]

    rows = benchmark(tmp_path, "peers", f"--gitea={program('gitea')}", *least)

    assert sum(row[-1].strip().endswith("x") for row in rows) == 11


def test_every_operation_is_measured_as_the_data_grows(tmp_path):
    rows = benchmark(tmp_path, "scaling", "--issues=300", "--neighbours=2", "--samples=20")

    assert sum(row[-1].strip().endswith("x)") for row in rows) == 5


def test_a_bystander_is_timed_beside_hostile_inputs(tmp_path):
    rows = benchmark(tmp_path, "bystander", "--only=80,000", "--rounds=1")

    assert sum(row[-2].strip().endswith("x") for row in rows) == 2
