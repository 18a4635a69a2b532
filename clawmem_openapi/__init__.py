"""The OpenAPI document of the REST API. The suite and the server both read it from here.

Each YAML file beside this module describes one area, in the shorthand of docs/contract.md.
"""

from functools import cache
from importlib.metadata import version
from importlib.resources import files

import yaml

from clawmem_openapi import operations
from clawmem_openapi.schemas import Json, expand


@cache
def document() -> Json:
    """OpenAPI 3.1. The result is shared: do not change it."""
    sources = {
        file.name.removesuffix(".yaml"): yaml.load(file.read_bytes(), yaml.CSafeLoader)
        for file in sorted(files(__package__).iterdir(), key=str)
        if file.name.endswith(".yaml")
    }
    common = sources.pop("common")
    paths = {
        path: {
            method: operations.expand_operation(tag, method, path, written, common)
            for method, written in item.items()
        }
        for tag, source in sources.items()
        for path, item in source["paths"].items()
    }
    operations.add_links(paths)
    return {
        "openapi": "3.1.0",
        "info": common["info"] | {"version": version("clawmem-conformance")},
        "servers": operations.SERVERS["github"],
        "security": [{"token": []}],
        "tags": [{"name": tag, "description": it["description"]} for tag, it in sources.items()],
        "paths": paths,
        "components": {
            "securitySchemes": common["securitySchemes"],
            "responses": operations.SHARED_RESPONSES,
            "schemas": {
                name: expand(written, is_reply=section == "replies")
                for source in (common, *sources.values())
                for section in ("inputs", "replies")
                for name, written in source.get(section, {}).items()
            },
        },
    }
