import socket

import pytest


@pytest.fixture
def closed_port():
    """Bound but not listening, so that nothing else can take it."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"
