"""All that a client can see of a scene: one repository, and the people and teams around it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn


class Key(NamedTuple):
    """A thing goes by its own name if it has one, and else by a name that the scene gives it."""

    kind: str
    name: str = ""


SCENE, REPO, ORG = Key("scene"), Key("repo"), Key("org")
OWNER = "alice"  # People go by their parts, and the organization by "org".


class Missing(KeyError):
    """The scene lacks a thing or a field, so whatever needs it is left out."""

    def __init__(self, key: Key | None = None) -> None:
        self.key = key


class Fields(dict[str, Any]):
    """Values are JSON, with tuples for lists. A field that a backend does not show is absent."""

    def __missing__(self, name: str) -> NoReturn:
        raise Missing


@dataclass(frozen=True)
class Open:
    """A value that is left to the backend, within a rule."""

    rule: str
    accepts: Callable[[Any], bool]

    def __repr__(self) -> str:
        return self.rule


ANYTHING = Open("anything", lambda _: True)


def one_of(*values: object) -> Open:
    return Open(" or ".join(map(repr, values)), lambda value: value in values)


def other_than(old: object) -> Open:
    return Open(f"another than {old!r}", lambda value: value != old)


def as_set(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted(set(items)))


class State(Mapping[Key, Fields]):
    """Things, in the order of their creation. No method changes a state."""

    def __init__(self, things: Mapping[Key, Fields] | None = None) -> None:
        self._things = dict(things or {})

    def __getitem__(self, key: Key) -> Fields:
        if key not in self._things:
            raise Missing(key)
        return self._things[key]

    def __contains__(self, key: object) -> bool:
        return key in self._things

    def __iter__(self) -> Iterator[Key]:
        return iter(self._things)

    def __len__(self) -> int:
        return len(self._things)

    def of(self, *kinds: str, **having: object) -> dict[Key, Fields]:
        return {
            key: thing
            for key, thing in self._things.items()
            if key.kind in kinds and all(thing.get(name) == it for name, it in having.items())
        }

    def find(self, *kinds: str, **having: object) -> Key | None:
        return next(iter(self.of(*kinds, **having)), None)

    def value(self, key: Key, field: str, default: Any = None) -> Any:
        return self._things.get(key, Fields()).get(field, default)

    def put(self, key: Key, /, **fields: object) -> "State":
        """With these fields of the thing set, which is added if it is new."""
        return State(self._things | {key: Fields(self._things.get(key, Fields()) | fields)})

    def put_all(self, things: Mapping[Key, Mapping[str, object]]) -> "State":
        merged = {key: Fields({**self._things.get(key, {}), **it}) for key, it in things.items()}
        return State(self._things | merged)

    def without(self, *keys: Key) -> "State":
        return State({key: it for key, it in self._things.items() if key not in keys})

    def renamed(self, old: Key, new: Key) -> "State":
        return State({new if key == old else key: it for key, it in self._things.items()})

    def settled(self) -> "State":
        """Without the values that are still open."""
        return State(
            {
                key: Fields({name: it for name, it in thing.items() if not isinstance(it, Open)})
                for key, thing in self._things.items()
            }
        )


def person(part: str) -> Key:
    return Key("person", part)


def login(state: State, part: str) -> str:
    return str(state[person(part)]["login"])


def resolved(value: Any, state: State) -> Any:
    """A declaration may give a function of the state for a value that only a run knows."""
    return value(state) if callable(value) else value


def name_of(key: Key, state: State) -> str:
    """How a message calls a thing."""
    if key.kind == "commit":  # Its `name` is its author's.
        return f"commit {key.name[:10]}"
    for field, form in (("number", "#{}"), ("slug", '"{}"'), ("name", '"{}"'), ("id", "{}")):
        if isinstance(value := state.value(key, field), str | int):
            return f"{key.kind} {form.format(value)}"
    return f"{key.kind} {key.name}".strip()
