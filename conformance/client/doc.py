"""JSON from a backend, read so that a wrong shape is its violation and not our crash."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NoReturn, TypeVar

from conformance.client.redaction import show
from conformance.errors import Violation

T = TypeVar("T")
_KINDS = {str: "a string", int: "an integer", bool: "a boolean", list: "an array"}


class Doc(dict[str, Any]):
    """A JSON object. A `path` is keys joined by dots, such as `user.login`."""

    def __missing__(self, key: str) -> NoReturn:
        raise Violation(f'a field "{key}"', show(self))

    def at(self, path: str) -> Any:
        value: Any = self
        for key in path.split("."):
            value = as_doc(value, f'an object that holds "{key}" of "{path}"')[key]
        return value

    def text(self, path: str) -> str:
        return self._typed(path, str)

    def number(self, path: str) -> int:
        return self._typed(path, int)

    def flag(self, path: str) -> bool:
        return self._typed(path, bool)

    def doc(self, path: str) -> "Doc":
        return as_doc(self.at(path), f'"{path}" to be an object')

    def docs(self, path: str) -> list["Doc"]:
        return as_docs(self._typed(path, list))

    def time(self, path: str) -> datetime:
        text = self.text(path)
        try:
            instant = datetime.fromisoformat(text)
        except ValueError:
            raise Violation(f'"{path}" to be an ISO 8601 time', show(text)) from None
        if instant.tzinfo is None:
            raise Violation(f'"{path}" to name its time zone', show(text))
        return instant

    def _typed(self, path: str, kind: type[T]) -> T:
        value = self.at(path)
        if type(value) is not kind:
            raise Violation(f'"{path}" to be {_KINDS[kind]}', show(value))
        return value


def as_doc(value: object, expected: str = "a JSON object") -> Doc:
    if not isinstance(value, Doc):
        raise Violation(expected, show(value))
    return value


def as_docs(value: object) -> list[Doc]:
    if not isinstance(value, list):
        raise Violation("a JSON array", show(value))
    return [as_doc(item, "an array of objects") for item in value]


def pluck(docs: Iterable[Doc], path: str) -> list[Any]:
    return [doc.at(path) for doc in docs]
