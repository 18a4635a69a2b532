"""No false alarm: the suite passes backends that differ from ours in every legal way."""

import httpx
import pytest

from conformance.client.target import Patience
from conformance.spec.catalogue import CAPABILITIES, catalogue
from conformance.spec.selection import Selection
from conformance.world.run import CAST
from tests.doubles import variations
from tests.doubles.bench import complaints
from tests.doubles.tls import behind_tls

ON_THE_WIRE = {
    "429 with Retry-After",
    "TLS with a private CA",
    "a path prefix",
    "extra fields",
    "gzip",
    "lagging search",
    "latency",
    "only one wiki prefix",
    "only what the document declares",
    "other wording",
}
BY_OMISSION = {"no optional capability", "no self-registration"}


@pytest.fixture
def proxied(double, tmp_path):
    ca_file = tmp_path / "ca.pem"
    with behind_tls(double.url, ca_file) as origin:
        yield {
            "target": origin + variations.MOUNT,
            "ca_file": str(ca_file),
            "patience": Patience(lag=5),
        }


def register(double):
    double.become(variations.__name__, "BACKENDS", "plain")
    body = {"prefix_login": "supplied", "default_repo_name": "memory"}
    return httpx.post(f"{double.url}/api/v3/agents", json=body, trust_env=False).json()["token"]


def expect_to_pass(double, backend, selection, **settings):
    """A MUST needs only the fields of the OpenAPI document. A SHOULD may need others."""
    double.become(variations.__name__, "BACKENDS", f"{backend}, as documented")
    report = double.judge(selection, **settings)
    felt = double.felt()
    assert (report.verdict, double.crashes()) == ("conforms", []), complaints(report)

    double.become(variations.__name__, "BACKENDS", backend)
    if unmet := complaints(report):
        assert complaints(double.judge_only(*unmet, **settings)) == {}
    return report.capabilities, felt


def test_a_backend_with_nothing_optional_conforms(double, proxied):
    tokens = tuple(register(double) for _ in CAST)

    capabilities, felt = expect_to_pass(
        double, "bare", Selection(), jobs=2, tokens=tokens, **proxied
    )

    assert not any(capabilities.values())
    assert felt == ON_THE_WIRE | BY_OMISSION


def test_the_optional_capabilities_and_the_other_wiki_prefix_conform(double, proxied):
    optional = tuple(id for id, requirement in catalogue().items() if requirement.capability)
    selection = Selection(areas=("wiki",), ids=optional)
    settings = {"human_token": double.human_token(), **proxied}

    capabilities, felt = expect_to_pass(double, "capable", selection, **settings)

    assert capabilities == {name: name != "semantic-search" for name in CAPABILITIES}
    assert felt == ON_THE_WIRE - {"only one wiki prefix"}  # It has the one tried first.
