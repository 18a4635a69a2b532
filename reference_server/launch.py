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
    is_embedded = bool(options.control_key)  # Its caller reads only the first line.

    def make_app() -> Flask:
        app = create_app(folder, options)
        stores.append(app.extensions["store"])
        if loaded := app.extensions.get("seeded"):
            identities.extend(loaded.identities)
            if loaded.left_alone:
                kept = ", ".join(loaded.left_alone)
                print(f"Already in the data, and not loaded again: {kept}", file=sys.stderr)
        elif not is_embedded:
            identities.extend(loading.starter(*stores))
        return app

    def announce(origin: str) -> None:
        settings = "" if is_embedded else f"{client_settings.describe(origin, identities)}\n"
        # One write, so that a reader may close the pipe after the first line.
        print(f"ClawMem reference server ready at {origin}\n{settings}", end="", flush=True)

    serving.serve(
        make_app,
        host,
        port,
        on_ready=announce,
        in_each_worker=lambda: vector_indexing.start(*stores),
        exit_with_stdin=exit_with_stdin,
    )
