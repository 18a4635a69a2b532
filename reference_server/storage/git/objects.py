"""A repository's objects: those on disk, and new ones that no ref has claimed yet."""

import hashlib
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import cast

from reference_server.domain.git.objects import Commit, MissingObject, ObjectType, Tag
from reference_server.storage.cache import WeighedCache
from reference_server.storage.git import formats, packs
from reference_server.storage.git.folder import Folder
from reference_server.storage.git.formats import RawObject
from reference_server.storage.git.packs import PackEntry, StoredPack
from reference_server.storage.git.quarantine import Quarantine

# The objects of a pack, each with an earlier version that would make a good delta base.
PackPlan = Mapping[str, str | None]

_SHA = re.compile(r"[0-9a-f]{40}")
_CACHE_BYTES = 16 * 2**20
_MAX_DELTA_CHAIN = 50
_MIN_OBJECTS_IN_PACK = 100
_CROWDED_DIRECTORY = 5


class Objects:
    def __init__(self, folder: Folder) -> None:
        self.incoming: Quarantine | None = None
        self._folder = folder
        self._packs: dict[str, StoredPack] = {}
        self._staged: dict[str, RawObject] = {}
        self._commits: dict[str, Commit] = {}
        self._recent: WeighedCache[RawObject] = WeighedCache(_CACHE_BYTES)

    def stage(self, kind: ObjectType, data: bytes) -> str:
        """Make an object readable here. It reaches the disk only if a ref comes to need it."""
        raw = RawObject(kind, data)
        sha = raw.sha()
        self._staged[sha] = raw
        return sha

    def find(self, sha: str) -> RawObject | None:
        deltas: list[tuple[str, PackEntry]] = []
        found = self._locate(sha)
        while isinstance(found, PackEntry) and found.base:
            deltas.append((sha, found))
            sha = found.base
            found = self._locate(sha)
        if found is None:
            return None
        if isinstance(found, PackEntry):
            found = RawObject(packs.TYPES[found.type_number], zlib.decompress(found.compressed))
        self._recent.put(sha, found, len(found.data))
        for sha, delta in reversed(deltas):
            data = packs.apply_delta(found.data, delta.compressed)
            found = RawObject(found.type, data)
            self._recent.put(sha, found, len(found.data))
        return found

    def read(self, sha: str, kind: ObjectType) -> bytes:
        if kind == "tree" and sha == formats.EMPTY_TREE:
            self.stage("tree", b"")
        raw = self.find(sha)
        if raw is None or raw.type != kind:
            raise MissingObject(sha, kind)
        return raw.data

    def type_of(self, sha: str) -> ObjectType | None:
        if self.incoming and sha in self.incoming.types:
            return self.incoming.types[sha]
        raw = self.find(sha)
        return raw.type if raw else None

    def commit(self, sha: str) -> Commit:
        if sha not in self._commits:
            self._commits[sha] = formats.parse_commit(sha, self.read(sha, "commit"))
        return self._commits[sha]

    def tag(self, sha: str) -> Tag:
        return formats.parse_tag(sha, self.read(sha, "tag"))

    def peel(self, sha: str) -> tuple[list[str], str]:
        """Follow annotated tags. Return those passed, and the object that they lead to."""
        tags = []
        while self.type_of(sha) == "tag":
            tags.append(sha)
            sha = self.tag(sha).target
        return tags, sha

    def is_stored(self, sha: str) -> bool:
        return bool(
            self._pack_with(sha)
            or self._folder.has(_loose(sha))
            or self._pack_with(sha, rescan=True)
        )

    def is_packed(self, sha: str) -> bool:
        return self._pack_with(sha, rescan=True) is not None

    def has_many_loose(self, sample: str) -> bool:
        """Guess from one of their 256 directories whether loose objects number some hundreds."""
        return len(self._folder.names(f"objects/{sample[:2]}")) >= _CROWDED_DIRECTORY

    def starting_with(self, prefix: str) -> set[str]:
        """Find stored objects by at least two leading hex digits."""
        self._rescan()
        loose = (prefix[:2] + name for name in self._folder.names(f"objects/{prefix[:2]}"))
        packed = (sha for pack in self._packs.values() for sha in pack.spans)
        return {sha for sha in (*loose, *packed) if sha.startswith(prefix)}

    def save(self, plan: PackPlan) -> None:
        """Store new objects, under the lock.

        The plan lists what an object needs before the object, so after a kill at any point a
        stored object still has everything that it refers to.
        """
        if len(plan) >= _MIN_OBJECTS_IN_PACK:
            self._save_pack(plan, self._folder)
        else:
            for sha in plan:
                raw = self.get(sha)
                content = zlib.compress(raw.header + raw.data, 1)
                self._folder.write(_loose(sha), content)
        for sha in plan:
            self._staged.pop(sha, None)

    def pack_loose(self, plan: PackPlan) -> None:
        """Move loose objects into a pack, under the lock. A reader that misses one looks again."""
        if len(plan) >= _MIN_OBJECTS_IN_PACK:
            # Or a power cut could take old history, and not only the last writes.
            self._save_pack(plan, self._folder.made_durable())
            for sha in plan:
                (self._folder.path / _loose(sha)).unlink()

    def pack(self, plan: PackPlan, whole: Sequence[StoredPack] = ()) -> Iterator[bytes]:
        """Yield a self-contained pack of the planned objects, and of all those in `whole`."""
        return (chunk for _, chunk in self._pack_chunks(plan, whole))

    def everything(self) -> tuple[list[str], list[StoredPack]]:
        """The loose objects and the packs. Hold the lock."""
        self._rescan()
        directories = (name for name in self._folder.names("objects") if name != "pack")
        loose = (it + rest for it in directories for rest in self._folder.names(f"objects/{it}"))
        return [sha for sha in loose if not self._pack_with(sha)], list(self._packs.values())

    def _save_pack(self, plan: PackPlan, folder: Folder) -> None:
        from dulwich.pack import write_pack_index_v2

        index = []
        with folder.drafting() as draft:
            for sha, chunk in self._pack_chunks(plan):
                if sha:
                    index.append((bytes.fromhex(sha), draft.tell(), zlib.crc32(chunk)))
                draft.write(chunk)
        checksum = chunk
        name = f"objects/pack/pack-{checksum.hex()}"
        folder.publish(f"{name}.pack")
        with folder.drafting() as draft:
            write_pack_index_v2(draft, sorted(index), checksum)
        folder.publish(f"{name}.idx")

    def _pack_chunks(
        self, plan: PackPlan, whole: Sequence[StoredPack] = ()
    ) -> Iterator[tuple[str | None, bytes]]:
        count = len(plan) + sum(len(pack.spans) for pack in whole)
        digest = hashlib.sha1(usedforsecurity=False)
        for chunk in chain(
            [packs.PACK_SIGNATURE + count.to_bytes(4)], *(it.entries() for it in whole)
        ):
            digest.update(chunk)
            yield None, chunk
        depths: dict[str, int] = {}
        pending = list(plan)[::-1]
        while pending:
            sha = pending.pop()
            if sha in depths:
                continue
            entry = self._packed(sha)
            if entry and entry.base and entry.base not in depths:
                if entry.base in plan:
                    pending += [sha, entry.base]  # Bases go first, so deltas cannot form a cycle.
                    continue
                entry = None
            entry = entry or self._compress(sha, plan[sha], depths)
            depths[sha] = depths[entry.base] + 1 if entry.base else 0
            chunk = entry.encode()
            digest.update(chunk)
            yield sha, chunk
        yield None, digest.digest()

    def _compress(self, sha: str, earlier: str | None, depths: Mapping[str, int]) -> PackEntry:
        raw = self.get(sha)
        if earlier and depths.get(earlier, _MAX_DELTA_CHAIN) < _MAX_DELTA_CHAIN:
            delta = packs.make_delta(self.read(earlier, raw.type), raw.data)
            if len(delta) < len(raw.data) * 3 // 4:
                return PackEntry.delta(earlier, delta)
        return PackEntry.whole(raw)

    def get(self, sha: str) -> RawObject:
        raw = self.find(sha)
        if raw is None:
            raise MissingObject(sha)
        return raw

    def _locate(self, sha: str) -> RawObject | PackEntry | None:
        if found := self._recent.get(sha) or self._staged.get(sha) or self._packed(sha):
            return found
        if not _SHA.fullmatch(sha):
            return None
        if content := self._folder.read(_loose(sha)):
            header, _, data = zlib.decompress(content).partition(b"\0")
            return RawObject(cast("ObjectType", header.split()[0].decode()), data)
        pack = self._pack_with(sha, rescan=True)
        return pack.entry(sha) if pack else None

    def _packed(self, sha: str) -> PackEntry | None:
        # A stored copy wins: a pushed one may be a delta that leads back to itself.
        if self.incoming and sha in self.incoming.types and not self.is_stored(sha):
            return self.incoming.entry(sha)
        pack = self._pack_with(sha)
        return pack.entry(sha) if pack else None

    def _pack_with(self, sha: str, *, rescan: bool = False) -> StoredPack | None:
        for pack in self._packs.values():
            if sha in pack.spans:
                return pack
        if rescan:
            self._rescan()
            return self._pack_with(sha)
        return None

    def _rescan(self) -> None:
        for name in self._folder.names("objects/pack"):
            if name.endswith(".idx") and name not in self._packs:
                self._packs[name] = packs.load_pack(self._folder.path / "objects/pack" / name)


def _loose(sha: str) -> str:
    return f"objects/{sha[:2]}/{sha[2:]}"
