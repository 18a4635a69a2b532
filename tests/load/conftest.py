import pytest

from tests.doubles.bench import bench
from tests.load import backends


@pytest.fixture(scope="package")
def double():
    with bench() as running:
        yield running


@pytest.fixture
def backend(double):
    """Gives the URL of a backend that behaves as its name says."""

    def become(name):
        double.become(backends.__name__, "BACKENDS", name)
        return double.url

    yield become
    assert double.crashes() == []
