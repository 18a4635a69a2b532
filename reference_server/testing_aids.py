"""The aids to testing a client: a dialect, faults and control. A plain server installs none."""

import time
from collections.abc import Callable

from flask import Flask, Response, request

from reference_server.domain.errors import CannotStart, Refusal
from reference_server.domain.faults import Fault, parse_faults
from reference_server.options import Options
from reference_server.protocols.control import routes
from reference_server.protocols.control.controller import Controller
from reference_server.protocols.dialects import Dialect
from reference_server.protocols.faults import Injector, Plan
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
    dialect = Dialect(app, options.dialect, counters) if options.dialect else None
    injector = Injector(counters, Plan(faults, options.fault_seed))

    def admit(wait: Callable[[float], None]) -> Response | None:
        return (dialect.admit() if dialect else None) or injector.inject(wait)

    def start_over() -> None:
        empty(store)
        counters.clear_counts()
        if seed:
            loading.load(store, seed)
        else:
            loading.starter(store)

    if options.control_key:
        controller = Controller(store, options.control_key, injector, start_over)
        controller.install(app, lambda: admit(controller.hold))
        app.register_blueprint(routes.blueprint)
    else:
        app.before_request(lambda: None if request.path == "/readyz" else admit(time.sleep))
