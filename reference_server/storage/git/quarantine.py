"""A pushed pack, held apart from the repository until it has been accepted."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Callable
from typing import IO, NamedTuple

from reference_server.domain.errors import Refusal, TooLarge
from reference_server.domain.git.objects import (
    MAX_INFLATED_BYTES,
    MAX_OBJECT_BYTES,
    MAX_PUSH_BYTES,
    MAX_PUSH_OBJECTS,
    ObjectType,
)
from reference_server.storage.git import packs
from reference_server.storage.git.formats import RawObject
from reference_server.storage.git.packs import EntryHeader, PackEntry

_CHUNK = 2**16
_INFLATE_CHUNK = 2**13


class _Slot(NamedTuple):
    start: int
    end: int
    header: EntryHeader


class Quarantine:
    def __init__(self, file: IO[bytes]) -> None:
        self.types: dict[str, ObjectType] = {}
        self._file = file
        self._slots: dict[str, tuple[_Slot, str | None]] = {}
        self._waiting: defaultdict[str | int, list[_Slot]] = defaultdict(list)
        self._ready: list[tuple[_Slot, str]] = []
        self._inflated = 0

    def spool(self, body: IO[bytes]) -> None:
        while chunk := body.read(_CHUNK):
            if self._file.tell() + len(chunk) > MAX_PUSH_BYTES:
                raise TooLarge(f"A push may send at most {MAX_PUSH_BYTES >> 20} MiB")
            self._file.write(chunk)

    def index(self, find: Callable[[str], RawObject | None]) -> None:
        """Name every object. `find` reads the repository with this quarantine laid over it."""
        try:
            self._scan()
            self._resolve_deltas(find)
        except (IndexError, KeyError, zlib.error) as error:
            raise Refusal("The pack is corrupt") from error

    def entry(self, sha: str) -> PackEntry:
        slot, base = self._slots[sha]
        return PackEntry(slot.header.type_number, slot.header.size, base, self._compressed(slot))

    def _scan(self) -> None:
        end = self._file.tell() - packs.CHECKSUM_BYTES
        opening = self._read(0, 12)
        if end < 12 or not opening.startswith(packs.PACK_SIGNATURE):
            raise Refusal("The push has no pack")
        count = int.from_bytes(opening[8:])
        if count > MAX_PUSH_OBJECTS:
            raise TooLarge(f"A push may send at most {MAX_PUSH_OBJECTS:,} objects")
        digest = hashlib.sha1(usedforsecurity=False)
        for start in range(0, end, _CHUNK):
            digest.update(self._read(start, min(_CHUNK, end - start)))
        if digest.digest() != self._read(end, packs.CHECKSUM_BYTES):
            raise Refusal("The pack is cut short or its checksum is wrong")
        position = len(opening)
        for _ in range(count):
            position = self._scan_entry(position)

    def _scan_entry(self, start: int) -> int:
        header = packs.parse_header(self._read(start, packs.MAX_HEADER_BYTES))
        self._charge(header.size)
        data = self._inflate(start + header.length, header.size)
        slot = _Slot(start, self._file.tell(), header)
        if header.base is None:
            self._name(slot, RawObject(packs.TYPES[header.type_number], data), base=None)
        else:
            sizes = data[: packs.MAX_HEADER_BYTES]
            self._charge(packs.read_varint(sizes, packs.read_varint(sizes, 0)[1])[0])
            base = start - header.base if isinstance(header.base, int) else header.base
            self._waiting[base].append(slot)
        return slot.end

    def _inflate(self, start: int, size: int) -> bytes:
        """Inflate exactly `size` bytes, and leave the file just after them."""
        self._file.seek(start)
        inflater = zlib.decompressobj()
        data = bytearray()
        while not inflater.eof and len(data) <= size and (chunk := self._file.read(_INFLATE_CHUNK)):
            data += inflater.decompress(chunk, size + 1 - len(data))
        if not inflater.eof or len(data) != size:
            raise Refusal("An object in the pack is not of the size that it declares")
        self._file.seek(-len(inflater.unused_data), 1)
        return bytes(data)

    def _resolve_deltas(self, find: Callable[[str], RawObject | None]) -> None:
        for sha, (slot, _) in self._slots.items():
            self._release(slot.start, sha)
        # A thin pack has deltas against objects that only the repository holds.
        for key in list(self._waiting):
            if isinstance(key, str) and find(key):
                self._release(key, key)
        while self._ready:
            slot, base_sha = self._ready.pop()
            base = find(base_sha)
            if base is None:
                raise KeyError(base_sha)
            data = packs.apply_delta(base.data, self._compressed(slot))
            self._release(slot.start, self._name(slot, RawObject(base.type, data), base_sha))
        if self._waiting:
            raise Refusal("The pack has a delta whose base is missing")

    def _release(self, key: str | int, sha: str) -> None:
        """Queue the deltas that waited for this object, by its offset or by its id."""
        for known_as in (key, sha):
            self._ready += [(slot, sha) for slot in self._waiting.pop(known_as, ())]

    def _name(self, slot: _Slot, raw: RawObject, base: str | None) -> str:
        sha = raw.sha()
        self._slots.setdefault(sha, (slot, base))
        self.types[sha] = raw.type
        return sha

    def _charge(self, size: int) -> None:
        self._inflated += size
        if size > MAX_OBJECT_BYTES:
            raise TooLarge(f"A file may have at most {MAX_OBJECT_BYTES >> 20} MiB")
        if self._inflated > MAX_INFLATED_BYTES:
            raise TooLarge(f"A push may inflate to at most {MAX_INFLATED_BYTES >> 20} MiB")

    def _compressed(self, slot: _Slot) -> bytes:
        start = slot.start + slot.header.length
        return self._read(start, slot.end - start)

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)
