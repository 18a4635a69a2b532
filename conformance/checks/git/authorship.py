"""Who made a commit, and when."""

from datetime import datetime

import pytest

from conformance.checks.git.files import file_body
from conformance.checks.git.notes import (
    seeded_notes,  # noqa: F401
)
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, expect_offered
from conformance.client.things import Repo

ZOE = {"name": "Zoe", "email": "zoe@example.invalid", "date": "2021-03-04T05:06:07Z"}
YAN = {"name": "Yan", "email": "yan@example.invalid", "date": "2023-03-04T05:06:07Z"}


@pytest.mark.requirement("GIT-054", "GIT-901")
def test_a_write_is_signed_as_asked(alice: Agent) -> None:
    repo = alice.create_repo(auto_init=True)

    for people, author in (({"committer": YAN}, YAN), ({"committer": YAN, "author": ZOE}, ZOE)):
        commit = _write(alice, repo, **people).doc("commit")
        for part, person in (("author", author), ("committer", YAN)):
            signed = commit.doc(part)
            expect_fields(f"the {part}", signed, {"email": person["email"]})
            expect_offered("GIT-901", signed, {"name": person["name"]})
            expect("the date", signed.time("date")).equals(datetime.fromisoformat(person["date"]))
    expect_fields("an unsigned write", _write(alice, repo), {"author.login": alice.login})


@pytest.mark.requirement("GIT-055")
def test_commits_are_filtered_by_person_and_time(alice: Agent) -> None:
    repo = alice.create_repo()
    early = _write(alice, repo, committer=ZOE).text("sha")
    late = _write(alice, repo, committer=YAN, author=ZOE | {"date": YAN["date"]}).text("sha")
    own = _write(alice, repo).text("sha")

    for params, wanted in (
        ({"author": ZOE["email"]}, [late, early]),
        ({"author": alice.login}, [own]),
        ({"committer": YAN["email"]}, [late]),
        ({"since": "2022-01-01T00:00:00Z"}, [own, late]),
        ({"until": "2022-01-01T00:00:00Z"}, [early]),
    ):
        commits = alice.http.get(f"{repo.path}/commits", params=params).docs()
        expect("the commits", pluck(commits, "sha")).equals(wanted)


def _write(agent: Agent, repo: Repo, **people: dict[str, str]) -> Doc:
    """Write a new file, and read its commit back."""
    path = f"{repo.path}/contents/{agent.fresh_name()}.md"
    sha = agent.http.put(path, json={**file_body("A note"), **people}).doc().text("commit.sha")
    return agent.http.get(f"{repo.path}/commits/{sha}").doc()
