"""The reference server with its services rewritten, forked from a process that has imported it."""

import gc
import logging
import secrets
import signal
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from pkgutil import walk_packages
from tempfile import TemporaryDirectory
from types import CodeType, FunctionType

import httpx

import reference_server
from reference_server.app import create_app
from reference_server.options import Options
from reference_server.serving import serve
from tests.mutation import mutants

# Counted in the server's own processor time, so that a busy machine cannot cause it.
RUNAWAY_SECONDS = 5
_REACHED = "/reached"
_CLIENT = httpx.Client(trust_env=False, headers={"Connection": "close"}, timeout=120)

# `create_app` imports some modules late, and only those already imported can be rewritten.
for found in walk_packages(reference_server.__path__, "reference_server."):
    if found.name.startswith(("reference_server.services.", "reference_server.protocols.")):
        import_module(found.name)


@dataclass(frozen=True)
class Server:
    url: str
    control_key: str
    process: object

    def human_token(self):
        """None if the mutant cannot make one, which leaves its checks unsupported."""
        body = {"prefix_login": "human", "default_repo_name": "memory"}
        headers = {"Authorization": f"token {self.control_key}"}
        with suppress(httpx.HTTPError):
            return (
                _CLIENT.post(f"{self.url}/_control/humans", json=body, headers=headers)
                .json()
                .get("token")
            )

    def reached(self):
        """The statements reached since last asked, and the processor time used so far."""
        return _CLIENT.get(self.url + _REACHED).json()

    def ran_away(self):
        self.process.join(0.05)
        return self.process.exitcode == -signal.SIGPROF


@contextmanager
def running(mutant=None, *, probes=False):
    forks = get_context("forkserver")
    forks.set_forkserver_preload([__name__])
    ours, theirs = forks.Pipe()
    key = secrets.token_hex(20)
    with TemporaryDirectory(prefix="clawmem-mutant-") as folder:
        arguments = Path(folder), key, mutant, probes, theirs
        process = forks.Process(target=_serve, args=arguments, daemon=True)
        process.start()
        theirs.close()
        try:
            yield Server(ours.recv(), key, process)
        finally:
            process.kill()
            process.join()


def _serve(folder, key, mutant, probes, pipe):
    logging.disable()  # Mutants crash, and their tracebacks would bury the results.
    reached = set()
    trees = {file: mutants.probed(file) for file in mutants.files()} if probes else {}
    _install(trees | ({mutant.file: mutant.tree()} if mutant else {}), reached.add)
    app = create_app(folder, Options(control_key=key))

    @app.get(_REACHED)
    def since_last_asked():
        statements = list(reached)
        reached.clear()
        return {"statements": statements, "cpu": time.process_time()}

    def watched(environ, start_response):
        signal.setitimer(signal.ITIMER_PROF, RUNAWAY_SECONDS)  # Its signal ends the process.
        return app(environ, start_response)

    serve(lambda: watched, on_ready=pipe.send, workers=1)


def _install(trees, probe):
    """Swap the code of the live functions, so that whoever has imported one runs the new code."""
    paths = {str(mutants.SERVICES / file): tree for file, tree in trees.items()}
    codes = {
        _identity(code): code
        for path, tree in paths.items()
        for code in _codes_in(compile(tree, path, "exec"))
    }
    for function in gc.get_objects():
        if type(function) is FunctionType and function.__code__.co_filename in paths:
            function.__code__ = codes[_identity(function.__code__)]
            function.__globals__[mutants.PROBE] = probe


def _identity(code):
    return code.co_filename, code.co_qualname, code.co_firstlineno


def _codes_in(code):
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes_in(constant)
