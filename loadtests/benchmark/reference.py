"""The reference server, started as its users start it."""

import sysconfig
from contextlib import AbstractContextManager, closing
from pathlib import Path

from loadtests.benchmark.backends import Backend, Call
from loadtests.benchmark.servers import Server, bare_environment, free_port, started

NAME = "Reference"


def running_reference(folder: Path) -> AbstractContextManager[Server]:
    """Its data is in `folder / "data"`."""
    folder.mkdir(exist_ok=True)
    program, port = Path(sysconfig.get_path("scripts"), "clawmem-conformance"), free_port()
    return started(
        [program, "serve", "--port", str(port), "--data", folder / "data"],
        port=port,
        prefix="/api/v3",
        ready_path="/readyz",
        log=folder / "serve.log",
        options={"env": bare_environment(folder)},
    )


def register(server: Server) -> Backend:
    agent = {"prefix_login": "ada", "default_repo_name": "default"}
    with closing(Backend(NAME, server, "", [""])) as stranger:
        made = stranger.send(Call("POST", "/agents", agent))
    return Backend(NAME, server, made["login"], [made["token"]])
