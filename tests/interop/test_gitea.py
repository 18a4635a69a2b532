"""The suite on a server that others wrote, given only a settings file."""

from pathlib import Path

from conformance.report.baseline import load_baseline
from conformance.spec.selection import Selection
from tests.commands import clawmem
from tests.interop.peers import gitea

BASELINE = Path(__file__).with_name("gitea-baseline.toml")
# The other areas mostly wait for routes that it lacks. docs/peers.md has a run of all.
AREAS = ("identity", "repos", "issues", "labels", "comments")
# They race writes, and what a race does to another's server is not ours to pin.
RACES = {"ISSUES-013", "ISSUES-015", "LABELS-018", "COMMENTS-008"}


def test_it_fails_its_known_deviations_and_nothing_else(tmp_path):
    ids = {it.id for it in Selection(areas=AREAS, profile="github").requirements()} - RACES
    with gitea() as settings:
        (tmp_path / "gitea.toml").write_text(settings)
        options = ["--config=gitea.toml", "--profile=github", f"--baseline={BASELINE}"]
        run = clawmem(tmp_path, "run", *options, *(f"--requirement={id}" for id in ids))

    assert run.status == 0, run.out
    unmet = {id for id, it in run.outcomes.items() if it not in ("passed", "unsupported")}
    assert unmet == ids & load_baseline(BASELINE).keys()
    assert list(run.outcomes.values()).count("passed") >= 50
