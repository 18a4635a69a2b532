"""What a server's processes use of the machine."""

import os
import platform
import re
import time
from contextlib import suppress
from pathlib import Path

import psutil

from loadtests.benchmark.servers import Server

_WINDOW_SECONDS = 0.25
_IDLE_CPU_SECONDS = 0.015
_MOST_WINDOWS = 480


def settled_cpu_seconds(server: Server) -> float:
    """All that it has used, once its background work, such as indexing, is over."""
    used = _cpu_seconds(server)
    for _ in range(_MOST_WINDOWS):
        time.sleep(_WINDOW_SECONDS)
        before, used = used, _cpu_seconds(server)
        if used - before < _IDLE_CPU_SECONDS:
            break
    return used


def resident_megabytes(server: Server) -> float:
    """A page that forked workers share counts for each of them."""
    return float(sum(process.memory_info().rss for process in _processes(server)) / 1e6)


def peak_megabytes(server: Server) -> float:
    """The most that any one of its processes has ever held. Only Linux tells."""
    reports = (Path(f"/proc/{process.pid}/status").read_text() for process in _processes(server))
    return max(int(re.findall(r"VmHWM:\s+(\d+)", report)[0]) for report in reports) * 1024 / 1e6


def machine() -> str:
    described = Path("/proc/cpuinfo")
    model = described.exists() and re.search(r"model name\s*: (.*)", described.read_text())
    return (
        f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, "
        f"Python {platform.python_version()}; load average {os.getloadavg()[0]:.1f} at the start"
    )


def _cpu_seconds(server: Server) -> float:
    total = 0.0
    for process in _processes(server):
        with suppress(psutil.NoSuchProcess):  # Its time has passed to its parent.
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def _processes(server: Server) -> list[psutil.Process]:
    first = psutil.Process(server.pid)
    return [first, *first.children(recursive=True)]
