"""Pushing: what lands, what is refused, and who may."""

import gzip
import hashlib
import random
import zlib
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from dulwich.object_format import SHA1
from dulwich.pack import pack_object_header

from reference_server.domain.git.objects import MAX_OBJECT_BYTES, MAX_PUSH_OBJECTS, NULL_SHA
from reference_server.storage.git import pktline, quarantine


def test_a_large_push_is_chunked_and_arrives_whole(git, remote, work):
    content = random.Random(1).randbytes(3 * 2**20)
    work.commit({"large.bin": content} | {f"many/{n}.md": f"{n}" for n in range(150)})
    work("push", "origin", "main")
    work.commit({"large.bin": content + b"thin"})
    work("push", "origin", "main")

    copy = git.clone(remote.git_url(), "copy")
    assert (copy.path / "large.bin").read_bytes() == content + b"thin"


def test_branches_are_forced_and_deleted(remote, work):
    first = work.commit({"a": "1"})
    work.commit({"a": "2"})
    work("push", "origin", "main", "main:topic")
    work("push", "--force", "origin", f"{first}:main", ":topic")

    assert work("ls-remote", "--heads").split() == [first, "refs/heads/main"]
    assert "default branch" in work.refused("push", "origin", ":main")


def test_the_first_branch_pushed_becomes_the_default(remote, work):
    work.commit({"a": "1"})
    work("push", "origin", "main:trunk")

    repo = remote.get("").json()
    assert repo["default_branch"] == "trunk"
    assert repo["pushed_at"]


def test_of_racing_pushes_one_wins_and_the_others_are_told(git, remote, work):
    work.commit({"a": "0"})
    work("push", "origin", "main")
    racers = [git.clone(remote.git_url(), f"racer{number}") for number in range(4)]
    tips = [racer.commit({"a": racer.path.name}) for racer in racers]

    with ThreadPoolExecutor(len(racers)) as pool:
        results = list(pool.map(lambda racer: racer.attempt("push"), racers))

    winners = [tip for tip, result in zip(tips, results, strict=True) if result.returncode == 0]
    assert winners == work("ls-remote", "origin", "main").split()[:1]
    assert sum(b"fetch first" in result.stderr for result in results) == 3


def forge(work, kind, data):
    return work("hash-object", "-w", "--literally", "--stdin", "-t", kind, stdin=data)


@pytest.mark.parametrize(
    ("entries", "content"),
    [
        ([b"100644 .git"], b""),
        ([b"100644 .."], b""),
        ([b"100644 .GiT. "], b""),
        ([b"100644 a/b"], b""),
        ([b"100664 a"], b""),
        ([b"100644 b", b"100644 a"], b""),
        ([b"100644 a", b"100644 a"], b""),
        ([b"120000 .gitmodules"], b""),
        ([b"100644 .gitmodules"], b'[submodule "../a"]\npath = a\n'),
        ([b"100644 .gitmodules"], b'[submodule "a"]\nurl = -x\n'),
    ],
)
def test_a_tree_that_fsck_rejects_refuses_the_whole_push(work, entries, content):
    good = work.commit({"a": "1"})
    blob = bytes.fromhex(forge(work, "blob", content))
    tree = forge(work, "tree", b"".join(entry + b"\0" + blob for entry in entries))
    bad = work("commit-tree", tree, "-p", good, "-m", "Bad")
    assert work.attempt("fsck", "--strict").stderr

    assert "remote rejected" in work.refused("push", "origin", "main", f"{bad}:refs/heads/bad")
    assert work("ls-remote") == ""


def test_submodules_and_symlinks_are_fine(git, remote, work):
    (work.path / "link").symlink_to("a")
    tip = work.commit({".gitmodules": '[submodule "s"]\n\tpath = s\n\turl = ../s.git\n'})
    work("update-index", "--add", "--cacheinfo", f"160000,{tip},s")
    work("commit", "--message", "Add a submodule")
    work("push", "origin", "main")

    git.clone(remote.git_url(), "copy")
    assert remote.get("/contents/s").json()["submodule_git_url"] == "../s.git"
    assert remote.get("/contents/link").json()["target"] == "a"


