"""The aids to testing a client: a dialect, faults and control. A plain server installs none."""

from flask import Flask

from reference_server.domain.errors import CannotStart, Refusal
from reference_server.domain.faults import Fault, parse_faults
from reference_server.options import Options
from reference_server.protocols import control
from reference_server.protocols.dialects import Dialect
from reference_server.protocols.faults import Injector
from reference_server.seeding import loading
from reference_server.seeding.file import Seed
from reference_server.storage.control.counters import Counters
from reference_server.storage.control.emptying import empty
from reference_server.storage.store import Store


def faults_of(options: Options) -> list[Fault]:
    try:
        return parse_faults(options.faults)
    except Refusal as error:
        raise CannotStart(error.message) from error


def install(
    app: Flask, store: Store, options: Options, seed: Seed | None, faults: list[Fault]
) -> None:
    if not (options.dialect or faults or options.control_key):
        return
    counters = Counters(store.folder)
    if options.dialect:
        Dialect(app, options.dialect, counters)
    injector = Injector(app, counters)
    injector.switch(faults, options.fault_seed)

    def reset() -> None:
        empty(store)
        counters.clear_counts()
        if seed:
            loading.load(store, seed)

    if options.control_key:
        control.install(app, options.control_key, injector, reset)
