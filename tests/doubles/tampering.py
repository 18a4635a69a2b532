"""Ways to tamper with a call. Each is a function from a Call to its Response."""

import json
import re
import threading
import time

from werkzeug.wrappers import Response

from tests.doubles.calls import answer, succeeded

REPO = r"/repos/[^/]+/[^/]+"
ISSUES = rf"{REPO}/issues"
ISSUE = rf"{ISSUES}/\d+"
COMMENT = rf"{ISSUES}/comments/\d+"
ORG = r"/orgs/[^/]+"
TEAM = rf"{ORG}/teams/[^/]+"
WIKI = rf"{REPO}/wiki"
PAGE = rf"{WIKI}/pages/[^/]+"
PULL = rf"{REPO}/pulls/\d+"


def on(methods, path, tamper, when=lambda call: True):
    """Tamper only with calls whose method and path match these patterns."""

    def rule(call):
        matches = re.fullmatch(methods, call.method) and re.fullmatch(path, call.path)
        return tamper(call) if matches and when(call) else call.forward()

    return rule


def ignoring_param(*names):
    return lambda call: call.with_params(**dict.fromkeys(names)).forward()


def altering_param(name, change):
    def tamper(call):
        if name in call.params:
            call = call.with_params(**{name: change(call.params[name])})
        return call.forward()

    return tamper


def altering_request(change):
    """`change` edits the request's JSON object in place."""

    def tamper(call):
        if isinstance(body := call.json, dict):
            change(body)
            call = call.with_json(body)
        return call.forward()

    return tamper


def ignoring_field(name):
    return altering_request(lambda body: body.pop(name, None))


def altering_field(name, change):
    def edit(body):
        if body.get(name) is not None:
            body[name] = change(body[name])

    return altering_request(edit)


def altering_reply(change):
    """`change` takes the JSON of a successful reply, and returns what to send instead."""

    def tamper(call):
        response = call.forward()
        if succeeded(response) and response.is_json and response.get_data():
            response.set_data(json.dumps(change(response.get_json())))
        return response

    return tamper


def altering_each(change):
    """`change` edits, in place, the reply's object or each item of its list or search."""

    def edit(body):
        for item in body if isinstance(body, list) else body.get("items", [body]):
            change(item)
        return body

    return altering_reply(edit)


def omitting(name):
    return altering_each(lambda item: item.pop(name, None))


def without_header(name):
    def tamper(call):
        response = call.forward()
        response.headers.remove(name)
        return response

    return tamper


def changing_status(old, new):
    def tamper(call):
        response = call.forward()
        if response.status_code == old:
            response.status_code = new
        return response

    return tamper


def refusing(status):
    return lambda _call: answer(status, {"message": "Refused"})


def only_acknowledging(status=204):
    """Say yes, and do nothing."""
    return lambda call: answer(status, None if status == 204 else call.json or {})


def echoing_without_storing(call):
    """An edit whose reply shows the change, though nothing was written."""
    current = call.ask("GET", call.path)
    return answer(200, current.get_json() | call.json) if succeeded(current) else current


def unguarded(call):
    """No permission check: whoever is refused is served as the owner."""
    response = call.forward()
    return call.as_owner().forward() if response.status_code in (401, 403, 404) else response


def cached(call):
    """The first success is served to its caller for ever."""
    key = (call.path, call.query, call.headers.get("authorization"))
    if key not in call.state:
        response = call.forward()
        if not succeeded(response):
            return response
        call.state[key] = (response.get_data(), response.status_code, list(response.headers))
    return Response(*call.state[key])


def defaulting(**fields):
    """What a request leaves out is taken to be this."""
    return lambda call: call.with_json(fields | call.json).forward()


def forcing_params(**params):
    return lambda call: call.with_params(**params).forward()


def keeping(wanted):
    """A list loses the items that are not `wanted`."""
    return altering_reply(lambda items: [item for item in items if wanted(item)])


def followed_by(side_effect):
    """`side_effect` takes the call and the JSON of its successful reply."""

    def tamper(call):
        response = call.forward()
        if succeeded(response):
            side_effect(call, response.get_json() if response.get_data() else None)
        return response

    return tamper


def one_at_a_time(otherwise):
    """A call that arrives while another is being served meets `otherwise`."""

    def tamper(call):
        turn = call.state.setdefault("turn", threading.Lock())
        if not turn.acquire(blocking=False):
            return otherwise(call)
        try:
            leave_room_for_a_race()
            return call.forward()
        finally:
            turn.release()

    return tamper


def leave_room_for_a_race():
    time.sleep(0.1)


def has_param(name):
    return lambda call: name in call.params


def has_field(name):
    return lambda call: isinstance(call.json, dict) and name in call.json
