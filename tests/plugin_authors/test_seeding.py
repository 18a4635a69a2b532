"""`--demo` and `--seed-file`."""

import re
from datetime import date
from hashlib import sha256
from pathlib import Path

import pytest

from conformance.model.runtimes import RUNTIMES, Note
from reference_server.domain.errors import CannotStart
from reference_server.seeding import file, plugin_formats
from tests.plugin_authors.in_process import serving
from tests.server.agents import Agent, Caller

DEMO = Path(file.__file__).with_name("demo.toml")
TEAM = "/repos/ferryline/team-memory"
SMALL = '''format = 1
[[account]]
login = "ann"
token = "ann's-$ecret"
[[account]]
login = "bob"
[[repo]]
name = "ann/notes"
collaborators = { bob = "read" }
[[repo.issue]]
type = "memory"
by = "ann"
text = """
Café at nine
咖啡"""
[[repo.issue]]
type = "proposal"
by = "ann"
title = "Plan"
files = { "plan.md" = "Go" }
[[repo.page]]
slug = "home"
by = "ann"
text = "See #1"
'''


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("demo"), seed_file=DEMO) as (client, identities):
        yield {login: Caller(client, it.token) for login, it in identities.items()}


@pytest.fixture
def seeded(tmp_path):
    def seeded(text):
        (tmp_path / "seed.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return serving(tmp_path / "data", seed_file=tmp_path / "seed.toml")

    return seeded


def test_the_demo_recalls_the_skill_and_not_the_lessons_it_superseded(demo):
    query = "how to deploy with a cold Redis cache? repo:ferryline/team-memory label:type:memory"
    found = demo["coder"].get("/search/issues", q=f"{query} state:open")["items"]
    assert found[0]["number"] == 5
    retired = demo["coder"].get("/search/issues", q=f"{query} state:closed")["items"]
    assert {it["number"] for it in retired} == {3, 4}


def test_every_link_in_the_demo_leads_somewhere(demo):
    coder = demo["coder"]
    for issue in coder.get(f"{TEAM}/issues", state="all"):
        for number in re.findall(r"#(\d+)", issue["body"]):
            sources = [it.get("source") for it in coder.get(f"{TEAM}/issues/{number}/timeline")]
            assert issue["id"] in [it["issue"]["id"] for it in sources if it and "issue" in it]
    for page in coder.get(f"{TEAM}/wiki/pages"):
        text = coder.get(f"{TEAM}/wiki/pages/{page['slug'].replace('/', '%2F')}")["body"]
        for slug in re.findall(r"\[\[(.+?)]]", text):
            assert coder.get(f"{TEAM}/wiki/pages/{slug.replace('/', '%2F')}/backlinks")


def test_the_demo_has_conversations_a_proposal_a_queue_and_limits(demo):
    coder, support = demo["coder"], demo["support"]
    talks = coder.get(f"{TEAM}/issues", labels="type:conversation", state="all")
    assert [it["comments"] for it in talks] == [1, 4]
    assert [it["filename"] for it in coder.get(f"{TEAM}/pulls/13/files")] == [
        "checklists/release.md"
    ]
    assert len(support.get("/repos/ferryline/tasks/issues", labels="queue:task")) == 3
    assert support.status("POST", f"{TEAM}/issues", title="No") == 403
    assert support.status("GET", "/repos/coder/memory") == 404


@pytest.mark.parametrize("runtime", RUNTIMES, ids=lambda it: it.name)
def test_a_memory_is_written_as_the_suite_says_each_plugin_writes_it(runtime):
    note = Note("Two\nlines", "lesson", ("deploys",))
    entry = file.Memory(by="a", text=note.detail, kind=note.kind, topics=list(note.topics))
    written = plugin_formats.memory(runtime.name, entry, entry.text)
    today = date.fromisoformat(re.search(r"\d{4}-\d\d-\d\d", written.body)[0])
    assert (written.body, written.labels) == (runtime.body(note, today).rstrip(), note.labels)


def test_starting_again_adds_what_is_new_and_keeps_every_change(seeded):
    with seeded(SMALL) as (client, first):
        ann = Caller(client, "ann's-$ecret")
        ann.patch("/repos/ann/notes/issues/1", title="Mine")
        ann.delete("/repos/ann/notes/collaborators/bob")
    more = '[[repo]]\nname = "bob/more"\n'
    with seeded(SMALL + more) as (client, second):
        ann, bob = Caller(client, "ann's-$ecret"), Caller(client, first["bob"].token)
        assert [it["title"] for it in ann.get("/repos/ann/notes/issues")] == ["Plan", "Mine"]
        assert {it["full_name"] for it in bob.get("/user/repos")} == {"bob/memory", "bob/more"}
        assert (second["bob"].token, len(bob.get("/user/tokens"))) == (first["bob"].token, 1)
        bob.delete("/user/tokens", token=bob.token)
    with seeded(SMALL) as (client, third):
        assert list(third) == ["ann"]
        assert Caller(client, first["bob"].token).status("GET", "/user") == 401


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_do_not_change_a_memory(seeded, line_end):
    with seeded(SMALL.replace("\n", line_end).encode("utf-8-sig")) as (client, identities):
        body = Caller(client, identities["ann"].token).get("/repos/ann/notes/issues/1")["body"]
    assert body.endswith("detail: |-\n  Café at nine\n  咖啡")
    assert sha256("Café at nine\n咖啡".encode()).hexdigest() in body


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "must begin with the line: format = 1"),
        ("format = 1", "format = 2", "has format 2; this release reads only format = 1"),
        ('login = "bob"', "login = bob", "not valid TOML.*line 6"),
        ('login = "bob"', 'login = "ANN"', "the login 'ANN' is declared twice"),
        ('login = "bob"', 'login = "b b"', "account 2: login must be"),
        ("title =", "titel =", "repo 1: issue 2: .*unknown field `titel`"),
        ("ann's", "ann’s", "account 1: token must be ASCII"),
        ('"read"', '"owner"', "repo 1: collaborators: .*'owner'"),
        ('"ann/notes"', '"notes"', "repo 1: name must be OWNER/NAME"),
        ('"ann"\ntitle', '"eve"\ntitle', "repo 1: issue 2: no .*'eve'"),
        ('"ann"\ntitle', '"bob"\ntitle', "repo 1: issue 2: bob cannot write here"),
        ('"memory"', '"memory"\nsuperseded_by = 3', "repo 1: issue 1: superseded_by must be"),
        ("Café", r"\u0000", "repo 1: issue 1: .*NUL"),
        ("plan.md", "../plan.md", "repo 1: issue 2: files: '../plan.md'"),
        ('"home"', '"Not a slug"', "repo 1: page 1: slug"),
    ],
)
def test_a_mistake_is_named_with_its_place(seeded, old, new, message):
    with pytest.raises(CannotStart, match=f"seed.toml.*{message}"), seeded(SMALL.replace(old, new)):
        pass


