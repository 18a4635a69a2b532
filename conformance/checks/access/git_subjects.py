"""Commits and branches that operations act on, made by a stage's owner."""

import re
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from conformance.checks.access.matrix import (
    Stage,
)
from conformance.checks.git.files import file_body
from conformance.checks.git.notes import Notes
from conformance.client.agent import Agent
from conformance.client.git import Store, remote_url
from conformance.client.wire import (
    Wire,
)
from conformance.errors import setting_up

SECRET_FILE = "README.md"

T = TypeVar("T")


def once_per_stage(make: Callable[[Stage], T]) -> Callable[[Stage], T]:
    """For a subject that no operation uses up. It is forgotten with its stage."""
    made: WeakKeyDictionary[Stage, T] = WeakKeyDictionary()

    def subject(stage: Stage) -> T:
        if stage not in made:
            made[stage] = make(stage)
        return made[stage]

    return subject


@once_per_stage
def notes_of(stage: Stage) -> Notes:
    """The stage's repository with a first commit, whose message and only file hold the secret."""
    return Notes.start(stage.world, stage.owner, stage.repo, {SECRET_FILE: stage.text}, stage.text)


@setting_up("GIT-044")
def new_branch(stage: Stage) -> str:
    """A branch at the first commit."""
    branch = stage.fresh_name()
    request = {"ref": f"refs/heads/{branch}", "sha": notes_of(stage).first}
    stage.owner.http.post(f"{stage.repo.path}/git/refs", json=request).expect_ok()
    return branch


@setting_up("GIT-031")
def new_file(stage: Stage, branch: str) -> None:
    """Commit a file that holds the secret."""
    name = f"{stage.fresh_name()}.md"
    request = file_body(stage.text, branch=branch, message=stage.text)
    stage.owner.http.put(f"{stage.repo.path}/contents/{name}", json=request).expect_ok()


def tips(stage: Stage, store: Store = Store.CODE) -> Callable[[Agent], object]:
    """Observes every branch and tag, without the cost of starting git."""
    url = remote_url(stage.world.target, stage.repo, store)

    def observe(owner: Agent) -> object:
        with setting_up(store.cloning):
            advertised = Wire(owner, url).discover().expect_ok().content
        return sorted(re.findall(rb"[0-9a-f]{40} refs/(?:heads|tags)/[^\0\n]+", advertised))

    return observe
