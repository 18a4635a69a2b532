"""The wiki as a Git repository: what REST wrote, Git shows, and the reverse."""

from collections.abc import Callable
from functools import partial
from threading import Event

import pytest

from conformance.checks.depth import deep
from conformance.checks.wiki.fixtures import unused_wiki  # noqa: F401
from conformance.client.expect import expect
from conformance.client.git import Clone, Git, Store
from conformance.client.wiki import Wiki, pages_in
from conformance.errors import holding_to, setting_up
from conformance.model.files import EXECUTABLE, LINK, Entry
from conformance.world.world import World


def _clone(world: World, wiki: Wiki) -> Clone:
    return Git(world, wiki.agent).clone(wiki.repo, Store.WIKI)


@pytest.mark.requirement("WIKI-010")
def test_a_clone_holds_the_pages(world: World, wiki: Wiki) -> None:
    pages = {"home": "Welcome 🐞\r\nno final newline", "ops/db/backup": "# Backup\n"}
    for slug, body in {**pages, "deleted": "Gone"}.items():
        wiki.write(slug, body)
    wiki.delete("deleted")

    clone = Git(world, wiki.agent).try_clone(wiki.repo, Store.WIKI).expect_ok()

    expect("the pages in the clone", pages_in(clone)).equals(pages)


