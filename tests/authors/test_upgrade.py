"""`plant` and `verify`. A relay stands for the upgraded backend, at another URL."""

import json
import re
import stat

import httpx
import pytest

from clawmem_conformance import Server
from tests.authors.small_backend import small_backend
from tests.commands import clawmem
from tests.scripted import Answer, relay


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    (folder / "quick.toml").write_text("[patience]\nlag = 0.2")
    with Server() as server:
        run = clawmem(folder, "plant", "--target", server.url, "scene.json")
        assert (run.status, set(run.outcomes.values())) == (0, {"passed"}), run.out + run.err
        yield server.url, folder, json.loads((folder / "scene.json").read_text())


def verify(folder, url, *options):
    return clawmem(folder, "verify", "--target", url, "--config=quick.toml", "scene.json", *options)


def failures(run):
    failed = (it for it in run.report["requirements"] if it["outcome"] == "failed")
    return {it["id"]: "{expected}, got {got}".format(**it["findings"][0]) for it in failed}


def altering(url, changes):
    """Each GET whose path matches a key of `changes` is answered with its JSON changed."""

    def interfere(asked):
        for pattern, change in changes.items():
            if asked.method == "GET" and re.search(pattern, asked.path):
                reply = httpx.get(url + asked.path, headers=asked.headers.items(), trust_env=False)
                return reply.is_success and Answer(200, change(reply.json()))
        return None

    return interfere


def signing_as(asked, old, new):
    if asked.headers["Authorization"] == f"token {old}":
        asked.headers.replace_header("Authorization", f"token {new}")


def test_losses_in_different_places_each_fail_their_own_requirement(planted):
    url, folder, scene = planted
    alice, _, _, _, dave, _ = (account["token"] for account in scene["accounts"])
    losing = altering(
        url,
        {
            r"/issues/1/comments": lambda comments: comments[1:],
            r"/wiki/pages/home/history": lambda revisions: revisions[:-1],
            r"/search/issues": lambda found: found | {"items": [], "total_count": 0},
        },
    )

    def upgraded(asked):
        signing_as(asked, scene["issued"]["token"], "forgotten")
        if asked.path.endswith("/issues/1"):  # A grant that works again, and that no list shows.
            signing_as(asked, dave, alice)
        return losing(asked)

    with relay(url, upgraded) as target:
        run = verify(folder, target.url)

    found = failures(run)
    assert run.status == 1
    assert sorted(found) == [
        "IDENTITY-002",
        "ISSUES-905",
        "LIFECYCLE-002",
        "SEARCH-903",
        "WIKI-905",
    ]
    assert re.match(r"comment \d+ to be there", found["ISSUES-905"])
    assert "dave, whose level was none, to be refused" in found["LIFECYCLE-002"]
    assert '"revisions" of page "home"' in found["WIKI-905"]
    written = run.out + "".join(it.read_text() for it in (folder / "clawmem-report").glob("*.*"))
    assert [token for token in (alice, dave, scene["issued"]["token"]) if token in written] == []


def test_an_altered_body_a_revived_token_a_lost_history_and_a_reused_number_fail(planted):
    url, folder, scene = planted
    stripping = altering(url, {r"/issues/1$": lambda it: it | {"body": (it["body"] or "").strip()}})

    def upgraded(asked):
        signing_as(asked, scene["revoked"]["token"], scene["issued"]["token"])
        return Answer(404) if ".issues.git" in asked.path else stripping(asked)

    # As if the numbers that come next had gone to issues that were deleted.
    spoilt = json.loads(json.dumps(scene))
    spoilt["scenes"][0]["spent"]["issue"] += range(1, 50)
    (folder / "spoilt.json").write_text(json.dumps(spoilt))
    with relay(url, upgraded) as target:
        run = clawmem(
            folder, "verify", "--target", target.url, "--config=quick.toml", "spoilt.json"
        )

    found = failures(run)
    assert (run.status, sorted(found)) == (
        1,
        ["GIT-063", "IDENTITY-014", "ISSUES-011", "ISSUES-905"],
    )
    assert '"body" of issue #1' in found["ISSUES-905"]


def test_the_file_is_private_and_a_wrong_one_is_named(planted):
    url, folder, scene = planted
    assert stat.S_IMODE((folder / "scene.json").stat().st_mode) == 0o600
    assert "exists" in clawmem(folder, "plant", "--target", url, "scene.json").err
    assert "needs --target" in clawmem(folder, "verify", "scene.json").err
    for change, cause in [({"format": 2}, "has format 2"), ({"prefix": ""}, "is not as `plant`")]:
        (folder / "other.json").write_text(json.dumps(scene | change))
        run = clawmem(folder, "verify", "--target", url, "other.json")
        assert (run.status, cause in run.err) == (2, True), run.err


def test_verify_can_be_repeated_until_it_cleans(planted):
    url, folder, scene = planted
    file = folder / "scene.json"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))

    cleaning = verify(folder, url, "--clean")

    assert (cleaning.status, set(cleaning.outcomes.values())) == (0, {"passed"}), cleaning.out
    signed = {"Authorization": f"token {scene['accounts'][0]['token']}"}
    assert httpx.get(f"{url}/api/v3/user/repos", headers=signed, trust_env=False).json() == []
    assert "REPOS-905" in failures(verify(folder, url))


def test_a_partial_backend_is_held_to_what_it_has(tmp_path):
    (tmp_path / "quick.toml").write_text("[patience]\nlag = 0.2")
    with small_backend() as url:
        run = clawmem(tmp_path, "plant", "--target", url, "--config=quick.toml", "scene.json")
        assert run.status == 0, run.out
        kept = verify(tmp_path, url)
        assert kept.status == 0, kept.out
        outcomes = [kept.outcomes[id] for id in ("ISSUES-905", "SEARCH-903", "WIKI-905")]
        assert outcomes == ["passed", "passed", "unsupported"]
    with small_backend() as url:  # It keeps its data in memory.
        restarted = verify(tmp_path, url)
    assert (restarted.status, list(failures(restarted))) == (1, ["IDENTITY-002"])
