"""The server as a real process."""

import re
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import httpx
import psutil

SERVE = (sys.executable, "-m", "reference_server", "serve")


class Server(NamedTuple):
    url: str
    client: httpx.Client
    process: subprocess.Popen

    def workers(self):
        return psutil.Process(self.process.pid).children()


@contextmanager
def running(*options, command=(*SERVE, "--port", "0", "--exit-with-stdin"), env=None):
    """Start a server that stops when its standard input closes, and stop it afterwards."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([*command, *map(str, options)], text=True, env=env, **pipes) as process:
        try:
            [url] = re.findall(r"http://\S+", process.stdout.readline())
            with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
                yield Server(url, client, process)
        finally:
            process.terminate()
