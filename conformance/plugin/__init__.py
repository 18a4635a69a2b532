"""What `pytest --clawmem` switches on. `clawmem-conformance run` goes through it too."""

import msgspec
import pytest

from conformance.plugin.collection import Collector
from conformance.plugin.controller import WORKER_INPUT, Controller
from conformance.plugin.executor import Executor
from conformance.plugin.plain import PlainPytest
from conformance.world.run import Run


def activate(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "requirement(*ids): the requirements that a check judges")
    plugins = config.pluginmanager
    if worker_input := getattr(config, "workerinput", None):
        run = msgspec.json.decode(worker_input[WORKER_INPUT], type=Run)
        plugins.register(Collector(run.selection, fail_fast=run.fail_fast))
        plugins.register(Executor(run))
    elif not any(isinstance(plugin, Controller) for plugin in plugins.get_plugins()):
        plugins.register(PlainPytest(config))
