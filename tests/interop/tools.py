"""The programs and files that `.ci/run tools` installs. A missing one fails the test."""

import os
import shutil
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / ".tools"
_NOBODY = 65534
_ADVICE = "is missing: `.ci/run tools` installs it"


def program(name):
    found = shutil.which(name, path=TOOLS / "conda" / "bin") or shutil.which(name)
    return Path(found) if found else pytest.fail(f"{name} {_ADVICE}", pytrace=False)


def npm_file(name):
    file = TOOLS / "node_modules" / name
    return file if file.exists() else pytest.fail(f"{name} {_ADVICE}", pytrace=False)


def without_root(home):
    """The options of `subprocess` to run as an ordinary user who owns the folder `home`.

    Neither `home` nor the program can be under pytest's `tmp_path`, which only we may enter.
    """
    if os.geteuid() != 0:
        return {}
    os.chown(home, _NOBODY, _NOBODY)
    return {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
