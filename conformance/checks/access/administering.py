"""The matrix for a repository's settings, labels, grants and existence."""

from collections.abc import Callable

import pytest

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
    view,
)
from conformance.checks.access.subjects import invitations_to, new_label
from conformance.client.agent import Agent
from conformance.client.sharing import invite, share
from conformance.model.levels import Level
from conformance.world.world import World

ADMINISTERING = Family(works="ACCESS-011")
# Valid servers differ on who may see the grants, from admins alone to every reader.
AUDITING = Family(works="ACCESS-011")


def _edit(stage: Stage, field: str, value: object) -> Change:
    return Change(call("PATCH", stage.repo.path, {field: value}), view(stage.repo.path, field))


@ADMINISTERING.operation(Level.ADMIN, spoils=True)
def edit_the_description(stage: Stage) -> Change:
    return _edit(stage, "description", stage.fresh_name())


@ADMINISTERING.operation(Level.ADMIN, spoils=True)
def rename_the_repository(stage: Stage) -> Change:
    return _edit(stage, "name", stage.fresh_name())


@ADMINISTERING.operation(Level.ADMIN, optional=True, spoils=True)
def change_the_visibility(stage: Stage) -> Change:
    return _edit(stage, "private", not stage.private)


@ADMINISTERING.operation(Level.ADMIN, optional=True, spoils=True)
def transfer_the_repository(stage: Stage) -> Change:
    attempt = call("POST", f"{stage.repo.path}/transfer", {"new_owner": stage.guest.login})
    return Change(attempt, view(stage.repo.path, "full_name"))


@ADMINISTERING.operation(Level.ADMIN, optional=True, spoils=True)
def delete_the_repository(stage: Stage) -> Change:
    return Change(call("DELETE", stage.repo.path), view(stage.repo.path, "id"))


# ClawMem leaves these two to admins, and GitHub to writers.
@ADMINISTERING.operation(Level.WRITE, suffices=Level.ADMIN, optional=True)
def rename_a_label(stage: Stage) -> Change:
    labels = f"{stage.repo.path}/labels"
    attempt = call("PATCH", f"{labels}/{new_label(stage)}", {"new_name": stage.fresh_name()})
    return Change(attempt, view(labels, "name"))


@ADMINISTERING.operation(Level.WRITE, suffices=Level.ADMIN, optional=True)
def delete_a_label(stage: Stage) -> Change:
    labels = f"{stage.repo.path}/labels"
    return Change(call("DELETE", f"{labels}/{new_label(stage)}"), view(labels, "name"))


def _guest_path(stage: Stage) -> str:
    return f"{stage.repo.path}/collaborators/{stage.guest.login}"


def _guest_level(stage: Stage) -> Callable[[Agent], object]:
    return lambda _: view(stage.repo.path, "permissions")(stage.guest)


def _dismiss_guest(stage: Stage) -> None:
    stage.owner.http.delete(_guest_path(stage))
    for invitation in invitations_to(stage.repo, stage.guest):
        stage.guest.http.delete(f"/user/repository_invitations/{invitation}")


def _invite_guest(stage: Stage) -> str | None:
    """The invitation's path, on a backend that has invitations."""
    _dismiss_guest(stage)
    invitation = invite(stage.repo, by=stage.owner, to=stage.guest, level=Level.READ)
    return None if invitation is None else f"{stage.repo.path}/invitations/{invitation}"


@ADMINISTERING.operation(Level.ADMIN)
def add_a_collaborator(stage: Stage) -> Change:
    _dismiss_guest(stage)
    return Change(
        call("PUT", _guest_path(stage), {"permission": "admin"}),
        lambda owner: invitations_to(stage.repo, stage.guest) or _guest_level(stage)(owner),
    )


@ADMINISTERING.operation(Level.ADMIN, optional=True)
def raise_an_invitation(stage: Stage) -> Change | None:
    if path := _invite_guest(stage):
        pending = view(f"{stage.repo.path}/invitations", "permissions")
        return Change(call("PATCH", path, {"permissions": "admin"}), pending)
    return None


@ADMINISTERING.operation(Level.ADMIN, optional=True)
def cancel_an_invitation(stage: Stage) -> Change | None:
    if path := _invite_guest(stage):
        return Change(call("DELETE", path), lambda _: invitations_to(stage.repo, stage.guest))
    return None


@ADMINISTERING.operation(Level.ADMIN)
def promote_a_collaborator(stage: Stage) -> Change:
    share(stage.repo, by=stage.owner, to=stage.guest, level=Level.READ)
    return Change(
        call("PUT", _guest_path(stage), {"permission": "admin"}),
        view(f"{stage.repo.path}/collaborators", "login", "permissions", "role_name"),
    )


@ADMINISTERING.operation(Level.ADMIN)
def remove_a_collaborator(stage: Stage) -> Change:
    share(stage.repo, by=stage.owner, to=stage.guest, level=Level.WRITE)
    return Change(call("DELETE", _guest_path(stage)), _guest_level(stage))


def _team_grant(stage: Stage, method: str, held: Level, body: object = None) -> Change | None:
    if stage.org is None:
        return None
    team = stage.org.create_team()
    if held:
        team.grant(stage.repo, held)
    attempt = call(method, f"{team.path}/repos/{stage.repo.full_name}", body)
    return Change(attempt, view(f"{team.path}/repos", "full_name"))


@ADMINISTERING.operation(Level.ADMIN)
def grant_a_team(stage: Stage) -> Change | None:
    return _team_grant(stage, "PUT", Level.NONE, {"permission": "admin"})


@ADMINISTERING.operation(Level.ADMIN)
def revoke_a_team(stage: Stage) -> Change | None:
    return _team_grant(stage, "DELETE", Level.READ)


@AUDITING.operation(Level.READ, suffices=Level.ADMIN)
def list_collaborators(stage: Stage) -> Look:
    return Look(call("GET", f"{stage.repo.path}/collaborators"))


@AUDITING.operation(Level.READ, suffices=Level.ADMIN, optional=True)
def get_the_level_of_a_collaborator(stage: Stage) -> Look:
    return Look(call("GET", f"{stage.repo.path}/collaborators/{stage.owner.login}/permission"))


@AUDITING.operation(Level.READ, suffices=Level.ADMIN, optional=True)
def list_invitations(stage: Stage) -> Look:
    return Look(call("GET", f"{stage.repo.path}/invitations"))


@AUDITING.operation(Level.READ, suffices=Level.ADMIN, optional=True)
def list_teams(stage: Stage) -> Look:
    return Look(call("GET", f"{stage.repo.path}/teams"))


@pytest.mark.requirement("ACCESS-009")
@across(OUTSIDERS)
def test_outsiders_cannot_administer(world: World, scene: Scene) -> None:
    expect_refused(world, scene, ADMINISTERING, AUDITING)


@pytest.mark.requirement("ACCESS-010")
@across(GRANTED)
def test_readers_and_writers_cannot_administer(world: World, scene: Scene) -> None:
    expect_refused(world, scene, ADMINISTERING)


@pytest.mark.requirement("ACCESS-011")
@across(GRANTED)
def test_admins_can_administer(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, ADMINISTERING, AUDITING)


@pytest.mark.requirement("ACCESS-012")
@across(REVOKED)
def test_revocation_ends_administering(world: World, scene: Scene) -> None:
    expect_refused(world, scene, ADMINISTERING, AUDITING)


@pytest.mark.requirement("ACCESS-028")
@across(PUBLIC)
def test_the_public_cannot_administer(world: World, scene: Scene) -> None:
    expect_refused(world, scene, ADMINISTERING)
