"""Sends an example again, about something that does not exist."""

from collections.abc import Iterator

from conformance.checks.contract import judging
from conformance.checks.contract.generating import example
from conformance.checks.contract.requests import Request, confine
from conformance.checks.contract.scene import Scene
from conformance.client.reply import Reply
from conformance.spec.operations import Operation

# Each is looked up within a repository or an organization of the run's, or bears its prefix.
_NUMBERS = {"issue_number", "milestone_number", "pull_number"}
_SHAS = {"commit_sha", "file_sha", "tag_sha", "tree_sha"}
_NAMES = {"assignee", "branch", "dir", "name", "org", "owner", "repo", "team_slug", "username"}
# A write would create these.
_READ_ONLY = {"path", "slug"}


def missable(operation: Operation) -> list[str]:
    known = _NUMBERS | _SHAS | _NAMES | (_READ_ONLY if operation.method != "PUT" else set())
    # Every repository's route finds its owner alike, so its last two parameters say enough.
    return [name for name in operation.path_parameters[-2:] if name in known]


def about_missing_things(operation: Operation, scene: Scene) -> Iterator[tuple[str, Request]]:
    for name in missable(operation)[-scene.world.effort(smoke=1, standard=1, deep=2) :]:
        missing = 999_999 if name in _NUMBERS else "1" * 40 if name in _SHAS else scene.world.name()
        yield name, confine(operation, example(operation), scene, **{name: missing})


def expect_missed(name: str, request: Request, reply: Reply) -> None:
    judging.expect_no_server_error(request, reply)
    if request.operation.method == "GET" and reply.ok:
        raise reply.violation(f"{request.operation} to be refused, as its {name} does not exist")
