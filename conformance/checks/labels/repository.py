"""The labels that a repository defines."""

from functools import partial

import pytest

from conformance.checks.labels.reading import expect_labelled, label_path, labels_of, names_in
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.world.world import World

_LESSON = {"name": "kind:lesson", "color": "1d76db", "description": "Learnt the hard way"}


@pytest.mark.requirement("LABELS-001")
def test_a_new_label_is_returned_and_listed(alice: Agent) -> None:
    repo = alice.create_repo()

    created = alice.http.post(f"{repo.path}/labels", json=_LESSON).doc()

    expect("the name", created.text("name")).equals("kind:lesson")
    expect("the labels", names_in(alice, repo)).contains("kind:lesson")


@pytest.mark.requirement("LABELS-002")
def test_a_label_can_be_created_again(alice: Agent) -> None:
    repo = alice.create_repo()
    memory = alice.remember(repo, "Warm the cache", labels=["kind:lesson"])

    _expect_created_or_present(alice.http.post(f"{repo.path}/labels", json=_LESSON))

    expect("the labels of that name", names_in(alice, repo).count("kind:lesson")).equals(1)
    expect_labelled(alice, memory, "kind:lesson")


@pytest.mark.requirement("LABELS-003")
@pytest.mark.parametrize("size", [5, 100], ids=["small", "largest"])
def test_pages_yield_every_label(alice: Agent, size: int) -> None:
    repo = alice.create_repo()
    topics = [f"topic:{n}" for n in range(31)]  # One more than the usual default page.
    alice.create_labels(repo, *topics)
    names: list[str] = []

    for number in range(1, 21):
        params = {"per_page": size, "page": number}
        page = alice.http.get(f"{repo.path}/labels", params=params).docs()
        names += [label.text("name") for label in page]
        if len(page) < size:
            break

    expect("the topics", [name for name in names if name.startswith("topic:")]).holds_exactly(
        topics
    )


@pytest.mark.requirement("LABELS-004")
def test_colour_and_description_are_kept(alice: Agent) -> None:
    repo = alice.create_repo()

    alice.http.post(f"{repo.path}/labels", json=_LESSON).expect_ok()

    _expect_looks(alice, repo, "kind:lesson", "1d76db", "Learnt the hard way")


@pytest.mark.requirement("LABELS-012")
def test_names_are_verbatim_and_distinct(alice: Agent) -> None:
    repo = alice.create_repo()
    names = [
        "topic:部署",
        "topic:测试",
        "topic:\U0001f41e",
        "topic:\U0001f680",
        "topic:résumé",
        "topic:resume",
        "topic:c++",
        "topic:c#",
        "topic:c",
        "Needs <review> & 'more'",
        "session:3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c",
        "session:3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5d",
    ]

    for name in names:
        reply = alice.http.post(f"{repo.path}/labels", json={"name": name, "color": "1d76db"})
        expect("the name returned", reply.doc().text("name")).equals(name)

    expect("the labels", names_in(alice, repo)).contains(*names)
    for half in (names[::2], names[1::2]):
        expect_labelled(alice, alice.remember(repo, "A memory", labels=half), *half)


@pytest.mark.requirement("LABELS-013")
def test_a_rename_reaches_every_issue(alice: Agent) -> None:
    repo = alice.create_repo()
    active, stale = (
        alice.remember(repo, "A note", "", ["topic:db", "kind:task"]) for _ in range(2)
    )
    alice.forget(stale)

    alice.http.patch(label_path(repo, "topic:db"), json={"new_name": "topic:sql"}).expect_ok()

    expect("the labels", names_in(alice, repo)).lacks("topic:db")
    for memory in (active, stale):
        expect_labelled(alice, memory, "topic:sql", "kind:task")
    renamed = alice.issues(repo, labels="topic:sql")
    expect("the open issues under the new name", pluck(renamed, "number")).equals([active.number])


@pytest.mark.requirement("LABELS-014")
def test_an_edit_changes_one_field(alice: Agent) -> None:
    repo = alice.create_repo()
    with setting_up("LABELS-001"):
        alice.http.post(f"{repo.path}/labels", json=_LESSON).expect_ok()
    path = label_path(repo, "kind:lesson")

    alice.http.patch(path, json={"color": "00ff7f"}).expect_ok()
    _expect_looks(alice, repo, "kind:lesson", "00ff7f", "Learnt the hard way")

    alice.http.patch(path, json={"description": "教训"}).expect_ok()
    _expect_looks(alice, repo, "kind:lesson", "00ff7f", "教训")


