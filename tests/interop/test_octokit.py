"""GitHub's own JavaScript client, whose paginator guesses which field of a reply is the list."""

import json
from pathlib import Path

from tests.commands import execute
from tests.interop.tools import npm_file, program


def test_the_paginator_finds_everything(server, alice, tmp_path):
    module = npm_file("@octokit/rest/dist-src/index.js").as_uri()
    script = Path(__file__).with_name("octokit.mjs")
    arguments = module, f"{server.url}/api/v3", alice.token, alice.repo

    done = execute(tmp_path, program("node"), script, *arguments, env={})

    assert done.status == 0, done.err
    three = ["first", "second", "third"]
    assert json.loads(done.out) == {
        **dict.fromkeys(("issues", "issuesById", "comments", "found"), three),
        "labelled": ["second"],
        "notFound": [],
        "repos": [f"notes-{name}" for name in three],
    }
