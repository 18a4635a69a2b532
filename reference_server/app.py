"""The WSGI application."""

from pathlib import Path

from flask import Flask

from reference_server import embedding, testing_aids
from reference_server.options import Options
from reference_server.protocols import git_http, graphql, oauth, pull_downloads, rest, targets, web
from reference_server.protocols.application import Application
from reference_server.protocols.caller import store
from reference_server.seeding import file, loading
from reference_server.services.recovery import recover
from reference_server.services.search import matching, vector_indexing
from reference_server.storage.store import Store


def create_app(folder: Path, options: Options | None = None) -> Flask:
    """The server over the data in `folder`, which is created or upgraded as needed."""
    options = options or Options()
    seed = file.read(options.seed_file) if options.seed_file else None
    faults = testing_aids.faults_of(options)  # Any mistake is found before the data is touched.
    embedder = embedding.chosen_by(options)
    app = Application(__name__, static_folder=None)
    data = app.extensions["store"] = Store(folder, durable=options.durable, embedder=embedder)
    recover(data)
    vector_indexing.prepare(data)
    if seed:
        app.extensions["seeded"] = loading.load(data, seed, options.seed_file)
    matching.preload(data)
    data.close()  # Workers may yet be forked.
    targets.install(app)
    rest.install(app)
    graphql.install(app)
    for protocol in (git_http, oauth, pull_downloads):
        app.register_blueprint(protocol.blueprint)
    web.install(app)
    testing_aids.install(app, data, options, seed, faults)
    app.add_url_rule("/readyz", view_func=_ready)
    return app


def _ready() -> dict[str, str]:
    with store().reading() as tx:
        tx.accounts.get(0)
    return {"status": "ready"}
