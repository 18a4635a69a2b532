"""The matrix for files, commits and refs through REST."""

import pytest

from conformance.checks.access.git_subjects import SECRET_FILE, new_branch, new_file, notes_of, tips
from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
    PUBLIC,
    REVOKED,
    Change,
    Family,
    Look,
    Scene,
    Stage,
    across,
    call,
    expect_allowed,
    expect_refused,
)
from conformance.checks.git.files import file_body
from conformance.model.history import blob_sha
from conformance.model.levels import Level
from conformance.world.world import World

GIT_DATA = Family(works="ACCESS-133")


def _read(stage: Stage, path: str, shows: str) -> Look:
    return Look(call("GET", f"{stage.repo.path}/{path}"), shows)


def _write(stage: Stage, method: str, path: str, body: object = None) -> Change:
    return Change(call(method, f"{stage.repo.path}/{path}", body), tips(stage))


def _secret_blob(stage: Stage) -> str:
    notes_of(stage)
    return blob_sha(stage.text)


@GIT_DATA.operation(Level.READ)
def read_a_file(stage: Stage) -> Look:
    return _read(stage, f"contents/{SECRET_FILE}", _secret_blob(stage))


@GIT_DATA.operation(Level.READ, optional=True)
def list_a_directory(stage: Stage) -> Look:
    return _read(stage, "contents", _secret_blob(stage))


@GIT_DATA.operation(Level.READ, optional=True)
def read_the_readme(stage: Stage) -> Look:
    return _read(stage, "readme", _secret_blob(stage))


@GIT_DATA.operation(Level.READ, optional=True)
def read_a_blob(stage: Stage) -> Look:
    return _read(stage, f"git/blobs/{_secret_blob(stage)}", "base64")


@GIT_DATA.operation(Level.READ, optional=True)
def read_a_tree(stage: Stage) -> Look:
    return _read(stage, f"git/trees/{notes_of(stage).first}", _secret_blob(stage))


@GIT_DATA.operation(Level.READ)
def list_commits(stage: Stage) -> Look:
    return _read(stage, f"commits?sha={notes_of(stage).base}", stage.secret)


@GIT_DATA.operation(Level.READ, optional=True)
def read_a_commit(stage: Stage) -> Look:
    return _read(stage, f"commits/{notes_of(stage).first}", stage.secret)


@GIT_DATA.operation(Level.READ, optional=True)
def read_a_commit_object(stage: Stage) -> Look:
    return _read(stage, f"git/commits/{notes_of(stage).first}", stage.secret)


@GIT_DATA.operation(Level.READ, optional=True)
def compare_commits(stage: Stage) -> Look:
    notes = notes_of(stage)
    return _read(stage, f"compare/{notes.first}...{notes.base}", stage.secret)


@GIT_DATA.operation(Level.READ, optional=True)
def list_branches(stage: Stage) -> Look:
    return _read(stage, "branches", notes_of(stage).first)


@GIT_DATA.operation(Level.READ, optional=True)
def read_a_branch(stage: Stage) -> Look:
    return _read(stage, f"branches/{notes_of(stage).base}", notes_of(stage).first)


@GIT_DATA.operation(Level.READ, optional=True)
def list_tags(stage: Stage) -> Look:
    return _read(stage, "tags", "")


@GIT_DATA.operation(Level.READ, optional=True)
def read_a_ref(stage: Stage) -> Look:
    return _read(stage, f"git/ref/heads/{notes_of(stage).base}", notes_of(stage).first)


@GIT_DATA.operation(Level.READ, optional=True)
def list_refs(stage: Stage) -> Look:
    return _read(stage, "git/matching-refs/heads", notes_of(stage).first)


@GIT_DATA.operation(Level.WRITE)
def create_a_file(stage: Stage) -> Change:
    return _write(stage, "PUT", "contents/new.md", file_body("New", branch=new_branch(stage)))


@GIT_DATA.operation(Level.WRITE)
def rewrite_a_file(stage: Stage) -> Change:
    request = file_body("Rewritten", branch=new_branch(stage), sha=_secret_blob(stage))
    return _write(stage, "PUT", f"contents/{SECRET_FILE}", request)


@GIT_DATA.operation(Level.WRITE)
def delete_a_file(stage: Stage) -> Change:
    request = {"message": "Drop a note", "branch": new_branch(stage), "sha": _secret_blob(stage)}
    return _write(stage, "DELETE", f"contents/{SECRET_FILE}", request)


@GIT_DATA.operation(Level.WRITE)
def create_a_ref(stage: Stage) -> Change:
    request = {"ref": f"refs/heads/{stage.fresh_name()}", "sha": notes_of(stage).first}
    return _write(stage, "POST", "git/refs", request)


@GIT_DATA.operation(Level.WRITE)
def move_a_ref(stage: Stage) -> Change:
    branch = new_branch(stage)
    new_file(stage, branch)
    request = {"sha": notes_of(stage).first, "force": True}
    return _write(stage, "PATCH", f"git/refs/heads/{branch}", request)


@GIT_DATA.operation(Level.WRITE)
def delete_a_ref(stage: Stage) -> Change:
    return _write(stage, "DELETE", f"git/refs/heads/{new_branch(stage)}")


@pytest.mark.requirement("ACCESS-131")
@across(OUTSIDERS)
def test_outsiders_cannot_use_files_and_refs(world: World, scene: Scene) -> None:
    expect_refused(world, scene, GIT_DATA)


@pytest.mark.requirement("ACCESS-132")
@across((*GRANTED, *PUBLIC))
def test_readers_cannot_change_files_and_refs(world: World, scene: Scene) -> None:
    expect_refused(world, scene, GIT_DATA)


@pytest.mark.requirement("ACCESS-133")
@across(GRANTED)
def test_a_grant_opens_files_and_refs(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, GIT_DATA)


@pytest.mark.requirement("ACCESS-134")
@across(REVOKED)
def test_revocation_closes_files_and_refs(world: World, scene: Scene) -> None:
    expect_refused(world, scene, GIT_DATA)
