"""Things that operations act on, made by a stage's owner."""

from conformance.checks.access.matrix import Stage
from conformance.client.agent import Agent
from conformance.client.things import Repo
from conformance.errors import Violation, setting_up


@setting_up("LABELS-001")
def new_label(stage: Stage) -> str:
    """The name of a label whose description is the secret."""
    name = stage.fresh_name()
    body = {"name": name, "color": "1d76db", "description": stage.secret}
    stage.owner.http.post(f"{stage.repo.path}/labels", json=body).expect_ok()
    return name


def new_milestone(stage: Stage) -> int:
    body = {"title": f"{stage.secret} {stage.fresh_name()}"}
    return stage.owner.http.post(f"{stage.repo.path}/milestones", json=body).doc().number("number")


def new_event(stage: Stage) -> int:
    memory = stage.owner.forget(stage.new_memory())
    reply = stage.owner.http.get(f"{memory.path}/events")
    for event in reply.docs():
        return event.number("id")
    raise Violation("an event for closing an issue", "none", exchange=reply.exchange)


@setting_up("REPOS-003")
def invitations_to(repo: Repo, invitee: Agent) -> list[int]:
    path = "/user/repository_invitations"
    if invitee.http.get(path, params={"per_page": 1}).status == 404:
        return []  # The backend grants at once, and has no invitations.
    pending = invitee.http.get_all(path)
    return [
        invitation.number("id")
        for invitation in pending
        if invitation.text("repository.full_name") == repo.full_name
    ]
