"""Files through REST, checked against Git."""

from collections.abc import Callable
from functools import partial
from urllib.parse import quote

import pytest

from conformance.checks.git.files import content_of, file_body
from conformance.checks.git.notes import (
    FILES,
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.git.tricks import expect_turned_away
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Git
from conformance.client.http import segment
from conformance.client.observe import expect_offered
from conformance.client.reply import Reply
from conformance.errors import holding_to, setting_up
from conformance.model.files import blob_sha
from conformance.world.world import World

AWKWARD = {"記憶 🐞/a #1+50%?.md": "one\r\ntwo 🐞".encode(), "raw.bin": bytes(range(256)) * 4}
PATH_TRICKS = (
    "../escape.md",
    "ops/../../escape.md",
    ".git/escape.md",
    "ops/.GIT/escape.md",
    "git~1/escape.md",
    "escape\0.md",
)


def _url(notes: Notes, path: str) -> str:
    return f"{notes.repo.path}/contents/{quote(path)}"


def _put(notes: Notes, path: str, content: str | bytes, **fields: str) -> Reply:
    return notes.http.put(_url(notes, path), json=file_body(content, **fields))


def _expect_unmoved(notes: Notes, tip: str) -> None:
    expect("the refs", notes.refs()).equals({notes.base_ref: tip})


@pytest.mark.requirement("GIT-031")
def test_a_created_file_shows_in_git(notes: Notes) -> None:
    told: list[tuple[str, str]] = []
    for path, content in AWKWARD.items():
        answer = _put(notes, path, content, message=f"Add {path}").doc()
        expect("the file's sha", answer.text("content.sha")).equals(blob_sha(content))
        told.insert(0, (answer.text("commit.sha"), f"Add {path}"))

    clone = notes.clone()

    expect("the files", clone.files()).equals(notes.work.files() | AWKWARD)
    added = clone.log(f"{notes.first}..HEAD")
    expect("the new commits", [(commit.sha, commit.message) for commit in added]).equals(told)
    expect("the first commit", clone.sha(f"HEAD~{len(told)}")).equals(notes.first)


@pytest.mark.requirement("GIT-034")
def test_ref_and_branch_choose_the_place(notes: Notes) -> None:
    (drafted,) = notes.branch_off("alice/draft", {"notes.md": "A draft"})
    url = _url(notes, "notes.md")

    _put(notes, "notes.md", "Redrafted", branch="alice/draft", sha=blob_sha("A draft")).expect_ok()
    _put(notes, "more.md", "Nowhere", branch="missing").expect_refusal()

    for ref, text in (("alice/draft", b"Redrafted"), (drafted, b"A draft")):
        expect(
            f"the file at {ref}", content_of(notes.http.get(url, params={"ref": ref}).doc())
        ).equals(text)
    notes.http.get(url, params={"ref": "missing"}).expect_refusal()
    expect("the default branch", notes.refs().get(notes.base_ref)).equals(notes.first)


@pytest.mark.requirement("GIT-035", "GIT-903")
def test_a_directory_lists_its_children(notes: Notes) -> None:
    notes.advance({"ops/db/backup.md": "Nightly", "ops-old/rota.md": "A decoy"})

    entries = notes.http.get(_url(notes, "ops")).docs()

    shown = [(it["type"], it["name"], it["path"]) for it in entries]
    with holding_to("GIT-903"):
        expect("the entries", shown).holds_exactly(
            [("dir", "db", "ops/db"), ("file", "rota.md", "ops/rota.md")]
        )
    for missing in ("ops/missing.md", "notes.md/below"):
        notes.http.get(_url(notes, missing)).expect(404)


@pytest.mark.requirement("GIT-036", "GIT-903")
def test_a_file_is_read_raw(notes: Notes) -> None:
    notes.advance(AWKWARD)

    reply = notes.http.get(
        _url(notes, "raw.bin"), headers={"Accept": "application/vnd.github.raw+json"}
    )

    if reply.expect_ok().content.startswith(b"{"):
        raise reply.violation("the file's bytes, and not its description")
    with holding_to("GIT-903"):
        expect("the bytes", reply.content).equals(AWKWARD["raw.bin"])


def _acknowledged(world: World, writes: dict[str, Callable[[], Reply]]) -> list[str]:
    replies = world.at_once(list(writes.values()))
    return [key for key, r in zip(writes, replies, strict=True) if r.expect(200, 201, 409, 422).ok]


@pytest.mark.requirement("GIT-037")
def test_one_writer_of_a_file_wins(world: World, notes: Notes) -> None:
    write = partial(_put, notes, "notes.md", sha=blob_sha(FILES["notes.md"]))

    won = _acknowledged(world, {f"Draft {n}": partial(write, f"Draft {n}") for n in range(4)})

    expect("the texts acknowledged", won).equals([notes.clone().texts().get("notes.md")])


@pytest.mark.requirement("GIT-037")
def test_writers_of_different_files_lose_nothing(world: World, notes: Notes) -> None:
    paths = [f"agents/{number}.md" for number in range(4)]

    stored = _acknowledged(world, {path: partial(_put, notes, path, path) for path in paths})

    expect("the writes acknowledged", stored).differs_from([])
    expect("the files", notes.clone().texts()).equals(FILES | {path: path for path in stored})


@pytest.mark.requirement("GIT-038")
def test_a_path_cannot_leave_the_tree(notes: Notes) -> None:
    for path in PATH_TRICKS:
        url = f"{notes.repo.path}/contents/{segment(path) if '..' in path else quote(path)}"
        expect_turned_away(notes.http.put(url, json=file_body("Escaped")))

    _expect_unmoved(notes, notes.first)
    with setting_up("GIT-031"):
        _put(notes, "ops/escape.md", "Inside").expect_ok()


@pytest.mark.requirement("GIT-039")
def test_files_and_directories_do_not_replace_each_other(notes: Notes) -> None:
    _put(notes, "ops", "Over a directory").expect_refusal()
    _put(notes, "notes.md/below.md", "Below a file").expect_refusal()

    _expect_unmoved(notes, notes.first)
    with setting_up("GIT-031"):
        _put(notes, "ops/below.md", "Below a directory").expect_ok()


@pytest.mark.requirement("GIT-040", "GIT-901")
def test_rest_can_make_the_first_commit(world: World, alice: Agent) -> None:
    repo = alice.create_repo(auto_init=False)

    alice.http.put(f"{repo.path}/contents/notes.md", json=file_body("First")).expect(201)

    with holding_to("GIT-901"):
        expect("the files", Git(world, alice).clone(repo).texts()).equals({"notes.md": "First"})


@pytest.mark.requirement("GIT-041", "GIT-903")
def test_the_readme_is_found(notes: Notes) -> None:
    notes.http.get(f"{notes.repo.path}/readme").expect(404)
    notes.advance(
        {"README.md": "# Team memory\n", "docs/README.md": "A decoy", "A-README.md": "Another"}
    )

    readme = content_of(notes.http.get(f"{notes.repo.path}/readme").doc())

    with holding_to("GIT-903"):
        expect("the readme", readme).equals(b"# Team memory\n")


@pytest.mark.requirement("GIT-058", "GIT-903")
def test_a_write_describes_the_file(alice: Agent) -> None:
    contents = f"{alice.create_repo(auto_init=True).path}/contents"
    url = f"{contents}/ops/rota.md"

    for status, text, fields in ((201, "Alice", {}), (200, "Then Bob", {"sha": blob_sha("Alice")})):
        written = alice.http.put(url, json=file_body(text, **fields)).expect(status).doc()
        wanted: dict[str, object] = {
            "path": "ops/rota.md",
            "sha": blob_sha(text),
            "size": len(text),
        }
        expect_offered("GIT-903", written.doc("content"), wanted)

    other = f"{contents}/other.md"
    alice.http.put(other, json={"message": "Write", "content": "QUJD*!*!"}).expect(400, 422)
    alice.http.delete(other, json={"message": "Delete", "sha": blob_sha("ABC")}).expect(404)
