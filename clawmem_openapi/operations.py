"""Turns the shorthand for an operation into OpenAPI."""

import re
from http import HTTPStatus

from clawmem_openapi.schemas import Json, expand

SERVERS = {
    "github": [{"url": "/api/v3"}],
    "extension": [{"url": "/api/v3"}, {"url": "/api/ext/v1"}],
    "root": [{"url": "/"}],
}
SHARED_RESPONSES = {
    "Refused": {
        "description": "The request was not carried out.",
        "content": {"application/json": {"schema": expand("Error")}},
    },
    "Moved": {"description": "The repository has a new name, which `Location` gives."},
    "Unchanged": {"description": "The version that the caller holds is current."},
}
_REFUSALS = dict.fromkeys((400, 401, 403, 404, 409, 410, 422, 429), "Refused")
_READ_RESPONSES = {301: "Moved", 304: "Unchanged", **_REFUSALS}
_WRITE_RESPONSES = {307: "Moved", 413: "Refused", **_REFUSALS}
_PARAMETER = re.compile(r"\{(\w+)\}")


def expand_operation(tag: str, method: str, path: str, written: Json, common: Json) -> Json:
    operation = {
        "operationId": written["id"],
        "tags": [tag],
        "parameters": _parameters(path, written, common),
        "responses": _responses(method, written),
    }
    if "body" in written:
        schema = expand(written["body"])
        content = {"schema": schema} | {key: written[key] for key in written.keys() & {"example"}}
        operation["requestBody"] = {
            "required": "required" in schema or "$ref" in schema,
            "content": {"application/json": content},
        }
    # Anyone may read a public repository.
    if written.get("anonymous", method == "get" and path.startswith("/repos/")):
        operation["security"] = [{}, {"token": []}]
    if "under" in written:
        operation["servers"] = SERVERS[written["under"]]
    return operation | {key: it for key, it in written.items() if str(key).startswith("x-")}


def add_links(paths: Json) -> None:
    """Link each operation that `x-creates` something to those at its path and just below."""
    for creator in (operation for item in paths.values() for operation in item.values()):
        if not (created := creator.get("x-creates")):
            continue
        parameter = _PARAMETER.findall(created["path"])[-1]
        links = {
            operation["operationId"].replace("/", "."): {
                "operationId": operation["operationId"],
                "parameters": {parameter: f"$response.body#/{created['key']}"},
            }
            for path, item in paths.items()
            if re.fullmatch(re.escape(created["path"]) + r"(/\w+)?", path)
            for operation in item.values()
        }
        for status, response in creator["responses"].items():
            if status.startswith("2"):
                response["links"] = links


def _parameters(path: str, written: Json, common: Json) -> list[Json]:
    kinds = common["pathParameters"]
    query = written.get("query", {}) | (common["paging"] if written.get("paged") else {})
    return [
        *(
            {"name": name, "in": "path", "required": True, "schema": expand(kinds[name])}
            for name in _PARAMETER.findall(path)
        ),
        *(
            {"name": key.rstrip("!"), "in": "query", "required": "!" in key, "schema": expand(it)}
            for key, it in query.items()
        ),
    ]


def _responses(method: str, written: Json) -> Json:
    shared = _READ_RESPONSES if method == "get" else _WRITE_RESPONSES
    responses: Json = {
        str(status): {"$ref": f"#/components/responses/{name}"} for status, name in shared.items()
    }
    for status, body in written.items():
        if isinstance(status, int):
            response = responses[str(status)] = {"description": HTTPStatus(status).phrase}
            if isinstance(body, str) and "/" in body:
                response["content"] = {body: {}}
            elif body is not None:
                response["content"] = {"application/json": {"schema": expand(body, is_reply=True)}}
    return dict(sorted(responses.items()))
