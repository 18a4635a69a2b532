import pytest

from tests.doubles.bench import bench


@pytest.fixture
def double():
    with bench() as running:
        yield running
