"""The OpenAPI document is valid, is served, and names exactly the server's routes."""

import re
import subprocess
import sys

import pytest
from flask import Blueprint

from clawmem_openapi import document
from reference_server.protocols.rest.routes import Routes


def shape(path):
    """Without the names of parameters, which a route and the document choose apart."""
    path = re.sub(r"/repositories/(<int:ref>|\{\w+\})", "/repos/*/*", path)  # The same routes.
    return re.sub(r"<[^>]+>|\{\w+\}", "*", re.sub(r"<repo:\w+>", "*/*", path)).rstrip("/")


def operations():
    for path, item in document()["paths"].items():
        yield from ((method.upper(), path, operation) for method, operation in item.items())


def test_the_document_and_the_routes_are_the_same(app):
    routed = {
        (method, shape(rule.rule))
        for rule in app.url_map.iter_rules()
        if app.view_functions[rule.endpoint].__module__.split(".")[2:3] in (["rest"], ["oauth"])
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    documented = {
        (method, shape(server["url"].rstrip("/") + path))
        for method, path, operation in operations()
        for server in operation.get("servers", document()["servers"])
    }

    assert sorted(routed - documented) == [], "add these to clawmem_openapi/*.yaml"
    assert sorted(documented - routed) == []


def test_the_document_is_valid_openapi():
    import schemathesis

    schemathesis.openapi.from_dict(document()).validate()
    ids = [operation["operationId"] for _, _, operation in operations()]
    assert len(ids) == len(set(ids))
    used = set(re.findall(r"#/components/schemas/(\w+)", str(document())))
    assert used == set(document()["components"]["schemas"])


@pytest.mark.parametrize("prefix", ["/api/v3", "/api/ext/v1"])
def test_discovery_leads_anyone_to_the_document(anonymous, prefix):
    assert anonymous.get(anonymous.get(f"{prefix}/")["openapi_url"]) == document()


def test_starting_the_server_does_not_read_the_document(tmp_path):
    script = (
        "import sys, pathlib, reference_server.app as server;"
        "server.create_app(pathlib.Path(sys.argv[1]));"
        "sys.exit('clawmem_openapi' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], check=False).returncode == 0


def test_a_route_that_does_not_fit_its_service_fails_as_it_is_declared():
    def service(ctx, number: int):
        pass

    routes = Routes(Blueprint("trial", __name__))
    routes.add("GET /<int:number>", service)
    for target in ("GET /<int:number>/<surplus>", "GET /lacking"):
        with pytest.raises(TypeError):
            routes.add(target, service)
