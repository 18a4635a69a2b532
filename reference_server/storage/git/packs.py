"""Pack entries, kept compressed so that stored bytes can be sent as they are.

dulwich is slow to import, so here and nearby it is imported at first use.
"""

import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from reference_server.domain.errors import Refusal
from reference_server.domain.git.objects import ObjectType
from reference_server.storage.cache import WeighedCache
from reference_server.storage.git.formats import RawObject, common_ends

PACK_SIGNATURE = b"PACK\0\0\0\2"
HEADER_BYTES = 12
CHECKSUM_BYTES = 20
MAX_HEADER_BYTES = 32
OFS_DELTA, REF_DELTA = 6, 7
TYPES: dict[int, ObjectType] = {1: "commit", 2: "tree", 3: "blob", 4: "tag"}
TYPE_NUMBERS = {name: number for number, name in TYPES.items()}
_MAX_RESIDENT_BYTES = 2**20
_BYTES_PER_INDEXED_OBJECT = 300
_MAX_INSERT = 127
_MAX_COPY = 0xFFFFFF


class EntryHeader(NamedTuple):
    type_number: int
    size: int
    base: str | int | None  # A delta's base: its id, or how far back it starts.
    length: int


class PackEntry(NamedTuple):
    type_number: int
    size: int
    base: str | None
    compressed: bytes

    @classmethod
    def whole(cls, raw: RawObject) -> "PackEntry":
        return cls(TYPE_NUMBERS[raw.type], len(raw.data), None, zlib.compress(raw.data, 1))

    @classmethod
    def delta(cls, base: str, delta: bytes) -> "PackEntry":
        return cls(REF_DELTA, len(delta), base, zlib.compress(delta, 1))

    def encode(self) -> bytes:
        from dulwich.object_format import SHA1
        from dulwich.pack import pack_object_header

        number, base = (
            (REF_DELTA, bytes.fromhex(self.base)) if self.base else (self.type_number, None)
        )
        return bytes(pack_object_header(number, base, self.size, SHA1)) + self.compressed


def parse_header(data: bytes) -> EntryHeader:
    number, size, position = (data[0] >> 4) & 7, data[0] & 15, 1
    if data[0] & 0x80:
        high, position = read_varint(data, 1)
        size |= high << 4
    if number == REF_DELTA:
        return EntryHeader(number, size, data[position : position + 20].hex(), position + 20)
    if number != OFS_DELTA:
        return EntryHeader(number, size, None, position)
    distance = data[position] & 0x7F
    while data[position] & 0x80:
        position += 1
        distance = (distance + 1) << 7 | data[position] & 0x7F
    return EntryHeader(number, size, distance, position + 1)


def read_varint(data: bytes, position: int) -> tuple[int, int]:
    """Return the number that starts at `position`, and the position after it."""
    value = shift = 0
    while True:
        byte = data[position]
        value |= (byte & 0x7F) << shift
        position, shift = position + 1, shift + 7
        if byte < 0x80:
            return value, position


def apply_delta(base: bytes, compressed: bytes) -> bytes:
    from dulwich import errors, pack

    try:
        return b"".join(pack.apply_delta(base, zlib.decompress(compressed)))
    except errors.ApplyDeltaError as error:
        raise Refusal("The pack is corrupt") from error


def make_delta(base: bytes, target: bytes) -> bytes:
    """Copy the common ends and insert the middle: linear, and ideal for a single edit."""
    head, tail = common_ends(base, target)
    middle = target[head : len(target) - tail]
    inserts = (middle[at : at + _MAX_INSERT] for at in range(0, len(middle), _MAX_INSERT))
    return b"".join(
        [
            _varint(len(base)),
            _varint(len(target)),
            *_copies(0, head),
            *(bytes([len(insert)]) + insert for insert in inserts),
            *_copies(len(base) - tail, len(base)),
        ]
    )


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def _copies(start: int, end: int) -> list[bytes]:
    return [
        b"\xff" + at.to_bytes(4, "little") + min(end - at, _MAX_COPY).to_bytes(3, "little")
        for at in range(start, end, _MAX_COPY)
    ]


class StoredPack:
    """A pack on disk. It holds no file open, so erasing a repository frees its bytes."""

    def __init__(self, index_path: Path) -> None:
        from dulwich.object_format import SHA1
        from dulwich.pack import load_pack_index

        self._path = index_path.with_suffix(".pack")
        with closing(load_pack_index(index_path, SHA1)) as index:
            self._sha_at = {offset: sha.hex() for sha, offset, _ in index.iterentries()}
        size = self._path.stat().st_size
        self._resident = self._path.read_bytes() if size <= _MAX_RESIDENT_BYTES else None
        starts = sorted(self._sha_at)
        self._end = size - CHECKSUM_BYTES
        ends = [*starts[1:], self._end]
        self.spans = {self._sha_at[span[0]]: span for span in zip(starts, ends, strict=True)}

    @property
    def weight(self) -> int:
        return len(self.spans) * _BYTES_PER_INDEXED_OBJECT + len(self._resident or b"")

    def entry(self, sha: str) -> PackEntry:
        start, end = self.spans[sha]
        data = self._read(start, end)
        number, size, base, length = parse_header(data)
        if isinstance(base, int):
            base = self._sha_at[start - base]
        return PackEntry(number, size, base, data[length:])

    def entries(self) -> Iterator[bytes]:
        """All of them, as they are. Their deltas hold in any pack that keeps them together."""
        for start in range(HEADER_BYTES, self._end, _MAX_RESIDENT_BYTES):
            yield self._read(start, min(start + _MAX_RESIDENT_BYTES, self._end))

    def _read(self, start: int, end: int) -> bytes:
        if self._resident:
            return self._resident[start:end]
        with self._path.open("rb", buffering=0) as file:
            file.seek(start)
            return file.read(end - start)


# A pack is named after its checksum, so a path always means the same content.
_loaded: WeighedCache[StoredPack] = WeighedCache(64 * 2**20)


def load_pack(index_path: Path) -> StoredPack:
    pack = _loaded.get(str(index_path)) or StoredPack(index_path)
    _loaded.put(str(index_path), pack, pack.weight)
    return pack
