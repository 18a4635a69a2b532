"""Seeded data, kept between runs because seeding takes minutes."""

import shutil
from collections.abc import Callable
from pathlib import Path

import click

_FORMAT = 1  # Raise it when the corpus changes.


def restore(cache: Path, name: str, folder: Path, seed: Callable[[], None]) -> None:
    """Fill `folder` from the cache or else with `seed`, whose work is then kept."""
    kept = cache / f"format-{_FORMAT}" / name
    if kept.exists():
        shutil.copytree(kept, folder, symlinks=True)
        return
    click.echo(f"Seeding {name}...", err=True)
    seed()
    draft = kept.with_name(f"{name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(folder, draft, symlinks=True)
    draft.rename(kept)
