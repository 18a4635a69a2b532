"""One write: who may, when it applies, how it is sent, what it does, and under which id."""

from collections.abc import Mapping
from copy import copy
from typing import Any, ClassVar, Self

from conformance.model.levels import Level
from conformance.model.requests import Call, Document, Request, address
from conformance.model.shapes import Shape
from conformance.model.state import OWNER, SCENE, Key, Missing, State, resolved

EFFECT, REFUSAL, READ, AGREEMENT, LAST_LOOK = range(1, 6)


def law(area: str, number: int) -> str:
    """Each area states the laws under the same numbers."""
    return f"{area.upper()}-90{number}"


class Command:
    """`EditIssue(FIRST, title="Ship it")`. By default, it sets these fields of its subject."""

    operation: str  # Its id in the OpenAPI document.
    area: ClassVar[str]
    needs = Level.WRITE  # Anything lower must be refused.
    suffices = Level.WRITE  # Valid servers differ on the levels in between.
    mutation = ""  # The GraphQL field that does the same,
    payload = "__typename"  # and no more of its result than gh reads.
    reply: ClassVar[Shape | None] = None  # If the reply is the subject.
    creates: ClassVar[bool] = False
    lags: ClassVar[bool] = False  # It may be refused for a while, or take a while to show.
    lags_on_github: ClassVar[bool] = False

    requirement = ""  # That it has its effect,
    by_field: ClassVar[Mapping[str, str]] = {}  # unless a field has one of its own.
    also: ClassVar[tuple[str, ...]] = ()  # Those of `by_field` that it sets unasked.
    frame = ""  # That it changes nothing else,
    keeps: ClassVar[Mapping[str, str]] = {}  # with the same exception.
    offer: str | None = None  # If a backend may lack it: the SHOULD that asks for it, or "".

    # What one use of it adds.
    caller = OWNER
    over_graphql = False
    by_hand = False  # For a push: without git.
    proves = ""
    echo = ""  # The requirement that its reply is true, in place of the area's.
    may_be_ignored = False  # It rests on a field that other servers do not know.
    refusal: str | None = None  # It is wrong: the requirement to refuse it, or "" if there is none.
    is_untimely = False  # It is wrong only while it does not apply.
    extra: Mapping[str, Any] = {}  # Added to the body, as it is.
    shoulds: Mapping[str, str] = {}  # By field of its subject: the SHOULD that asks for a value.

    def __init__(self, subject: Key, /, **fields: Any) -> None:
        self.subject, self.fields = subject, fields

    def __str__(self) -> str:
        fields = ", ".join(f"{name}={value!r:.60}" for name, value in self.fields.items())
        door = " over GraphQL" * self.over_graphql
        return f"{self.caller}: {type(self).__name__} {self.subject.name} {fields}".strip() + door

    @property
    def name(self) -> str:
        """Of its operation, at the door that it takes."""
        return self.mutation if self.over_graphql else self.operation or "a push"

    @property
    def route(self) -> str:
        return "graphql" if self.over_graphql else self.operation or "git"

    @property
    def sort(self) -> str:
        """The same for writes that differ only in their subject, their caller or their wording."""
        fields = {**self.fields, **self.extra}
        values = [
            (name, it if name == "state" else bool(it), len(str(it)) > 1_000)
            for name, it in fields.items()
        ]
        return f"{self.name} {self.subject.kind} {self.refusal} {self.proves} {values}"

    # What a subclass declares

    def applies(self, state: State) -> bool:
        return (self.subject in state) != self.creates

    def effect(self, state: State) -> State:
        return state.put(self.subject, **self.fields)

    def outcomes(self, state: State) -> list[State]:
        """Several, where valid servers differ by more than a value."""
        return [self.effect(state)]

    def about(self, state: State) -> tuple[Key, ...]:
        """What its path names."""
        return (self.subject,)

    def involves(self, state: State) -> tuple[Key, ...]:
        """Its subject first, or nothing if all must be read anew after it.

        A key without a name stands for a kind that its fields refer to.
        """
        words = {self.area, *self.operation.split("-"), *self.fields, *self.extra}
        referred = (Key(kind) for kind in ("label", "milestone") if words & {kind, f"{kind}s"})
        return self.subject, *self.about(state), *referred

    def body(self, state: State) -> Any:
        return self.fields or None

    def input(self, state: State) -> Mapping[str, Any]:
        """Of its mutation."""
        return {"id": self.subject, **self.fields}

    def request(self, state: State) -> Request:
        if self.over_graphql:
            name = self.mutation[0].upper() + self.mutation[1:]
            selection = f"{self.mutation}(input: $input) {{ {self.payload} }}"
            text = f"mutation {name}($input: {name}Input!) {{ {selection} }}"
            return Document(text, {"input": self.input(state)})
        body = {**(self.body(state) or {}), **self.extra} if self.extra else self.body(state)
        return Call(self.operation, address(state, *self.about(state)), body=body)

    # What a use may add

    def but(self, **changes: Any) -> Self:
        changed = copy(self)
        vars(changed).update(changes)
        return changed

    def by(self, part: str) -> Self:
        return self.but(caller=part)

    def proving(self, requirement: str) -> Self:
        """For a case that has a requirement of its own."""
        return self.but(proves=requirement)

    def wholly(self, requirement: str) -> Self:
        """For a case whose requirement also says what stays as it is."""
        return self.but(proves=requirement, frame=requirement)

    def optional(self, offer: str = "", *, may_be_ignored: bool = False) -> Self:
        """For a case that a backend may refuse, and may not get wrong."""
        return self.but(offer=offer, may_be_ignored=may_be_ignored).proving(
            self.proves or law(self.area, EFFECT)
        )

    def showing(self, should: str, *fields: str) -> Self:
        """`should` asks that these be given, and right. The laws ask only the second."""
        return self.but(shoulds={**self.shoulds, **dict.fromkeys(fields, should)})

    def graphql(self) -> Self:
        """The mutations that clients need have requirements of their own, that they are there."""
        return self.wholly(law("graphql", EFFECT)).but(over_graphql=True, offer="")

    def refused(self, requirement: str = "", /, **extra: Any) -> Self:
        return self.but(refusal=requirement, extra=extra)

    def inapplicable(self, requirement: str) -> Self:
        """To be refused for the state that it meets, unless a deviation has changed that."""
        return self.refused(requirement).but(is_untimely=True)

    def bound(self, state: State) -> Self:
        """With the values that this scene gives its fields. Raises `Missing` if it cannot be."""
        fields = {name: resolved(value, state) for name, value in self.fields.items()}
        extra = {name: resolved(value, state) for name, value in self.extra.items()}
        command = self.but(fields=fields, extra=extra)
        if self.refusal is None and not command.applies(state):
            raise Missing(self.subject)
        if self.is_untimely and command.applies(state):
            raise Missing
        return command

    # Blame

    def for_effect(self, field: str = "") -> str:
        if self.over_graphql or field not in self.by_field:
            return self.proves or self.requirement or law(self.area, EFFECT)
        if field in self.fields:
            return self.proves or self.by_field[field]
        return self.by_field[field] if field in self.also else law(self.area, EFFECT)

    def for_frame(self, field: str = "") -> str:
        return self.keeps.get(field) or self.frame or law(self.area, EFFECT)

    @property
    def for_absence(self) -> str:
        return self.for_effect() if self.offer is None else self.offer

    @property
    def for_reply(self) -> str:
        return self.echo or law(self.area, AGREEMENT)

    @property
    def for_refusal(self) -> str:
        return law(
            {"workspace": "comments", "graphql": "issues"}.get(self.area, self.area), REFUSAL
        )

    @property
    def claims(self) -> set[str]:
        """What it shows to hold, if all goes well."""
        if self.refusal is not None:
            return {self.for_refusal, self.refusal} - {""}
        own = {self.for_effect(name) for name in (*self.fields, *self.also)}
        own |= {self.for_effect()} if self.creates or not self.fields else set()
        replied = self.for_reply if self.reply and not self.over_graphql else ""
        kept = map(self.for_frame, ("", *self.keeps))
        return {*own, *kept, *self.shoulds.values(), self.offer or "", replied} - {""}

    @property
    def requirements(self) -> set[str]:
        """All that it can be held against."""
        if self.refusal is not None:
            return self.claims
        return {*self.claims, self.for_effect(), law(self.area, EFFECT), self.for_refusal}


class Deletion(Command):
    def effect(self, state: State) -> State:
        return state.without(self.subject)

    def body(self, state: State) -> Any:
        return None


class Pause(Command):
    """Lets timestamps of whole seconds tell what comes before it from what comes after."""

    operation = ""

    def __init__(self, seconds: float) -> None:
        super().__init__(SCENE)
        self.seconds = seconds

    @property
    def requirements(self) -> set[str]:
        return set()
