"""A part of a list: by position, or between sort keys, which writes elsewhere do not move."""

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


Key = tuple[int | str, ...]


class Sliced(Struct, Generic[T]):
    entries: list[tuple[Key, T]]
    more: bool  # Beyond the end that was cut off.


class Cut(NamedTuple):
    """The first or the last `size` items of those between two keys."""

    size: int
    from_end: bool = False
    after: Key | None = None
    before: Key | None = None

    def take(self, nearest_first: list[tuple[Key, T]]) -> Sliced[T]:
        kept = nearest_first[: self.size]
        return Sliced(kept[::-1] if self.from_end else kept, len(nearest_first) > self.size)

    def of(self, entries: Sequence[tuple[Key, T]]) -> Sliced[T]:
        """Cut a list whose keys ascend."""
        between = [
            (key, item)
            for key, item in entries
            if (not self.after or key > self.after) and (not self.before or key < self.before)
        ]
        return self.take(between[::-1] if self.from_end else between)
