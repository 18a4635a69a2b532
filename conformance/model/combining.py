"""Which choices of a query are sent together."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product

from conformance.model.query import Choice, Query
from conformance.model.state import Key, State

Parameters = Sequence[Sequence[Choice]]


def every_pair_and_triple(parameters: Parameters) -> Iterator[Sequence[Choice]]:
    for count in (2, 3):
        yield from (it for some in combinations(parameters, count) for it in product(*some))


def every_pair(
    query: Query, state: State, subject: Key, parameters: Parameters
) -> Iterator[Sequence[Choice]]:
    """Three filters go in one request where the answer would tell if any of them were ignored.

    Not so where combining has a requirement of its own: a third filter may take another code path.
    """
    pairs = [it for one, other in combinations(parameters, 2) for it in _pairs(one, other)]
    if query.combined:
        yield from pairs
        return
    things = query.shows(state, subject)
    of_filters = {frozenset(it) for it in pairs if not any(choice.order for choice in it)}
    filters = [choice for parameter in parameters for choice in parameter if not choice.order]

    @cache
    def kept_by(choice: Choice) -> set[Key]:
        return {key for key, thing in things.items() if choice.keeps(thing, state)}

    def answer(choices: Sequence[Choice]) -> set[Key]:
        return set(things).intersection(*map(kept_by, query.chosen(*choices)))

    def tells(triple: Sequence[Choice]) -> bool:
        return bool(whole := answer(triple)) and whole not in map(answer, combinations(triple, 2))

    sent: set[frozenset[Choice]] = set()
    for pair in (it for it in pairs if frozenset(it) not in sent):
        triples = [it for third in filters if _inside(it := (*pair, third)) <= of_filters]
        best = max([pair, *filter(tells, triples)], key=lambda it: len(_inside(it) - sent))
        sent |= _inside(best)
        yield best


def _inside(choices: Sequence[Choice]) -> set[frozenset[Choice]]:
    return set(map(frozenset, combinations(choices, 2)))


def _pairs(first: Sequence[Choice], last: Sequence[Choice]) -> Iterator[tuple[Choice, ...]]:
    """An order is two parameters. Each filter meets each sort and each direction, not each both.

    A query lists its orders after its filters.
    """
    sorts = list(dict.fromkeys(it.order.lstrip("-") for it in last))
    has_both_ways = 2 <= len(sorts) <= len(last) / 2
    for (number, one), other in product(enumerate(first), last):
        descends = bool((number + sorts.index(other.order.lstrip("-"))) % 2)
        if not has_both_ways or descends == other.order.startswith("-"):
            yield one, other
