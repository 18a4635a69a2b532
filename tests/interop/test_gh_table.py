"""The "works with" table is held to the real gh: it says no if, and only if, gh breaks."""

import os
import re
import shlex
import socket
import subprocess
from importlib import import_module

import httpx
import pytest

from conformance.client.gh import environment
from conformance.spec.catalogue import AREAS
from conformance.spec.selection import Selection
from tests.doubles.bench import bench
from tests.faults import gh
from tests.faults.test_faults import FAULTS, requirement_of
from tests.interop.tools import program

# Each command, and all that it must print.
SESSION = [
    ("auth status -h github.localhost", r"(?s).*Logged in.*"),
    ("repo create notes --private", r"http\S+/notes"),
    ("repo list --json name,isPrivate -q .[].isPrivate", r"true\ntrue"),
    ("label create a -c 000000", ""),
    ("label create b", ""),
    ("label create a -c ffffff --force", ""),
    ("issue create -t 'Deploys freeze' -b 'a < b' -l a -l b", r"http\S+/1"),
    ("issue view 1 --json body,labels -q '.body, .labels[].name'", "a < b\na\nb"),
    ("issue create -t 'Warm the cache' -b Often", r"http\S+/2"),
    ("issue edit 1 --remove-label b", r"http\S+/1"),
    ("issue comment 1 -b First", r"http\S+"),
    ("issue close 1 -c Second", ""),
    (
        "issue view 1 --json labels,comments -q '.labels[].name, .comments[].body'",
        "a\nFirst\nSecond",
    ),
    ("issue list -s all --json number -q .[].number", "2\n1"),
    ("issue reopen 1", ""),
    ("issue view 1", r"(?s).*state:\tOPEN.*"),
    ("search issues freeze --repo REPO --json number -q .[].number", "1"),
    ("api --paginate repos/REPO/issues?per_page=1 -q .[].number", "2\n1"),
]
BREAKING = [
    "GRAPHQL-050: the API has no root",
    "GRAPHQL-030: every repository is public",
    "GRAPHQL-003: isPrivate is never filled in",
    "LABELS-002: a duplicate answers 409",
    "LABELS-001: a label is acknowledged and dropped",
    "GRAPHQL-031: only the first label is attached",
    "GRAPHQL-001: a body is escaped as HTML",
    "GRAPHQL-035: removing a label is only acknowledged",
    "GRAPHQL-034: a comment is stored twice",
    "GRAPHQL-033: reopening is only acknowledged",
    "GRAPHQL-051: lists have no Link",
]
HARMLESS = [
    "IDENTITY-024: an event is stored as a memory",
    "ISSUES-036: mentioned is taken for assignee",
    "COMMENTS-016: a threaded list loses the replies",
    "ORGS-027: the role is ignored",
    "ORGS-018: the role owner makes a member",
    "REPOS-021: the new name is ignored",
    "WIKI-031: ref is ignored",
    "WIKI-061: all wikis share one index",
    "WORKSPACE-005: a signal goes to one listener",
    "OAUTH-003: every device is signed in as the first account",
]
# The guards of these areas take most of the time, and none of the faults is there.
QUICK_AREAS = tuple(area for area in AREAS if area not in ("access", "git", "pulls"))


def rules_of(fault):
    return gh.GH_FAULTS.get(fault) or import_module(FAULTS[fault]).FAULTS[fault]


SERVERS = {fault: rules_of(fault) for fault in BREAKING}
SERVERS["harmless"] = [rule for fault in HARMLESS for rule in rules_of(fault)]


@pytest.fixture(scope="module")
def double():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(program("gh").parent), prepend=os.pathsep)
        with bench() as running:
            yield running


def first_to_break(url, home):
    body = {"prefix_login": "user", "default_repo_name": "memory"}
    agent = httpx.post(f"{url}/api/v3/agents", json=body, trust_env=False).json()
    repo = agent["repo_full_name"]
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))  # Never listening, so it refuses.
        refusing = "http://{}:{}".format(*dead_end.getsockname())
        env = environment(home, agent["login"], agent["token"], url, refusing) | {"GH_REPO": repo}
        for line, wanted in SESSION:
            command = [program("gh"), *shlex.split(line.replace("REPO", repo))]
            done = subprocess.run(command, cwd=home, env=env, capture_output=True, text=True)
            if done.returncode or not re.fullmatch(wanted, done.stdout.strip()):
                return line
    return None


def states(report):
    return {cell.works for cell in report.works_with if cell.client == "gh"}


@pytest.mark.parametrize("fault", BREAKING)
def test_what_breaks_gh_makes_the_table_say_no(double, tmp_path, fault):
    double.become(__name__, "SERVERS", fault)
    assert first_to_break(double.url, tmp_path)

    # More results never turn a no into a yes, so one requirement is enough to show it.
    double.become(__name__, "SERVERS", fault)
    report = double.judge(Selection(ids=(requirement_of(fault),), clients=("gh",)), fail_fast=True)
    assert (report.verdict, False in states(report)) == ("does-not-conform", True)


def test_what_gh_does_not_notice_makes_it_say_no_nowhere(double, tmp_path):
    double.become(__name__, "SERVERS", "harmless")
    assert first_to_break(double.url, tmp_path) is None

    double.become(__name__, "SERVERS", "harmless")
    report = double.judge(Selection(areas=QUICK_AREAS, clients=("gh",)))
    assert (report.verdict, False in states(report)) == ("conforms", False), report.reason
