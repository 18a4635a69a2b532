"""Lists, paged by cursor in either direction."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Annotated, Any, NamedTuple, Self, TypeVar
from zlib import crc32

import msgspec
from msgspec import Struct

from reference_server.domain.inputs import MAX_INTEGER
from reference_server.domain.paging import Cut, Key, Paged, Sliced, Window
from reference_server.protocols.caller import context
from reference_server.protocols.graphql.errors import QueryError
from reference_server.services.nodes import loaders
from reference_server.storage.listings import Listing
from reference_server.storage.sql import HasId

T = TypeVar("T")
Paging = Any  # The arguments `first`, `last`, `after` and `before`.
_Number = Annotated[int, msgspec.Meta(ge=0, le=MAX_INTEGER)]
_Position = Annotated[int, msgspec.Meta(ge=0, le=2**48)]
_decode_key = msgspec.msgpack.Decoder(tuple[int, tuple[_Number | str, ...]]).decode
_decode_position = msgspec.msgpack.Decoder(tuple[int, tuple[_Position]]).decode


class _Order(NamedTuple):
    """A cursor names the order that it is a place in, and is refused in any other."""

    tag: int
    columns: int

    @classmethod
    def of(cls, listing: Listing) -> Self:
        return cls(crc32(repr(listing.key).encode()), len(listing.key))

    def cursor(self, key: Key) -> str:
        return urlsafe_b64encode(msgspec.msgpack.encode((self.tag, key))).decode()

    def key(self, cursor: str | None) -> Key | None:
        if not cursor:
            return None
        decode = _decode_position if self == _BY_POSITION else _decode_key
        with suppress(ValueError):
            tag, key = decode(urlsafe_b64decode(cursor))
            if (tag, len(key)) == self:
                return key
        raise QueryError("INVALID_CURSOR_ARGUMENTS", f"`{cursor}` is not a cursor of this list.")

    def cut(
        self,
        first: int | None = None,
        last: int | None = None,
        after: str | None = None,
        before: str | None = None,
    ) -> Cut | None:
        if first is not None and last is not None:
            raise QueryError("INVALID_PAGINATION", "Give `first` or `last`, not both.")
        size = last if first is None else first
        return None if size is None else Cut(size, first is None, self.key(after), self.key(before))


_BY_POSITION = _Order(tag=0, columns=1)


class Edge(Struct, frozen=True):
    cursor: str
    node: object


@dataclass(frozen=True)
class Connection:
    """It is its own `pageInfo`. Without `first` or `last`, it can only be counted."""

    count: Callable[[], int]
    cut: Cut | None
    part: Sliced[Any]
    order: _Order = _BY_POSITION

    @property
    def total_count(self) -> int:
        return self.count()

    @cached_property
    def edges(self) -> list[Edge]:
        self._bounded()
        return [Edge(self.order.cursor(key), node) for key, node in self.part.entries]

    @property
    def nodes(self) -> list[object]:
        self._bounded()
        return [node for _, node in self.part.entries]

    @property
    def page_info(self) -> Self:
        return self

    @property
    def has_next_page(self) -> bool:
        cut = self._bounded()
        return bool(cut.before) if cut.from_end else self.part.more

    @property
    def has_previous_page(self) -> bool:
        cut = self._bounded()
        return self.part.more if cut.from_end else bool(cut.after)

    @property
    def start_cursor(self) -> str | None:
        return self.edges[0].cursor if self.edges else None

    @property
    def end_cursor(self) -> str | None:
        return self.edges[-1].cursor if self.edges else None

    def _bounded(self) -> Cut:
        if self.cut is None:
            raise QueryError("MISSING_PAGINATION_BOUNDARIES", "Give `first` or `last` to the list.")
        return self.cut


_NO_PART: Sliced[Any] = Sliced([], more=False)
EMPTY = Connection(lambda: 0, Cut(0), _NO_PART)


def listed(
    parents: Sequence[HasId], listing: Listing, loader: loaders.Loader[Any], paging: Paging
) -> list[Connection]:
    """Each parent's list from the database. The lists are counted only if a count is asked for."""
    ctx, ids, order = context(), [parent.id for parent in parents], _Order.of(listing)
    cut = order.cut(**paging)
    parts = loaders.pages(ctx, listing, loader, ids, cut) if cut else {}
    counts = cache(partial(loaders.counts, ctx, listing, ids))

    def count(key: int) -> int:
        return counts()[key]

    return [Connection(partial(count, key), cut, parts.get(key, _NO_PART), order) for key in ids]


def edge(listing: Listing, key: Key, node: object) -> Edge:
    return Edge(_Order.of(listing).cursor(key), node)


def only(parents: Sequence[HasId], listing: Listing, loader: loaders.Loader[T]) -> list[T | None]:
    """The one item in each parent's list."""
    parts = loaders.pages(context(), listing, loader, [parent.id for parent in parents], Cut(1))
    return [next((item for _, item in parts[parent.id].entries), None) for parent in parents]


def at_hand(items: Sequence[object], paging: Paging, ids: Sequence[int] = ()) -> Connection:
    """A list that is already loaded, in the order of its `ids` if it has any."""
    cut = _BY_POSITION.cut(**paging)
    keys: list[Key] = [(key,) for key in ids or range(len(items))]
    part = cut.of(list(zip(keys, items, strict=True))) if cut else _NO_PART
    return Connection(lambda: len(items), cut, part)


def ranked(find: Callable[[Window], Paged[Any]], paging: Paging) -> Connection:
    """Search results. gh takes `last` without `before` to mean the best ones, as GitHub does."""
    cut = _BY_POSITION.cut(**paging)
    if cut is None:
        return Connection(lambda: find(Window(0, 1)).total, None, _NO_PART)
    cut = cut._replace(from_end=cut.from_end and bool(cut.before))
    lowest = int(cut.after[0]) + 1 if cut.after else 0
    highest = int(cut.before[0]) if cut.before else MAX_INTEGER
    start = max(lowest, highest - cut.size) if cut.from_end else lowest
    size = max(min(cut.size, highest - start), 0)
    found = find(Window(start, max(size, 1)))
    entries: list[tuple[Key, Any]] = [((start + n,), it) for n, it in enumerate(found.items[:size])]
    more = start > lowest if cut.from_end else start + size < min(found.total, highest)
    return Connection(lambda: found.total, cut, Sliced(entries, more))
