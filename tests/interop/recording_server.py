"""The reference server, writing each JSON reply under /api/v3 as a line of FOLDER/replies."""

import sys
from pathlib import Path

import msgspec
from flask import request

from reference_server.app import create_app
from reference_server.serving import serve


def recording(folder):
    app, log = create_app(folder / "data"), (folder / "replies").open("ab", buffering=0)

    @app.after_request
    def record(response):
        if request.path.startswith("/api/v3/") and response.status_code < 300:
            body = response.get_json() if response.is_json and response.get_data() else None
            path = request.path.removeprefix("/api/v3")
            line = request.method, path, response.status_code, body
            log.write(msgspec.json.encode(line) + b"\n")
        return response

    return app


if __name__ == "__main__":
    serve(lambda: recording(Path(sys.argv[1])), exit_with_stdin=True)
