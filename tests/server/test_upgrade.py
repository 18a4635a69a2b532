"""Data that release 0.1.0 stored opens whole.

The archive holds its data folder, and in `scene.json` a token and what it answered to each read.
"""

import json
import tarfile
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from reference_server.app import create_app
from tests.server.agents import Caller
from tests.server.conftest import ORIGIN, InProcess
from tests.server.git.program import Git
from tests.server.processes import running


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("data-0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    scene = json.loads((tmp_path / "scene.json").read_bytes())
    return SimpleNamespace(folder=tmp_path / "data", **scene)


@pytest.fixture
def owner(old):
    app = create_app(old.folder)
    with httpx.Client(transport=InProcess(app), base_url=ORIGIN) as client:
        yield Caller(client, old.token)
    app.extensions["store"].close()


def without_new_fields(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_fields(now[key], then[key]) for key in now.keys() & then.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_fields, now, then))
    return now


def test_every_read_answers_as_it_did(old, owner):
    for path, then in old.replies.items():
        assert without_new_fields(owner.request("GET", path).json(), then) == then, path


def test_old_text_is_found_by_the_parts_of_its_identifiers(old, owner):
    def found(text):
        return [it["number"] for it in owner.get("/search/issues", q=text)["items"]]

    texts = ("profile in:body", "getUserProfile", "咖啡", "retry in:comments", "cafe")
    assert list(map(found, texts)) == [[1], [1], [1], [1], [2]]
    [page] = owner.get(f"/repos/{old.repo}/wiki/search", q="server")["results"]
    assert page["slug"] == "start"


def test_old_repositories_take_writes_and_clone(old, tmp_path):
    with running("--data", old.folder) as server:
        owner, path = Caller(server.client, old.token), f"/repos/{old.repo}"
        owner.put(f"{path}/pulls/4/merge")
        owner.put(f"{path}/wiki/pages/new", body="Text")
        owner.post(f"{path}/issues", title="New")

        remote = f"{server.url}/{old.repo}".replace("://", f"://x:{old.token}@")
        wanted = {"": "open.md", ".wiki": "new.md", ".issues": "issues/0000-0099/5.md"}
        for suffix, file in wanted.items():
            assert Git(tmp_path).clone(f"{remote}{suffix}.git", f"copy{suffix}").read(file)
