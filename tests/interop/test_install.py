"""The kit as users get it: installed away from the checkout, with only what it declares.

Each dependency is at the lowest version that is declared. The other tests have the newest.
"""

import os
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from tests.commands import execute
from tests.crowded import crowd
from tests.interop.tools import program

CHECKOUT = Path(__file__).parents[2]
A_PLUGINS_TEST = """\
import httpx
def test_a_new_agent_has_no_memories(clawmem_server):
    agent = clawmem_server.agent()
    url = f"{clawmem_server.api_url}/repos/{agent.repo}/issues"
    assert httpx.get(url, headers={"Authorization": f"token {agent.token}"}).json() == []
"""


def succeed(folder, *command):
    done = execute(folder, *command)
    assert done.status == 0, done.out + done.err
    return done


@pytest.fixture(scope="module")
def programs(tmp_path_factory, request):
    folder, uv = tmp_path_factory.mktemp("installed"), [sys.executable, "-m", "uv"]
    succeed(folder, *uv, "venv", "--python", sys.executable, "venv")
    source = f"git+{CHECKOUT.as_uri()}"
    if request.param == "wheel":
        succeed(folder, *uv, "build", "--wheel", "--out-dir=.", CHECKOUT)
        [source] = folder.glob("*.whl")
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    lowest = ["--resolution=lowest-direct", *declared]
    succeed(folder, *uv, "pip", "install", "--python=venv", *lowest, source)
    return folder / "venv" / "bin"


def installed_from(*sources):
    return pytest.mark.parametrize("programs", sources, indirect=True)


@installed_from("wheel")
def test_the_fixture_works_in_an_empty_folder(programs, tmp_path):
    (tmp_path / "test_plugin.py").write_text(A_PLUGINS_TEST)
    assert "1 passed" in succeed(tmp_path, programs / "pytest").out


@installed_from("wheel")
def test_the_node_example_passes(programs, tmp_path):
    example = shutil.copytree(CHECKOUT / "examples" / "node", tmp_path / "example")
    env = os.environ | {"PATH": f"{programs}{os.pathsep}{os.defpath}"}
    done = execute(example, program("node"), "--test", "--test-reporter=tap", env=env)
    assert done.status == 0, done.out + done.err
    assert "# pass 7" in done.out


@installed_from("wheel")
def test_plain_pytest_judges_in_anothers_project(programs, tmp_path):
    command = [programs / "pytest", "--clawmem", "--clawmem-requirement=ISSUES-001", "-n2"]
    assert " passed" in succeed(crowd(tmp_path), *command).out


@installed_from("wheel", "git")
def test_the_command_judges_in_anothers_project(programs, tmp_path):
    run = succeed(crowd(tmp_path), programs / "clawmem-conformance", "run", "--depth", "smoke")
    assert list(run.outcomes.values()).count("passed") >= 20


@installed_from("wheel")
def test_a_load_runs(programs, tmp_path):
    least = ["--users=2", "--duration=2", "--size=2", "--pause=0.1"]
    succeed(tmp_path, programs / "clawmem-conformance", "load", *least)
