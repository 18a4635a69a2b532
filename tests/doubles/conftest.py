import pytest

from tests.doubles.bench import bench


@pytest.fixture(scope="module")
def double():
    with bench() as running:
        yield running
