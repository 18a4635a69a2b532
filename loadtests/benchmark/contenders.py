"""The servers that are compared, each started with the same memories."""

import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from loadtests.benchmark import reference
from loadtests.benchmark.backends import Backend, EmulatorBackend, GiteaBackend
from loadtests.benchmark.cache import restore
from loadtests.benchmark.corpus import memory
from loadtests.benchmark.emulator import running_emulator
from loadtests.benchmark.gitea import Gitea, Indexer
from loadtests.benchmark.operations import READ, WRITTEN
from loadtests.benchmark.servers import Server
from loadtests.benchmark.usage import settled_cpu_seconds

EMULATOR = "Emulator"
_LOGIN = "ada"
_EMULATOR_TOKENS = [f"token-{number}" for number in range(200)]


class Contender(NamedTuple):
    name: str
    running: Callable[[], AbstractContextManager[Server]]
    enter: Callable[[Server], Backend]  # Returns a user who has the memories.

    @contextmanager
    def seeded(self) -> Iterator[Backend]:
        with self.running() as server, closing(self.enter(server)) as backend:
            backend.add_memories(WRITTEN, [memory(1)])
            yield backend


def the_reference(work: Path, issues: int) -> Contender:
    def enter(server: Server) -> Backend:
        return _filled(reference.register(server), issues)

    return Contender(reference.NAME, partial(reference.running_reference, work / "ours"), enter)


def the_emulator(node: Path, script: Path, work: Path, issues: int) -> Contender:
    def enter(server: Server) -> Backend:
        return _filled(EmulatorBackend(EMULATOR, server, _LOGIN, _EMULATOR_TOKENS), issues)

    logins = dict.fromkeys(_EMULATOR_TOKENS, _LOGIN)
    running = partial(running_emulator, node, script, work / "emulator", logins)
    return Contender(EMULATOR, running, enter)


def a_gitea(program: Path, indexer: Indexer, work: Path, cache: Path, issues: int) -> Contender:
    version, folder = gitea_version(program), work / f"gitea-{indexer}"
    name = f"Gitea, {indexer}"

    def seed() -> None:
        gitea = Gitea(program, folder)  # With bleve, whose index the other indexer ignores.
        token = gitea.add_user(_LOGIN)
        (folder / "token").write_text(token)
        with gitea.running() as server:
            _filled(GiteaBackend(name, server, _LOGIN, [token]), issues).close()
            settled_cpu_seconds(server)

    def enter(server: Server) -> Backend:
        return GiteaBackend(name, server, _LOGIN, [(folder / "token").read_text()])

    restore(cache, f"gitea-{version}-{issues}", folder, seed)
    return Contender(name, Gitea(program, folder, indexer).running, enter)


def gitea_version(program: Path) -> str:
    said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    return str(re.findall(r"version (\S+)", said)[0])


def _filled(backend: Backend, issues: int) -> Backend:
    memories = [memory(number) for number in range(1, issues + 1)]
    backend.add_memories(READ, memories)
    return backend
