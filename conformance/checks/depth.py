"""Cases that repeat what a standard run has tried once."""

from typing import Any

import pytest


def deep(*values: object) -> Any:
    """Parameters of a check that only `--depth deep` tries."""
    return pytest.param(*values, marks=pytest.mark.clawmem_deep)