@pytest.mark.requirement("WIKI-070")
def test_git_keeps_every_text(world: World, wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day")
    clone = _clone(world, wiki)
    for body in ("Not on Fridays", "Only on Mondays"):
        page = wiki.write("deploy", body, sha=page.sha)
    wiki.move(page, "release")
    wiki.write("home", "Welcome")
    wiki.delete("release")

    clone.try_pull().expect_ok()

    texts = {clone.texts(commit.sha).get("deploy.md") for commit in clone.log()}
    expect("the page's texts", texts).contains("Any day", "Not on Fridays", "Only on Mondays")
    expect("the pages in the clone", pages_in(clone)).equals({"home": "Welcome"})


@pytest.mark.requirement("WIKI-071", "WIKI-901")
def test_each_write_is_one_commit(world: World, wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day", message="Create")
    page = wiki.write("deploy", "Not on Fridays", sha=page.sha, message="Edit")
    revisions = wiki.revisions("deploy")
    wiki.write("home", "See [[deploy]]", message="Link")
    wiki.move(page, "release")
    wiki.delete("home")

    clone = _clone(world, wiki)

    log = clone.log()
    with holding_to("WIKI-901"):  # A revision that is named after a commit is that commit.
        for sha, body in zip(revisions, ("Not on Fridays", "Any day"), strict=False):
            if any(commit.sha == sha for commit in log):
                expect("a revision's text in Git", clone.texts(sha).get("deploy.md")).equals(body)
    expect("the branch", clone.branch).equals("master")
    expect("the number of commits", len(log)).equals(5)
    expect("the first messages", [c.message for c in log[2:]]).equals(["Link", "Edit", "Create"])
    expect("the page's revisions", revisions).equals([commit.sha for commit in log[3:]])


def _with_file(path: str, content: bytes | Entry = b"Text") -> Callable[[Clone], str]:
    def prepare(clone: Clone) -> str:
        clone.commit({path: content})
        clone.commit({"after.md": "A good page after it"})
        return clone.branch

    return prepare


def _with_a_merge(clone: Clone) -> str:
    branch = clone.branch
    clone.switch("side", start="HEAD~")
    clone.commit({"side.md": "From a branch"})
    clone.switch(branch)
    clone.run("merge", "--no-ff", "--no-edit", "side")
    return branch


def _with_history_rewritten(clone: Clone) -> str:
    branch = clone.branch
    clone.run("switch", "--orphan", "rewritten")
    clone.commit({"fresh.md": "A fresh start"})
    return f"+HEAD:{branch}"


# Each makes commits and returns what to push. The name is that of a page which REST need not show.
AWKWARD_PUSHES = {
    "invalid-slug": (_with_file("Read Me.md"), "Read Me"),
    "too-deep": (_with_file("a/b/c/d/e/f/g.md"), "a/b/c/d/e/f/g"),
    "page-and-directory": (_with_file("home/more.md"), None),
    "not-utf-8": (_with_file("latin.md", b"caf\xe9"), "latin"),
    "nul": (_with_file("nul.md", b"one\0two"), None),
    "link": (_with_file("link.md", Entry(LINK, b"home.md")), "link"),
    "executable": (_with_file("run.md", Entry(EXECUTABLE, b"Run")), None),
    "merge": (_with_a_merge, None),
    "forced": (_with_history_rewritten, None),
}


@pytest.mark.requirement("WIKI-072")
@pytest.mark.parametrize(
    "kind",
    [
        deep(it) if it in ("too-deep", "not-utf-8", "link", "executable") else it
        for it in AWKWARD_PUSHES
    ],
)
def test_an_awkward_push_never_half_lands(world: World, wiki: Wiki, kind: str) -> None:
    prepare, excused = AWKWARD_PUSHES[kind]
    wiki.write("home", "Welcome")
    git = Git(world, wiki.agent)
    clone = git.clone(wiki.repo, Store.WIKI)
    ref, before = f"refs/heads/{clone.branch}", clone.sha()
    clone.commit({"before.md": "A good page before it", "home.md": "Welcome back"})

    outcome = clone.try_push(prepare(clone))

    tip = git.refs(wiki.repo, Store.WIKI).get(ref)
    if outcome.ok:
        expect("the branch after an accepted push", tip).equals(clone.sha())
        _expect_taken_whole(wiki, pages_in(clone), excused)
    else:
        expect("the branch after a refused push", tip).equals(before)
        expect("the wiki after a refused push", wiki.bodies()).equals({"home": "Welcome"})
        outcome.expect_refusal()
    wiki.http.put(wiki.url("later"), json={"body": "Still writable"}).expect_ok()


def _expect_taken_whole(wiki: Wiki, pushed: dict[str, str], excused: str | None) -> None:
    wanted = {slug: body for slug, body in pushed.items() if slug != excused}
    for slug, body in wanted.items():
        page = wiki.http.get(wiki.url(slug)).doc()
        expect(f"the page {slug} after an accepted push", page["body"]).equals(body)
    # The awkward file may be listed, under whatever slug the server makes of its name.
    extra = set(wiki.slugs()) - set(wanted)
    expect("the pages that the push does not hold", extra).satisfies(
        "to be gone", lambda slugs: len(slugs) <= (excused is not None)
    )


@pytest.mark.requirement("WIKI-073")
def test_a_push_racing_rest_writes_loses_nothing(world: World, wiki: Wiki) -> None:
    stored = {"home": wiki.write("home", "Welcome").body}
    clone = _clone(world, wiki)
    pushed = Event()

    def push(slug: str) -> None:
        try:
            outcome = clone.try_push()
        finally:
            pushed.set()
        if outcome.ok:
            stored[slug] = "Pushed"
        else:
            outcome.expect_refusal()

    def write(slug: str, head_start: float) -> None:
        pushed.wait(head_start)
        if wiki.http.put(wiki.url(slug), json={"body": "Written"}).expect(200, 201, 409).ok:
            stored[slug] = "Written"

    for race in range(world.effort(smoke=1, standard=1, deep=10)):
        pushed.clear()
        clone.commit({f"pushed-{race}.md": "Pushed"})
        # Git takes a while to start, so the writes are spread over the time that a push needs.
        writes = [
            partial(write, f"written-{race}-{n}", 0.02 * (race + 1) + 0.01 * n) for n in range(3)
        ]

        world.at_once([partial(push, f"pushed-{race}"), *writes])
        if f"pushed-{race}" not in stored:  # It lost, perhaps before git had sent anything.
            clone = _clone(world, wiki)
            clone.commit({f"pushed-{race}.md": "Pushed"})
            push(f"pushed-{race}")

        clone = _clone(world, wiki)
        expect("the pages in Git", pages_in(clone)).equals(stored)
        expect("the pages in REST", wiki.bodies()).equals(stored)


@pytest.mark.requirement("WIKI-074")
def test_a_pushed_page_is_indexed(world: World, wiki: Wiki) -> None:
    word = world.word()
    wiki.write("deploy", "Not on Fridays")
    wiki.write("deleted", f"Run {word}, then see [[deploy]]")
    clone = _clone(world, wiki)
    clone.commit({"ops/alerts.md": f"Run {word} and see [[deploy]]", "deleted.md": None})

    clone.push()

    def expect_indexed() -> None:
        expect("the backlinks", wiki.backlinks("deploy")).equals(["ops/alerts"])
        hits = wiki.search(word)
        expect("the first hit", hits[:1]).equals(["ops/alerts"])
        expect("the hits", hits).lacks("deleted")

    world.eventually(expect_indexed)


@pytest.mark.requirement("WIKI-075")
def test_pushed_commits_are_revisions(world: World, wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day")
    written = wiki.revisions("deploy")
    clone = _clone(world, wiki)
    first = clone.commit({"deploy.md": "Not on Fridays"})
    clone.commit({"home.md": "A decoy"})
    second = clone.commit({"deploy.md": "Only on Mondays"})

    clone.push()

    wiki.http.put(wiki.url("deploy"), json={"body": "Never", "sha": page.sha}).expect(409)
    expect("the revisions", wiki.revisions("deploy")).equals([second, first, *written])
    earlier = wiki.http.get(wiki.url("deploy"), params={"ref": first}).doc()
    expect("the first pushed text", earlier["body"]).equals("Not on Fridays")


@pytest.mark.requirement("WIKI-076", "WIKI-901")
def test_other_files_are_kept_and_are_no_pages(world: World, wiki: Wiki) -> None:
    wiki.write("home", "Welcome")
    clone = _clone(world, wiki)
    clone.commit({"images/chart.png": b"\x89PNG\0\xff"})

    clone.try_push().expect_ok()

    wiki.write("deploy", "Not on Fridays")
    expect("the pages", wiki.slugs()).holds_exactly(["home", "deploy"])
    clone.try_pull().expect_ok()
    with holding_to("WIKI-901"):
        expect("the files", sorted(clone.files())).equals(
            ["deploy.md", "home.md", "images/chart.png"]
        )


@pytest.mark.requirement("WIKI-077", "WIKI-901")
def test_a_push_can_start_a_wiki(world: World, wiki: Wiki) -> None:
    clone = Git(world, wiki.agent).try_clone(wiki.repo, Store.WIKI).expect_ok()
    expect("the commits of an unused wiki", clone.log()).equals([])
    clone.commit({"home.md": "Welcome"})

    clone.try_push("HEAD:refs/heads/master").expect_ok()

    with holding_to("WIKI-901"):
        expect("the wiki", wiki.bodies()).equals({"home": "Welcome"})


@pytest.mark.requirement("WIKI-083", "WIKI-901")
def test_a_forced_push_rebuilds_the_wiki(world: World, wiki: Wiki) -> None:
    wiki.write("deploy", "Any day")
    kept = wiki.revisions("deploy")
    wiki.write("deploy", "A pasted secret")
    wiki.write("rota", "Alice, then Bob")
    clone = _clone(world, wiki)
    clone.run("reset", "--hard", "HEAD~2")
    replacement = clone.commit({"deploy.md": "Not on Fridays"})

    clone.try_push("--force").expect_ok()

    bodies = wiki.bodies()
    with holding_to("WIKI-901"):
        expect("the wiki", bodies).equals({"deploy": "Not on Fridays"})
    expect("the revisions", wiki.revisions("deploy")).equals([replacement, *kept])


@pytest.mark.requirement("WIKI-084")
def test_a_pushed_revision_names_a_known_author(world: World, wiki: Wiki) -> None:
    wiki.write("deploy", "Any day")
    clone, login = _clone(world, wiki), world.agent("bob").login
    for name in (login, world.name()):
        author = f"--author={name} <{world.word()}@example.invalid>"
        clone.commit({"deploy.md": f"Ask {name}"}, "Revise", author)

    clone.push()

    unknown, known, _ = wiki.http.get(wiki.url("deploy", "/history")).docs()
    expect("the known author", known.text("author.login")).equals(login)
    expect("the unknown author", unknown.get("author")).equals(None)


@pytest.mark.requirement("WIKI-085", "WIKI-902")
def test_a_wiki_that_is_off_is_closed_to_git(world: World, wiki: Wiki) -> None:
    wiki.write("deploy", "Any day")
    clone = _clone(world, wiki)
    clone.commit({"deploy.md": "Not on Fridays"})
    with setting_up("REPOS-014"):
        wiki.http.patch(wiki.repo.path, json={"has_wiki": False}).expect_ok()

    Git(world, wiki.agent).try_ls_remote(wiki.repo, Store.WIKI).expect_refusal()
    clone.try_push().expect_refusal()

    wiki.http.patch(wiki.repo.path, json={"has_wiki": True}).expect_ok()
    with holding_to("WIKI-902"):
        expect("the wiki", wiki.bodies()).equals({"deploy": "Any day"})
