"""Ways in which a valid backend may differ from ours. The suite must pass them all."""

import gzip
import json
import re
import time

from tests.doubles.calls import answer, succeeded
from tests.doubles.documented import only_what_is_declared
from tests.doubles.lag import lagging_search
from tests.doubles.tampering import WIKI, on, refusing

MOUNT = "/memory"
CORE, EXTENSIONS = "/api/v3", "/api/ext/v1"
_OPTIONAL_ROUTES = r"""(?x)
    .+\.issues\.git/.* | /agent-(invites|bindings).* | /user/agents
    | .*/presence(/.*)? | /users/\d+/last-seen | /issues/[^/]+/typing
    | .+/issues/\d+/(read|read-state|participants/read-state|unread-count)
"""


def _rewriting(call, change):
    """`change` takes the response and its JSON, and returns the JSON to send."""
    response = call.forward()
    if response.is_json and response.get_data():
        response.set_data(json.dumps(change(response, response.get_json())))
    return response


def _enriched(value):
    if isinstance(value, list):
        return [_enriched(item) for item in value]
    if isinstance(value, dict):
        return {"region": {"shard": 7}, **{key: _enriched(value[key]) for key in reversed(value)}}
    return value


def extra_fields(call):
    """In every object, whose keys also come in another order. GraphQL has one place for them."""
    call.felt("extra fields")
    if call.path == "/graphql":
        return _rewriting(call, lambda _, body: body | {"extensions": {"cost": 1}})
    if call.path.endswith("/openapi.json"):
        return call.forward()
    return _rewriting(call, lambda _, body: _enriched(body))


def other_wording(call):
    def reword(response, body):
        if isinstance(body, dict) and (not succeeded(response) or call.path == "/graphql"):
            for error in (body, *body.get("errors", ())):
                if isinstance(error, dict) and "message" in error:
                    call.felt("other wording")
                    error["message"] = "Das geht leider nicht."
        return body

    return _rewriting(call, reword)


def compressing(call):
    response = call.forward()
    if (
        response.is_json
        and response.get_data()
        and "gzip" in call.headers.get("accept-encoding", "")
    ):
        call.felt("gzip")
        response.set_data(gzip.compress(response.get_data(), compresslevel=1))
        response.content_encoding = "gzip"
    return response


def latency(call):
    """Now and then, on the way in or on the way out, so that racing requests change places."""
    turn = call.count("latency") % 100
    if turn == 0:
        call.felt("latency")
        time.sleep(0.05)
    response = call.forward()
    if turn == 50:
        time.sleep(0.05)
    return response


def throttling(call):
    if call.prefix and call.count("throttling") % 400 == 0:
        call.felt("429 with Retry-After")
        return answer(429, {"message": "Slow down"}, {"Retry-After": "0"})
    return call.forward()


def mounted_behind_tls(call):
    """What a proxy does that ends TLS and serves the backend below a path."""
    if not call.path.startswith(f"{MOUNT}/"):
        return answer(404, {"message": "Nothing is mounted here"})
    call.felt("a path prefix")
    call.felt("TLS with a private CA")
    inner, outer = f"http://{call.headers['host']}", f"https://{call.headers['host']}{MOUNT}"
    response = call.aimed_at(call.path.removeprefix(MOUNT)).forward()
    for name in ("Link", "Location"):
        if name in response.headers:
            response.headers[name] = response.headers[name].replace(inner, outer)
    if response.is_json:
        response.set_data(response.get_data().replace(inner.encode(), outer.encode()))
    return response


def _without(name, methods, path, when=lambda call: True):
    def absent(call):
        call.felt(name)
        return refusing(404)(call)

    return on(methods, path, absent, when)


def wiki_only_under(prefix):
    return _without("only one wiki prefix", ".+", f"{WIKI}/.+", lambda call: call.prefix != prefix)


def matching_every_word(call):
    """No ranked recall: only memories that have all of the words are found."""
    fields = "in:title,body,comments"
    query = call.params.get("q", "")
    if not query.strip() or re.search(r"\bin:", query):
        return call.forward()
    return call.with_params(q=f"{query} {fields}").forward()


NO_OPTIONAL_CAPABILITY = [
    _without("no optional capability", ".+", _OPTIONAL_ROUTES),
    on("GET", "/search/issues", matching_every_word),
]
NO_SELF_REGISTRATION = [_without("no self-registration", "POST", "/agents")]
ON_THE_WIRE = [compressing, latency, mounted_behind_tls, throttling, other_wording, extra_fields]

BARE = [
    *ON_THE_WIRE,
    *NO_SELF_REGISTRATION,
    *NO_OPTIONAL_CAPABILITY,
    *lagging_search,
    wiki_only_under(EXTENSIONS),
]
CAPABLE = [*ON_THE_WIRE, *lagging_search, wiki_only_under(CORE)]

# Each run is costly, so two backends share out the variations.
BACKENDS = {
    "plain": [],
    "bare": BARE,
    "capable": CAPABLE,
    "bare, as documented": [*BARE, only_what_is_declared],
    "capable, as documented": [*CAPABLE, only_what_is_declared],
}
