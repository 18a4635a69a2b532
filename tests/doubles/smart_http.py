"""Ways to tamper with Git's Smart HTTP."""

import re

from werkzeug.wrappers import Response

CODE = r"/[^/]+/[^/.]+\.git"
WIKI_GIT = r"/[^/]+/[^/]+\.wiki\.git"
HISTORY = r"/[^/]+/[^/]+\.issues\.git"
ZERO = "0" * 40

_UPDATE = re.compile(rb"([0-9a-f]{40}) ([0-9a-f]{40}) ([^\0\n]+?)(?=\0|\n|00[0-9a-f]{2})")


def is_push(call):
    return "receive-pack" in call.path + call.params.get("service", "")


def is_fetch(call):
    return not is_push(call)


def repo_of(call):
    """The API's path for the repository."""
    return "/repos" + re.match(r"/[^/]+/[^/.]+", call.path)[0]


def updates(call):
    """The old id, new id and name of each ref in a push."""
    commands = call.body.partition(b"0000PACK")[0]
    return [tuple(part.decode() for part in found) for found in _UPDATE.findall(commands)]


def replacing(old, new):
    """Edits the request. `new` must be as long as `old`, since each line states its length."""
    return lambda call: call.but(body=call.body.replace(old, new, 1)).forward()


def reporting_success(call):
    """Say that a push landed, without looking at it."""
    lines = ["unpack ok\n", *(f"ok {ref}\n" for _, _, ref in updates(call))]
    report = b"".join(_line(text.encode()) for text in lines) + b"0000"
    if b"side-band" in call.body:
        report = _line(b"\1" + report) + b"0000"
    return Response(report, content_type="application/x-git-receive-pack-result")


def hiding_failure(call):
    call.forward().get_data()
    return reporting_success(call)


def hiding_refs(pattern):
    """For version 2's list of refs, in which each line stands alone."""

    def tamper(call):
        response = call.forward()
        if b"command=ls-refs" in call.body:
            lines = response.get_data().splitlines(keepends=True)
            response.set_data(b"".join(line for line in lines if not re.search(pattern, line)))
        return response

    return tamper


def _line(data):
    return b"%04x%b" % (len(data) + 4, data)