@pytest.mark.requirement("LABELS-015")
def test_a_deleted_label_leaves_its_issues(alice: Agent) -> None:
    repo = alice.create_repo()
    active, stale = (
        alice.remember(repo, "A note", "", ["kind:task", "topic:db"]) for _ in range(2)
    )
    alice.forget(stale)

    alice.http.delete(label_path(repo, "topic:db")).expect_ok()

    expect("the labels", names_in(alice, repo)).lacks("topic:db")
    alice.create_labels(repo, "topic:db")  # A successor must not inherit the old one's issues.
    for memory in (active, stale):
        expect_labelled(alice, memory, "kind:task")


@pytest.mark.requirement("LABELS-016")
def test_a_label_belongs_to_one_repository(alice: Agent) -> None:
    home, work = alice.create_repo(), alice.create_repo()
    kept = alice.remember(home, "Likes tea", labels=["kind:task", "kind:skill", "topic:tea"])
    alice.create_labels(work, "kind:task", "kind:skill")
    expect("the second repository's labels", names_in(alice, work)).contains("kind:task")
    expect("the second repository's labels", names_in(alice, work)).lacks("topic:tea")

    with setting_up("LABELS-013"):
        alice.http.patch(label_path(work, "kind:task"), json={"new_name": "kind:job"}).expect_ok()
    with setting_up("LABELS-015"):
        alice.http.delete(label_path(work, "kind:skill")).expect_ok()

    expect("the first repository's labels", names_in(alice, home)).contains(*kept.labels)
    expect_labelled(alice, kept, *kept.labels)


@pytest.mark.requirement("LABELS-017")
def test_simultaneous_creations_make_one_label(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    topics = [f"topic:{n}" for n in range(world.effort(smoke=2, standard=4, deep=20))]

    for name in topics:
        create = partial(alice.http.post, f"{repo.path}/labels", json=_LESSON | {"name": name})
        for reply in world.at_once([create] * 6):
            _expect_created_or_present(reply)

    stored = [name for name in names_in(alice, repo) if name.startswith("topic:")]
    expect("the topics", stored).holds_exactly(topics)


@pytest.mark.requirement("LABELS-021")
def test_statuses_are_githubs(alice: Agent) -> None:
    repo = alice.create_repo()
    path = label_path(repo, "kind:lesson")
    alice.http.get(path).expect(404)

    alice.http.post(f"{repo.path}/labels", json=_LESSON).expect(201)
    alice.http.get(path).expect(200)
    alice.http.delete(path).expect(204)

    alice.http.get(path).expect(404)
    alice.http.delete(path).expect(404)


@pytest.mark.requirement("LABELS-022")
@pytest.mark.parametrize("fault", [{"name": ""}, {"color": "bluish"}], ids=["name", "colour"])
def test_an_invalid_label_is_refused(alice: Agent, fault: dict[str, str]) -> None:
    repo = alice.create_repo()
    before = names_in(alice, repo)

    alice.http.post(f"{repo.path}/labels", json=_LESSON | fault).expect(422)

    expect("the labels", names_in(alice, repo)).holds_exactly(before)


@pytest.mark.requirement("LABELS-023")
def test_a_rename_cannot_take_anothers_name(alice: Agent) -> None:
    repo = alice.create_repo()
    first, second = (alice.remember(repo, "A note", labels=[n]) for n in ("topic:db", "topic:sql"))

    alice.http.patch(label_path(repo, "topic:db"), json={"new_name": "topic:sql"}).expect_refusal()

    expect_labelled(alice, first, "topic:db")
    expect_labelled(alice, second, "topic:sql")


def _expect_created_or_present(reply: Reply) -> None:
    if not (reply.ok or reply.status == 422):
        raise reply.violation("422 or a 2xx status")


def _expect_looks(agent: Agent, repo: Repo, name: str, colour: str, description: str) -> None:
    looks = [
        (label.text("color").removeprefix("#").lower(), label["description"])
        for label in labels_of(agent, repo)
        if label["name"] == name
    ]
    expect(f"the colour and description of {name}", looks).equals([(colour, description)])
