"""The suite on a server that others wrote, given only a settings file.

`python -m tests.interop.test_gitea` renews the baseline.
"""

import sys
from pathlib import Path

from conformance.report.baseline import load_baseline
from conformance.spec.selection import Selection
from tests.commands import Finished
from tests.interop.peers import gitea, judge

BASELINE = Path(__file__).with_name("gitea-baseline.toml")
# The other areas mostly wait for routes that it lacks. docs/peers.md has a run of all.
AREAS = ("identity", "repos", "issues", "labels", "comments")
# They race writes, and what a race does to another's server is not ours to pin.
RACES = {"ISSUES-013", "ISSUES-015", "LABELS-018", "COMMENTS-008"}
UNSTEADY = {"COMMENTS-901"}  # On some runs it spoils a character of a long comment.
IDS = {it.id for it in Selection(areas=AREAS, profile="github").requirements()} - RACES - UNSTEADY
OPTIONS = ["--seed=1", *(f"--requirement={id}" for id in sorted(IDS))]


def test_it_fails_its_known_deviations_and_nothing_else(tmp_path):
    status = judge(gitea, *OPTIONS, f"--baseline={BASELINE}", folder=tmp_path)

    outcomes = Finished(status, "", "", tmp_path).outcomes
    assert status == 0
    unmet = {id for id, it in outcomes.items() if it not in ("passed", "unsupported")}
    assert unmet == IDS & load_baseline(BASELINE).keys()
    assert list(outcomes.values()).count("passed") >= 50


if __name__ == "__main__":
    judge(gitea, *OPTIONS, f"--write-baseline={BASELINE}", *sys.argv[1:])
