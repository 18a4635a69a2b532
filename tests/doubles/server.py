"""The reference server behind rules that a test can change. Run as a module, in one process."""

import tempfile
import traceback
from contextlib import closing
from functools import reduce
from importlib import import_module
from pathlib import Path

from werkzeug.wrappers import Response

from reference_server.app import create_app
from reference_server.services.accounts import humans
from reference_server.serving import serve
from reference_server.storage.store import Store
from tests.doubles.calls import Call, answer, succeeded

CONTROL = "/double"


class Double:
    def __init__(self, folder):
        with closing(Store(folder)) as store:  # No request can create a human.
            self.human_token = humans.sign_up(store, "a-human").secret
        self.app = create_app(folder)
        self.become([])

    def become(self, rules):
        self.state = {}
        self.crashes = []
        self.entry = reduce(_in_front_of, reversed(rules), self.ask_the_real_server)

    def ask_the_real_server(self, call):
        response = Response.from_app(self.app, call.to_environ())
        if call.path == "/agents" and succeeded(response):
            call.state.setdefault("owner", response.get_json()["token"])
        return response

    def __call__(self, environ, start_response):
        call = Call.of(environ, self.state, self.entry)
        try:
            response = self.control(call) if call.path == CONTROL else call.forward()
        except Exception:  # noqa: BLE001 - a 500 of the rules' own making must not pass for the fault.
            self.crashes.append(traceback.format_exc())
            response = answer(500)
        return response(environ, start_response)

    def control(self, call):
        if call.method == "POST":
            module, table, key = call.json
            self.become(getattr(import_module(module), table)[key])
        felt = sorted(self.state.get("felt", ()))
        return answer(200, {"crashes": self.crashes, "felt": felt, "human": self.human_token})


def _in_front_of(onward, rule):
    return lambda call: rule(call.but(onward=onward))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        serve(lambda: Double(Path(folder)), exit_with_stdin=True, workers=1)
