"""Why no field costs a query per row.

GraphQL walks a reply depth first. Here the first object to reach a field has it resolved for its
whole cohort, which is every object at the same place in the query. The rest find theirs ready.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from graphql import GraphQLError, GraphQLResolveInfo
from graphql.pyutils import Path

from reference_server.domain.errors import Refusal
from reference_server.protocols.graphql.nodes import kind_of

Batch = Callable[..., Sequence[object]]
"""Takes parents and a field's arguments. Gives a value, or an exception, for each parent."""

_Place = tuple[tuple[str | None, str], ...]


class Cohorts:
    """The state of one query."""

    def __init__(self) -> None:
        self._answers: dict[_Place, dict[int, object]] = {}  # By the identity of the parent.

    def resolve(
        self, batch: Batch, parent: object, info: GraphQLResolveInfo[Any], arguments: dict[str, Any]
    ) -> object:
        place = _place(info.path)
        if place not in self._answers:
            peers = {id(parent): parent} | {
                id(peer): peer
                for peer in self._objects_at(place[:-1])
                if kind_of(peer) == kind_of(parent)
            }
            try:
                values = batch(list(peers.values()), **arguments)
            except (Refusal, GraphQLError) as error:
                values = [error] * len(peers)
            self._answers[place] = dict(zip(peers, values, strict=True))
        return self._answers[place][id(parent)]

    def _objects_at(self, place: _Place) -> Iterator[object]:
        for answer in self._answers.get(place, {}).values():
            yield from answer if isinstance(answer, list) else [answer]


def _place(path: Path | None) -> _Place:
    """The path without its positions in lists."""
    steps = []
    while path:
        if isinstance(path.key, str):
            steps.append((path.typename, path.key))
        path = path.prev
    return tuple(reversed(steps))
