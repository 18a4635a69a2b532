"""Serving a folder, and telling whoever started the server how to use it."""

import sys
from pathlib import Path

from flask import Flask

from reference_server import client_settings, serving
from reference_server.app import create_app
from reference_server.options import Options
from reference_server.seeding import loading
from reference_server.services.search import vector_indexing
from reference_server.storage.store import Store


def launch(folder: Path, options: Options, host: str, port: int, *, exit_with_stdin: bool) -> None:
    identities: list[loading.Identity] = []
    stores: list[Store] = []

    def make_app() -> Flask:
        app = create_app(folder, options)
        stores.append(app.extensions["store"])
        if loaded := app.extensions.get("seeded"):
            identities.extend(loaded.identities)
            if loaded.left_alone:
                kept = ", ".join(loaded.left_alone)
                print(f"Already in the data, and not loaded again: {kept}", file=sys.stderr)
        else:
            identities.extend(loading.starter(*stores))
        return app

    def announce(origin: str) -> None:
        # One write, so that a reader may close the pipe after the first line.
        print(client_settings.announcement(origin, identities, options), end="", flush=True)

    may_have_faults = options.faults or options.control_key
    serving.serve(
        make_app,
        host,
        port,
        on_ready=announce,
        in_each_worker=lambda: vector_indexing.start(*stores),
        exit_with_stdin=exit_with_stdin,
        at_once=serving.MANY_AT_ONCE if may_have_faults else serving.FEW_AT_ONCE,
    )
