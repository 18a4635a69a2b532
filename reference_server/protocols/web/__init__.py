"""The inspector: read-only pages for a browser, at the `html_url` of everything."""

import pkgutil
from importlib import import_module

from flask import Flask

from reference_server.protocols.web import pages, recording, routes


def install(app: Flask) -> None:
    for module in pkgutil.iter_modules(pages.__path__):
        import_module(f"{pages.__name__}.{module.name}")
    app.url_map.converters.update(routes.CONVERTERS)
    app.register_blueprint(routes.web)
    recording.install(app)