@pytest.mark.parametrize("ref", ["refs/pull/1/head", "refs/heads/main/below"])
def test_refs_that_cannot_be_pushed(work, ref):
    work.commit({"a": "1"})
    work("push", "origin", "main")
    assert "remote rejected" in work.refused("push", "origin", f"main:{ref}")


def pack(*entries, count=None):
    body = b"PACK\0\0\0\2" + (count or len(entries)).to_bytes(4)
    for number, base, size, data in entries:
        body += bytes(pack_object_header(number, base, size, SHA1)) + zlib.compress(data)
    return body + hashlib.sha1(body).digest()


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"", "no pack"),
        (pack()[:-1] + b"x", "checksum"),
        (pack(), "must name a commit"),
        (pack(count=MAX_PUSH_OBJECTS + 1), "at most"),
        (pack((3, None, MAX_OBJECT_BYTES + 1, b"")), "at most"),
        (pack((3, None, 1, bytes(2**20))), "size that it declares"),
        (pack((5, None, 0, b"")), "corrupt"),
        (pack((7, b"\1" * 20, 2, b"\0\0")), "base is missing"),
        (pack((7, b"\1" * 20, 6, b"\0\xff\xff\xff\xff\x7f")), "at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_pack_is_refused_with_its_reason(remote, body, reason):
    command = pktline.lines(f"{NULL_SHA} {'1' * 40} refs/heads/main\0report-status")
    reply = remote.rpc("git-receive-pack", command + pktline.FLUSH + body)
    assert "ng refs/heads/main" in reply.text
    assert reason in reply.text


def test_a_commit_without_its_tree_is_refused(remote, work):
    tip = work.commit({"a": "1"})
    lone = work.attempt("pack-objects", "--stdout", stdin=f"{tip}\n".encode()).stdout
    command = pktline.lines(f"{NULL_SHA} {tip} refs/heads/main\0report-status")

    assert "has no tree" in remote.rpc("git-receive-pack", command + pktline.FLUSH + lone).text
    assert remote.get(f"/git/commits/{tip}").status_code == 404


@pytest.mark.parametrize("name", ["{}.git", "{}.issues.git", "nobody/nothing.git"])
def test_without_credentials_the_server_asks_for_them(remote, name):
    url = f"{remote.origin}/{name.format(remote.name)}/info/refs?service=git-upload-pack"
    reply = httpx.get(url, trust_env=False)
    assert reply.status_code == 401
    assert reply.headers["WWW-Authenticate"].startswith("Basic ")


def test_git_has_the_permissions_of_rest(git, remote, guest):
    assert "not found" in git.refused("clone", guest.git_url(), "copy")
    remote.share(guest, "pull")
    copy = git.clone(guest.git_url(), "copy")
    copy.commit({"a": "1"})
    assert "403" in copy.refused("push", "origin", "main")
    assert guest.rpc("git-receive-pack", b"0000").status_code == 403
    remote.share(guest, "push")
    copy("push", "origin", "main")


def test_a_pack_is_measured_after_gzip_is_undone(monkeypatch, alice):
    monkeypatch.setattr(quarantine, "MAX_PUSH_BYTES", 2**20)
    command = pktline.lines(f"{NULL_SHA} {'1' * 40} refs/heads/main") + pktline.FLUSH

    reply = alice.request(
        "POST",
        str(alice.client.base_url.join(f"/{alice.repo}.git/git-receive-pack")),
        content=gzip.compress(command + bytes(2**21)),
        headers={"Content-Encoding": "gzip"},
    )

    assert (reply.status_code, reply.text) == (413, "A push may send at most 1 MiB\n")
