"""What a fetch is owed, whichever protocol version asked for it."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, Self

from reference_server.domain.errors import Malformed, Refusal
from reference_server.domain.git.names import MAX_NAME_BYTES, spellings
from reference_server.domain.git.objects import BRANCHES, TAGS, Commit
from reference_server.storage.git import ancestry
from reference_server.storage.git.objects import PackPlan
from reference_server.storage.git.pktline import MAX_BAND_BYTES
from reference_server.storage.git.planning import Planner
from reference_server.storage.git.repository import GitRepository

_OBJECT_LINE = re.compile(r"(want|have|shallow) ([0-9a-f]{40})(?: (.*))?")
_NUMBER_LINE = re.compile(r"(deepen|deepen-since) ([0-9]{1,18})")
_CACHE = "clone-cache"
_CACHE_FORMAT = "1"


class CannotFetch(Refusal):
    """A well-formed request for what is not there. Git expects an ERR line, not a status."""


@dataclass
class FetchRequest:
    wants: set[str] = field(default_factory=set)
    haves: list[str] = field(default_factory=list)
    shallows: set[str] = field(default_factory=set)
    depth: int = 0
    since: int = 0
    excluded: list[str] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)

    @classmethod
    def parse(cls, lines: Iterable[str]) -> Self:
        request = cls()
        for line in lines:
            if match := _OBJECT_LINE.fullmatch(line):
                add = {"want": request.wants.add, "shallow": request.shallows.add}
                add.get(match[1], request.haves.append)(match[2])
                request.flags.update((match[3] or "").split())
            elif match := _NUMBER_LINE.fullmatch(line):
                setattr(request, "depth" if match[1] == "deepen" else "since", int(match[2]))
            elif line.startswith("deepen-not "):
                request.excluded.append(line.partition(" ")[2])
            elif " " in line:
                raise Malformed(f"Not a fetch argument: {line[:100]!r}")
            else:
                request.flags.add(line)
        return request

    @property
    def deepens(self) -> bool:
        return bool(self.depth or self.since or self.excluded)


class Fetch:
    def __init__(
        self, repository: GitRepository, default_branch: str, request: FetchRequest
    ) -> None:
        self._repository = repository
        self._objects = repository.objects
        self._default_branch = default_branch
        self._request = request
        self._refs = repository.refs()
        # Any stored object may be asked for: a ref may have moved since the client listed it.
        for sha in request.wants:
            if not self._objects.is_stored(sha):
                raise CannotFetch(f"not our ref {sha}")
        self.common = self._commits_among(request.haves)
        self._shallows = set(self._commits_among(request.shallows))
        self._tips = self._commits_among(map(repository.peel, sorted(request.wants)))

    def shallow_lines(self) -> list[str]:
        """Tell the client where its history now ends, and where it no longer does."""
        if not self._request.deepens:
            return []
        ends = self._boundary & self._history.keys()
        deepened = (self._shallows & self._history.keys()) - ends
        return [
            *(f"shallow {sha}" for sha in sorted(ends - self._shallows)),
            *(f"unshallow {sha}" for sha in sorted(deepened)),
        ]

    def pack(self) -> Iterator[bytes]:
        """It is built at once, so that a failure comes before the reply has begun."""
        is_clone = not (self.common or self._shallows or self._request.deepens)
        return _chunks((is_clone and self._open_cached()) or self._build(is_clone=is_clone))

    def _commits_among(self, shas: Iterable[str]) -> list[str]:
        return [sha for sha in dict.fromkeys(shas) if self._objects.type_of(sha) == "commit"]

    @cached_property
    def _history(self) -> dict[str, Commit]:
        return ancestry.ancestry(self._objects, self._tips, roots=self._boundary)

    @cached_property
    def _boundary(self) -> set[str]:
        """The commits whose parents the client will be without."""
        request = self._request
        if request.depth and "deepen-relative" in request.flags:
            reached = ancestry.ancestry(self._objects, self._tips, roots=self._shallows)
            return self._generation(self._shallows & reached.keys(), request.depth)
        if request.depth:
            return self._generation(set(self._tips), request.depth - 1)
        if not request.deepens:
            return self._shallows
        excluded = self._commits_among(map(self._excluded, request.excluded))
        unwanted = ancestry.ancestry(self._objects, excluded)
        kept = ancestry.ancestry(
            self._objects,
            self._tips,
            skip=lambda sha: (
                sha in unwanted
                or self._objects.commit(sha).committer.at.timestamp() < request.since
            ),
        )
        if not kept:
            raise CannotFetch("no commits selected for shallow requests")
        cut = {sha for sha, commit in kept.items() if set(commit.parents) - kept.keys()}
        return cut | (set(self._tips) - kept.keys())

    def _excluded(self, name: str) -> str:
        """Like Git, it takes only a name that means exactly one ref."""
        names = [BRANCHES + self._default_branch] if name == "HEAD" else spellings(name)
        meant = [self._refs[ref] for ref in names if ref in self._refs]
        if len(meant) != 1:
            problem = "is ambiguous" if meant else "is not a ref"
            raise CannotFetch(f"deepen-not {problem}: {name[:MAX_NAME_BYTES]}")
        return self._repository.peel(meant[0])

    def _generation(self, commits: set[str], steps: int) -> set[str]:
        """Return the ancestors whose shortest path from these commits has that many steps."""
        seen = set(commits)
        while commits and steps:
            commits = {p for sha in commits for p in self._objects.commit(sha).parents} - seen
            seen |= commits
            steps -= 1
        return {sha for sha in commits if self._objects.commit(sha).parents}

    def _plan(self) -> PackPlan:
        held = ancestry.ancestry(
            self._objects, [*self.common, *self._shallows], roots=self._shallows
        )
        planner = Planner(self._objects)
        planner.add_commits({s: c for s, c in self._history.items() if s not in held}, held)
        for sha in sorted(self._request.wants):
            planner.add_tip(sha)
        for sha in self._offered_tags():
            if self._repository.peel(sha) in planner.plan:
                planner.add_tip(sha)
        return planner.plan

    def _offered_tags(self) -> list[str]:
        if "include-tag" not in self._request.flags:
            return []
        return [sha for name, sha in self._refs.items() if name.startswith(TAGS)]

    @cached_property
    def _cache_key(self) -> bytes:
        parts = [_CACHE_FORMAT, *sorted(self._request.wants), "tags", *self._offered_tags()]
        return hashlib.sha256(" ".join(parts).encode()).digest()

    def _open_cached(self) -> IO[bytes] | None:
        try:
            file = (self._repository.folder.path / _CACHE).open("rb")
        except FileNotFoundError:
            return None
        if file.read(len(self._cache_key)) == self._cache_key:
            return file
        file.close()
        return None

    def _build(self, *, is_clone: bool) -> IO[bytes]:
        folder = self._repository.folder
        file = folder.scratch()
        everything = is_clone and self._repository.pack_of_everything(self._request.wants)
        file.writelines(everything or self._objects.pack(self._plan()))
        if is_clone:
            with folder.locked():
                if self._repository.refs() == self._refs:  # Not if it has just been erased.
                    with folder.drafting() as draft:
                        draft.write(self._cache_key)
                        file.seek(0)
                        shutil.copyfileobj(file, draft)
                    folder.publish(_CACHE)
        file.seek(0)
        return file


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(MAX_BAND_BYTES):
            yield chunk
