"""A slice of a list, in terms that suit both numbered pages and cursors."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

T = TypeVar("T")
U = TypeVar("U")


class Paged(Struct, Generic[T]):
    items: list[T]
    total: int

    def map(self, convert: Callable[[T], U]) -> "Paged[U]":
        return Paged([convert(item) for item in self.items], self.total)


class Window(NamedTuple):
    offset: int
    limit: int

    def of(self, everything: Sequence[T]) -> Paged[T]:
        return Paged(list(everything[self.offset : self.offset + self.limit]), len(everything))


EVERYTHING = Window(0, 2**62)
