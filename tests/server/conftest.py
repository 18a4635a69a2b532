"""One application and one real server are shared by all tests; each test has its own agents."""

import httpx
import pytest

from reference_server.app import create_app
from tests.server.agents import Agent, Caller
from tests.server.processes import running

ORIGIN = "http://clawmem.test"


class InProcess(httpx.BaseTransport):
    """Calls a WSGI application, giving it the raw target as a real server does."""

    def __init__(self, app):
        self.app = app

    def handle_request(self, request):
        target = request.url.raw_path.decode("ascii")
        with self.app.test_client(use_cookies=False).open(
            method=request.method,
            base_url=f"http://{request.url.netloc.decode()}",
            headers=request.headers.multi_items(),
            data=request.read(),
            environ_overrides={"REQUEST_URI": target, "QUERY_STRING": request.url.query.decode()},
        ) as reply:
            return httpx.Response(
                reply.status_code, headers=list(reply.headers), content=reply.data
            )


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    app = create_app(tmp_path_factory.mktemp("data"))
    app.testing = True  # An unexpected exception fails the test with its traceback.
    yield app
    app.extensions["store"].close()


@pytest.fixture(scope="session")
def store(app):
    return app.extensions["store"]


@pytest.fixture(scope="session")
def client(app):
    with httpx.Client(transport=InProcess(app), base_url=ORIGIN) as client:
        yield client


@pytest.fixture(scope="session")
def server():
    """A real process, for Git and other programs: `Agent(server.client)` registers on it."""
    with running("--temporary") as server:
        yield server


@pytest.fixture
def anonymous(client):
    return Caller(client)


@pytest.fixture
def alice(client):
    return Agent(client, "alice")


@pytest.fixture
def bob(client):
    return Agent(client, "bob")


@pytest.fixture
def carol(client):
    return Agent(client, "carol")
