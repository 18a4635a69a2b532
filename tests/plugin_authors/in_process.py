"""A server with options of its own, without the cost of a process."""

from contextlib import closing, contextmanager

import httpx

from reference_server.app import create_app
from reference_server.options import Options
from tests.server.conftest import ORIGIN, InProcess


@contextmanager
def serving(folder, **options):
    """Gives a client, and the seeded identities by login."""
    app = create_app(folder, Options(**options))
    app.testing = True
    seeded = app.extensions.get("seeded")
    client = httpx.Client(transport=InProcess(app), base_url=ORIGIN)
    with closing(app.extensions["store"]), client:
        yield client, {it.login: it for it in seeded.identities} if seeded else {}