def test_a_late_mistake_leaves_nothing_even_in_git(seeded, tmp_path):
    with pytest.raises(CannotStart, match="nothing was loaded"):
        with seeded(SMALL + '[[repo]]\nname = "nobody/x"\n'):
            pass
    with serving(tmp_path / "data") as (client, _):
        heir = Agent(client)  # Its repository gets the id that the seed's had.
        assert heir.status("GET", "/users/ann") == 404
        assert heir.get(f"{heir.path}/branches") == heir.get(f"{heir.path}/wiki/pages") == []


DATED = """format = 1
account = [{ login = "ann", token = "t" }]
[[repo]]
name = "ann/notes"
page = [{ slug = "home", by = "ann", text = "Old", created_at = 2019-05-06 }]
[[repo.issue]]
type = "memory"
by = "ann"
text = "A ferry of today"
[[repo.issue]]
type = "memory"
by = "ann"
text = "An old ferry"
created_at = 2020-01-02T04:04:05+01:00
comments = [{ by = "ann", text = "At once" }, { by = "ann", text = "b", created_at = "2021-01-01" }]
"""


def test_dates_in_a_seed_show_sort_and_filter(seeded):
    def numbers(path, **query):
        found = ann.get(path, **query)
        return [it["number"] for it in (found["items"] if "q" in query else found)]

    with seeded(DATED) as (client, _):
        ann, issues = Caller(client, "t"), "/repos/ann/notes/issues"
        old = ann.get(f"{issues}/2")
        assert (old["created_at"], old["updated_at"]) == (
            "2020-01-02T03:04:05Z",
            "2021-01-01T00:00:00Z",
        )
        assert "date: 2020-01-02" in old["body"]
        assert [it["created_at"][:4] for it in ann.get(old["comments_url"])] == ["2020", "2021"]
        assert ann.get("/repos/ann/notes/wiki/pages/home")["updated_at"][:10] == "2019-05-06"
        assert numbers(issues) == numbers(issues, labels="type:memory") == [1, 2]
        for q in ("ferry repo:ann/notes", "ferry", "repo:ann/notes", "is:open"):
            assert numbers("/search/issues", q=q, sort="created", order="asc") == [2, 1]
        assert numbers("/search/issues", q="ferry created:<2021-01-01") == [2]
        assert ann.post(issues, title="Now")["created_at"] > "2025"


@pytest.mark.parametrize(
    ("date", "mistake"),
    [("soon", "created_at must be a time like"), ("2019-01-01", "created_at is before")],
)
def test_a_bad_date_is_named_with_its_place(seeded, date, mistake):
    with pytest.raises(CannotStart, match=f"issue 2: comments 2: {mistake}"):
        with seeded(DATED.replace("2021-01-01", date)):
            pass
