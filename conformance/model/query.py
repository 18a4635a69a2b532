"""One read, as a function of the state. Its filters and orders are data."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, Self

from conformance.model.command import READ, law
from conformance.model.derived import DERIVED
from conformance.model.levels import Level
from conformance.model.requests import Call, Document, Request, address
from conformance.model.shapes import Shape, dig
from conformance.model.state import OWNER, REPO, Fields, Key, Missing, State, resolved

# A thing may be left out of an answer if it has `excused`, and that holds of the things shown.
Things = Mapping[Key, Fields]
Shows = Callable[[State, Key], Things]


@dataclass(frozen=True, eq=False)
class Choice:
    """One value of a parameter, and what it does to the answer."""

    params: Mapping[str, Any]  # Those called `q` add up.
    keeps: Callable[[Fields, State], bool] = lambda thing, state: True
    order: str = ""  # A field, after a minus sign if the greatest comes first.
    requirement: str = ""  # That it is right, in place of the query's.
    offer: str | None = None  # If a backend may lack it: the SHOULD that asks for it, or "".
    alone: bool = False  # It is not tried in combinations.


def combining_one(*choices: Choice) -> list[Choice]:
    """A parameter of which one value meets the other parameters. The rest are tried alone."""
    return [*choices[:2], *(replace(it, alone=True) for it in choices[2:])]


def having(**fields: object) -> Callable[[Fields, State], bool]:
    return lambda thing, _: all(thing[name] == value for name, value in fields.items())


def holding(name: str, *items: str) -> Callable[[Fields, State], bool]:
    return lambda thing, _: set(items) <= set(thing[name])


def all_of(kind: str) -> Shows:
    return lambda state, _: state.of(kind)


def perhaps(things: Things) -> Things:
    """Any of them may be left out."""
    return {key: Fields(it, excused=lambda _: True) for key, it in things.items()}


def itself(state: State, key: Key) -> Things:
    return {key: state[key]} if key in state else {}


def _amount(value: object) -> int:
    return len(value) if isinstance(value, tuple) else value if isinstance(value, int) else 0


@dataclass(frozen=True, eq=False)
class Query:
    operation: str  # Its id in the OpenAPI document, or the name of a GraphQL query.
    area: str
    shape: Shape
    shows: Shows = itself
    about: str = "repo"  # It can be asked about each thing of this kind.
    items: str | Callable[[Any], Any] = ""  # Where the things are in the reply.
    single: bool = False  # There is one thing and no list, or else a 404.
    params: Mapping[str, Any] = field(default_factory=dict)
    path: Callable[[State, Key], Mapping[str, str]] = lambda state, key: {}
    arguments: Callable[[State, Key], Mapping[str, Any]] = lambda state, key: {}
    document: str = ""  # In GraphQL, where the parameters are variables.
    accept: str = ""
    caller: Callable[[Key], str] = lambda key: OWNER
    needs: Level = Level.READ  # Anything lower must be refused.
    suffices: Level = Level.READ  # Valid servers differ on the levels in between.

    # The first choice of each parameter is the one that is made unless another is.
    parameters: Sequence[Sequence[Choice]] = ()
    ordered: bool = False  # Without a choice of order, things come as `shows` gives them.
    paged: bool = False
    shared: bool = False  # Other scenes' things are listed too, and are passed over.
    among: Callable[[State], Container[str]] | None = None  # If they are people: who is judged.
    lags: bool = False
    mixed: bool = False  # It lists several kinds, and a backend may leave this one out altogether.
    seldom: bool = False  # It is asked before and after a chapter, and not after each step.
    total: str = ""  # Where the reply counts the things of all pages.

    requirement: str = ""  # That it shows the right things,
    by_field: Mapping[str, str] = field(default_factory=dict)  # with the right fields,
    combined: str = ""  # under several parameters at once,
    paging: str = ""  # and from page to page.
    offer: str | None = ""  # None if a backend must have it. Else the SHOULD that asks, or "".

    @property
    def route(self) -> str:
        return "graphql" if self.document else self.operation

    @property
    def name(self) -> str:
        return f"{self.operation} {self.shape.kind}"

    def by(self, part: str) -> Self:
        return replace(self, caller=lambda _: part)

    def subjects(self, state: State) -> list[Key]:
        return [REPO] if self.about == "repo" else list(state.of(self.about))

    def chosen(self, *choices: Choice) -> list[Choice]:
        """These, and the first choice of every other parameter."""
        return [next((c for c in choices if c in each), each[0]) for each in self.parameters]

    def request(
        self, state: State, subject: Key, choices: Sequence[Choice], **paging: int
    ) -> Request:
        params: dict[str, Any] = dict(self.arguments(state, subject))
        for given in (self.params, *(choice.params for choice in choices), paging):
            for name, value in given.items():
                value = resolved(value, state)
                params[name] = f"{value} {params['q']}" if name == "q" and name in params else value
        if self.document:
            return Document(self.document, params)
        parents = (
            Key("pull", state.value(subject, "pull", "")),
            Key("team", state.value(subject, "team", "")),
        )
        path = Fields({**address(state, *parents, subject), **self.path(state, subject)})
        return Call(self.operation, path, params, accept=self.accept)

    def answer(self, state: State, subject: Key, choices: Sequence[Choice]) -> Things:
        return {
            key: thing
            for key, thing in self.shows(state, subject).items()
            if all(choice.keeps(thing, state) for choice in choices)
        }

    def news(self, subject: Key, old: State, new: State) -> set[str]:
        """The ways in which its answer differs between two states, such as "comments falls"."""

        def shown(state: State) -> Things:
            try:
                return self.shows(state, subject) if subject in state else {}
            except Missing:
                return {Key("unknown"): Fields()}

        was, now = shown(old), shown(new)
        found = {
            "gains a thing" if key in now else "loses a thing" for key in was.keys() ^ now.keys()
        }
        for key, name in product(was.keys() & now.keys(), self.shape.fields):
            before, after = was[key].get(name), now[key].get(name)
            if repr(before) != repr(after):
                found.add(f"{name} {'falls' if _amount(after) < _amount(before) else 'changes'}")
        return found

    def docs(self, reply: Any) -> list[Any]:
        found = self.items(reply) if callable(self.items) else dig(reply, self.items)
        if found is None:
            return []
        if isinstance(found, list) == self.single:
            raise TypeError(found)
        return [found] if self.single else list(found)

    def size(self, page: Any) -> int:
        """How many items a page has, with those that the model passes over."""
        place = self.items if isinstance(self.items, str) else "items"
        return len((page.get(place) if isinstance(page, dict) else page) or ())

    # Blame

    @property
    def for_data(self) -> str:
        return self.requirement or self.for_reading

    @property
    def for_reading(self) -> str:
        return law(self.area, READ)

    @property
    def for_absence(self) -> str:
        return self.for_data if self.offer is None else self.offer

    def for_field(self, name: str) -> str:
        return DERIVED.get(name) or self.by_field.get(name) or self.for_data

    @property
    def requirements(self) -> set[str]:
        """What it can be held against when no parameter is varied."""
        of_fields = (*map(self.for_field, self.shape.fields), *self.shape.promised.values())
        return {self.for_data, self.for_absence, *of_fields} - {""}

    @property
    def requirements_of_choices(self) -> set[str]:
        choices = [choice for parameter in self.parameters for choice in parameter[1:]]
        ids = (id for choice in choices for id in (choice.requirement, choice.offer or ""))
        return {*ids, self.combined, self.paging, self.for_reading} - {""}
