"""The real clients, as features that rest on requirements. The data is `clients.toml`."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import msgspec


class Feature(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    routes: tuple[str, ...] = ()  # What it calls: ids of the OpenAPI document, `graphql` or `git`.
    needs: tuple[str, ...] = ()  # The client breaks without each. The most basic come first.
    # Laws and leak checks. They span more than the feature, and must not fail at its routes.
    guards: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()  # Other features, as `client.feature` or `common.name`.


@cache
def clients() -> dict[str, dict[str, Feature]]:
    """The features of each client, with all that they include spelt out."""
    data = (files(__package__) / "clients.toml").read_bytes()
    tables = msgspec.toml.decode(data, type=dict[str, dict[str, Feature]])

    def whole(path: str) -> Feature:
        client, name = path.split(".")
        parts = [*map(whole, tables[client][name].includes), tables[client][name]]
        return Feature(
            routes=tuple(dict.fromkeys(id for part in parts for id in part.routes)),
            needs=tuple(dict.fromkeys(id for part in parts for id in part.needs)),
            guards=tuple(dict.fromkeys(id for part in parts for id in part.guards)),
        )

    return {
        client: {name: whole(f"{client}.{name}") for name in features}
        for client, features in tables.items()
        if client != "common"
    }


def features_resting_on(id: str, names: Iterable[str]) -> str:
    """Such as "mcp: store, update; gh: store"."""
    resting = {
        client: [name for name, it in clients()[client].items() if id in it.needs + it.guards]
        for client in names
    }
    return "; ".join(f"{client}: {', '.join(found)}" for client, found in resting.items() if found)


def requirements_of(client: str) -> set[str]:
    return {id for feature in clients()[client].values() for id in feature.needs + feature.guards}
