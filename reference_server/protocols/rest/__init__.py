"""The REST API. A module here adds routes as `routes` describes, and is found by itself."""

import pkgutil
from importlib import import_module

from flask import Flask

from reference_server.protocols.rest import errors
from reference_server.protocols.rest.routes import api, ext
from reference_server.protocols.targets import API_PREFIX, EXT_PREFIX


def install(app: Flask) -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    app.register_blueprint(api, url_prefix=API_PREFIX)
    app.register_blueprint(ext, url_prefix=API_PREFIX)
    app.register_blueprint(ext, url_prefix=EXT_PREFIX, name="ext_v1")
    errors.install(app)
