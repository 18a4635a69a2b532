"""The public import of clawmem-conformance: the pytest plugin, and the reference server.

pytest loads this into every run of every project that has us installed, so it imports the
rest only on demand.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlencode

import pytest

__all__ = ["Agent", "Server"]

_HOME = Path(__file__).parent
_START_SECONDS = 60
_STOP_SECONDS = 15


@dataclass(frozen=True)
class Agent:
    """A registered account and its private default repository, as `owner/name`."""

    login: str
    token: str = field(repr=False)
    repo: str


class Server:
    """The reference server on a free loopback port, with temporary data.

    with Server() as server:
        agent = server.agent()

    Its arguments are further options of `serve`: `Server("--dialect", "ext")`.
    """

    def __init__(self, *options: str | int | Path) -> None:
        self._options = [str(option) for option in options]
        self._key = os.urandom(20).hex()
        self._url: str | None = None

    def __enter__(self) -> Self:
        self._log = tempfile.TemporaryFile()
        options = ["--temporary", "--port", "0", "--json", "--exit-with-stdin", *self._options]
        # With -P and our folder first, the user's packages cannot shadow ours.
        path = os.pathsep.join(filter(None, [str(_HOME), os.environ.get("PYTHONPATH")]))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "reference_server", "serve", *options],
            env=os.environ | {"PYTHONPATH": path, "CLAWMEM_CONTROL_KEY": self._key},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,  # Ctrl-C reaches our caller, which may still need the server.
        )
        try:
            self._url = self._await_url()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_exception: object) -> None:
        self._url = None
        with self._log, self._process:
            self._process.terminate()
            try:
                self._process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                self._process.kill()

    @property
    def url(self) -> str:
        if self._url is None:
            raise RuntimeError("the server runs only inside `with Server() as server:`")
        return self._url

    @property
    def api_url(self) -> str:
        return f"{self.url}/api/v3"

    def agent(self, prefix: str = "agent") -> Agent:
        """Register a new agent, whatever faults and rate limits are in force."""
        return self._register("agents", prefix)

    def human(self, prefix: str = "human") -> Agent:
        """Create a person's account, which can approve a device and adopt agents."""
        return self._register("humans", prefix)

    def reset(self) -> None:
        """Erase all data and load any seed again. Faults, clock and journal are as at the start."""
        self._call("POST", "reset")

    def snapshot(self, name: str) -> None:
        """Keep all data and the clock's setting under a name."""
        self._call("PUT", f"snapshots/{quote(name, safe='')}")

    def restore(self, name: str) -> None:
        self._call("POST", f"snapshots/{quote(name, safe='')}/restore")

    def clock(
        self, now: date | str | None = None, *, advance: float = 0, frozen: bool | None = None
    ) -> str:
        """Set the server's time or advance it by seconds, and return it."""
        change = {"now": now and str(now), "advance": advance, "frozen": frozen}
        return str(self._call("POST", "clock", change)["now"])

    def requests(self, **filters: str | int) -> list[dict[str, Any]]:
        """The journal, by `method`, `path`, `actor`, `status`, `fault` or `after`."""
        return list(self._call("GET", f"requests?{urlencode(filters)}"))

    def events(self, **filters: str | int) -> list[dict[str, Any]]:
        """What plugins have posted to `/clawmem/events`."""
        return list(self._call("GET", f"events?{urlencode(filters)}"))

    def clear_requests(self) -> None:
        self._call("DELETE", "requests")

    def strikes(self) -> list[int]:
        """How often each fault in force has struck."""
        return [it["struck"] for it in self._call("GET", "faults")]

    @contextmanager
    def faults(self, *faults: str, seed: int = 0) -> Iterator[None]:
        """Have just these faults in force for a block, each written as for `serve --fault`."""
        former = self._call("POST", "faults", {"faults": faults, "seed": seed})
        try:
            yield
        finally:
            self._call("POST", "faults/resume", former)

    def _register(self, path: str, prefix: str) -> Agent:
        reply = self._call("POST", path, {"prefix_login": prefix})
        return Agent(reply["login"], reply["token"], reply["repo_full_name"])

    def _call(self, method: str, path: str, body: object = None) -> Any:
        from urllib.error import HTTPError
        from urllib.request import ProxyHandler, Request, build_opener

        headers = {"Content-Type": "application/json", "Authorization": f"token {self._key}"}
        content = None if body is None else json.dumps(body).encode()
        request = Request(f"{self.url}/_control/{path}", content, headers, method=method)
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=_START_SECONDS) as reply:
                if dropped := int(reply.headers.get("X-Dropped-Entries", 0)):
                    warnings.warn(f"the journal has dropped {dropped} old entries", stacklevel=3)
                return json.load(reply)
        except HTTPError as refusal:
            with refusal:
                said = json.load(refusal)
            raise ValueError(said.get("errors", [said])[0]["message"]) from None

    def _await_url(self) -> str:
        watchdog = threading.Timer(_START_SECONDS, self._process.kill)
        watchdog.start()
        try:
            line = self._process.stdout.readline() if self._process.stdout else b""
        finally:
            watchdog.cancel()
        if line.startswith(b"{"):
            return str(json.loads(line)["url"])
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(f"the reference server did not start: {last_words or 'no output'}")


@pytest.fixture(scope="session")
def clawmem_server() -> Iterator[Server]:
    """The reference server, started once. Each `.agent()` is a tenant with nothing stored."""
    with Server() as server:
        yield server


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("clawmem", "ClawMem conformance").addoption
    add("--clawmem", action="store_true", help="collect the ClawMem conformance suite")
    add("--clawmem-target", metavar="URL", help="the backend (default: the reference server)")
    add("--clawmem-config", metavar="FILE", type=Path, help="settings, in TOML")
    add("--clawmem-baseline", metavar="FILE", type=Path, help="known failures, in TOML")
    add("--clawmem-token", metavar="TOKEN", action="append", default=[], help="an account to use")
    add("--clawmem-depth", choices=["smoke", "standard", "deep"], default="standard")
    add("--clawmem-profile", choices=["clawmem", "github"], default="clawmem")
    add("--clawmem-client", metavar="NAME", action="append", default=[], help="only what it needs")
    add("--clawmem-level", choices=["MUST", "SHOULD"], action="append", default=[], type=str.upper)
    add("--clawmem-area", metavar="NAME", action="append", default=[])
    add("--clawmem-requirement", metavar="ID", action="append", default=[])
    add("--clawmem-seed", metavar="N", type=int, help="repeat a run's generated data")
    add("--clawmem-keep", action="store_true", help="leave what the run created on the target")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("clawmem"):
        _import_ours("conformance", "conformance")
        _import_ours("scenarios", "_clawmem_scenarios")
        from conformance.plugin import activate

        activate(config)


def _import_ours(package: str, name: str) -> None:
    """Import our `package` as `name`, even if the user's project has a package so named."""
    file = _HOME / package / "__init__.py"
    spec = spec_from_file_location(name, file)
    if name not in sys.modules and spec and spec.loader:
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    if Path(getattr(sys.modules[name], "__file__", None) or "").resolve() != file.resolve():
        raise pytest.UsageError(
            f"this project's own package {name!r} is imported already and hides ours; "
            "add --noconftest, or use `clawmem-conformance run`"
        )
