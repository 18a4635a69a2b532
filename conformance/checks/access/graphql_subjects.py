"""Attempts over GraphQL, and the ids that they name. A stage's owner looks the ids up."""

from collections.abc import Sequence

from conformance.checks.access.git_subjects import once_per_stage
from conformance.checks.access.matrix import Answer, Look, Scene, Stage
from conformance.checks.access.matrix.operations import Attempt
from conformance.checks.graphql.documents import mutation, repository_info
from conformance.checks.graphql.subjects import (
    issue_id,
    label_id,
    naming,
    repo_id,
)
from conformance.client.agent import Agent
from conformance.client.graphql import Graph
from conformance.errors import Violation


def ask(document: str, /, **variables: object) -> Attempt:
    def attempt(agent: Agent) -> Answer:
        result = Graph(agent.http).attempt(document, **variables)
        reply = result.reply
        if not reply.ok:
            return Answer.of(reply)
        try:
            accepted, errors = result.accepted, result.errors
        except Violation:
            return Answer(False, False, "no GraphQL reply", reply.text, reply.exchange)
        summary = f"{reply.status} with {'errors' if errors else 'data' if accepted else 'null'}"
        return Answer(accepted, not accepted, summary, reply.text, reply.exchange)

    return attempt


def look(stage: Stage, document: str, /, **variables: object) -> Look:
    """A null deep inside the data refuses as well as an error does."""
    return Look(ask(document, **variables), stage.secret, filters=True)


def in_repo(stage: Stage, selection: str) -> Look:
    return look(stage, repository_info(selection), **naming(stage.repo))


def by_id(stage: Stage, id: str, selection: str) -> Look:
    return look(stage, f"query($id: ID!) {{ node(id: $id) {{ ... on {selection} }} }}", id=id)


def only(source: str, scenes: Sequence[Scene]) -> list[Scene]:
    return [scene for scene in scenes if scene.source == source]


def send(name: str, /, **fields: object) -> Attempt:
    return ask(mutation(name), input=fields)


def owners_graph(stage: Stage) -> Graph:
    return Graph(stage.owner.http)


@once_per_stage
def id_of_repo(stage: Stage) -> str:
    return repo_id(owners_graph(stage), stage.repo)


@once_per_stage
def id_of_memory(stage: Stage) -> str:
    return issue_id(owners_graph(stage), stage.memory)


@once_per_stage
def id_of_label(stage: Stage) -> str:
    """The label that is named after the secret."""
    return label_id(owners_graph(stage), stage.memory.repo, stage.secret)
