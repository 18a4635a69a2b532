"""The kit as users get it: installed away from the checkout."""

import sys
from pathlib import Path

from tests.commands import execute
from tests.crowded import crowd

CHECKOUT = Path(__file__).parents[2]


def test_a_wheel_and_a_git_url_both_give_a_working_command(tmp_path):
    def succeed(*command, folder=tmp_path):
        done = execute(folder, *command)
        assert done.status == 0, done.out + done.err
        return done

    (project := tmp_path / "project").mkdir()
    crowd(project)
    programs = tmp_path / "venv" / "bin"
    succeed(sys.executable, "-m", "venv", programs.parent)
    succeed(sys.executable, "-m", "build", "--outdir", tmp_path, CHECKOUT)

    for source in (next(tmp_path.glob("*.whl")), f"git+{CHECKOUT.as_uri()}"):
        succeed(programs / "pip", "install", "--no-compile", source)
        run = succeed(programs / "clawmem-conformance", "run", "--depth", "smoke", folder=project)
        assert list(run.outcomes.values()).count("passed") >= 20
        succeed(programs / "pytest", "--clawmem", "--clawmem-depth=smoke", "-n2", folder=project)
        succeed(programs / "pip", "uninstall", "--yes", "clawmem-conformance")
