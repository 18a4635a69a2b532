"""The reference server with some files rewritten, forked from a process that has its libraries."""

import builtins
import logging
import secrets
import signal
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from importlib.machinery import SourceFileLoader
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import flask
import httpx

from tests.mutation import mutants

# Counted in the server's own processor time, so that a busy machine cannot cause it.
RUNAWAY_SECONDS = 5
_REACHED = "/reached"
_PLAIN = (type(None), int, str, bytes, list, tuple, set, dict)
_CLIENT = httpx.Client(trust_env=False, headers={"Connection": "close"}, timeout=120)


class Stillborn(Exception):
    """The server does not start."""


@dataclass(frozen=True)
class Server:
    url: str
    control_key: str
    process: object

    def human_token(self):
        """None if the mutant cannot make one, which leaves its checks unsupported."""
        body = {"prefix_login": "human", "default_repo_name": "memory"}
        headers = {"Authorization": f"token {self.control_key}"}
        with suppress(httpx.HTTPError, ValueError):
            reply = _CLIENT.post(f"{self.url}/_control/humans", json=body, headers=headers)
            return reply.json().get("token")

    def reached(self):
        """Since last asked: the ways in which each probe was reached, requests, processor time."""
        return _CLIENT.get(self.url + _REACHED).json()

    def ran_away(self):
        self.process.join(0.05)
        return self.process.exitcode == -signal.SIGPROF


@contextmanager
def running(trees):
    """`trees` stand in for the files that they are named after."""
    forks, key = get_context("fork"), secrets.token_hex(20)
    ours, theirs = forks.Pipe()
    with TemporaryDirectory(prefix="clawmem-mutant-") as folder:
        process = forks.Process(target=_serve, args=(Path(folder), key, trees, theirs))
        process.start()
        theirs.close()
        try:
            try:
                url = ours.recv()
            except EOFError:
                raise Stillborn from None
            yield Server(url, key, process)
        finally:
            process.kill()
            process.join()


def _serve(folder, key, trees, pipe):
    logging.disable()  # Mutants crash, and their tracebacks would bury the results.
    signal.setitimer(signal.ITIMER_PROF, RUNAWAY_SECONDS)  # Its signal ends the process.
    probes = _Probes()
    _import_afresh({str(mutants.SERVER / file): tree for file, tree in trees.items()})
    options = import_module("reference_server.options").Options(control_key=key)
    app = import_module("reference_server.app").create_app(folder, options)
    app.add_url_rule(_REACHED, view_func=probes.since_last_asked)

    def watched(environ, start_response):
        signal.setitimer(signal.ITIMER_PROF, RUNAWAY_SECONDS)
        probes.requests += environ["PATH_INFO"] != _REACHED
        return app(environ, start_response)

    import_module("reference_server.serving").serve(lambda: watched, on_ready=pipe.send, workers=1)


def _import_afresh(trees):
    """For the rest of this process."""
    get_code = SourceFileLoader.get_code

    def rewritten(loader, name):
        if loader.path in trees:
            return compile(trees[loader.path], loader.path, "exec")
        return get_code(loader, name)

    SourceFileLoader.get_code = rewritten
    for name in [name for name in sys.modules if name.startswith("reference_server")]:
        del sys.modules[name]


class _Probes:
    """A way to reach a mutant is a route, a calling function, and perhaps a value's truth."""

    def __init__(self):
        self._ways, self._cpu, self.requests = set(), 0, 0
        vars(builtins).update({mutants.REACHED: self._reached, mutants.GAVE: self._gave})

    def _reached(self, names):
        route = flask.request.endpoint if flask.has_request_context() else ""
        way = names, route, sys._getframe(2).f_code.co_name
        self._ways.add(way)
        return way

    def _gave(self, way, value):
        self._ways.add((*way, not isinstance(value, _PLAIN) or bool(value)))
        return value

    def since_last_asked(self):
        ways, self._ways, by_name = self._ways, set(), defaultdict(list)
        for names, *way in list(ways):
            for name in names:
                by_name[name].append(" ".join(map(str, way)))
        requests, self.requests = self.requests, 0
        before, self._cpu = self._cpu, time.process_time()
        return {"ways": by_name, "requests": requests, "seconds": self._cpu - before}
