"""Why a memory was not recalled."""

import re

import pytest

from tests.server.agents import Agent
from tests.server.test_meaning import model, opened  # noqa: F401
from tests.server.web.browsing import visit

MEMORY = ["type:memory"]
CAUSES = {
    "closed": "It is closed",
    "label": "lacks the label type:memory",
    "excluded": "has the excluded label draft",
    "author": "fails the filter: author is nobody",
    "date": "fails the filter: created_at <",
    "elsewhere": "Another repository",
    "words": "No shared word",
    "exact": "The search is exact",
    "cut": "Ranked below the cut",
    "earlier": "on an earlier page",
    "hidden": "Not visible to the caller",
}


def diagnosis(agent, memory, q, **query):
    text = visit(agent).text("/-/search", q=q, memory=memory, **query)
    return re.search(r" Explain ((?:Not recalled|Recalled|Name the).*?) \d+ hits? In the", text)[1]


@pytest.fixture(scope="module")
def ann(client):
    ann = Agent(client)
    ann.remember("Deploys freeze on Fridays", labels=MEMORY)
    ann.remember("Deploys are slow", labels=[*MEMORY, "draft"])
    ann.remember("Deploys freeze in winter")
    ann.patch(ann.remember("Deploys froze once", labels=MEMORY)["url"], state="closed")
    ann.patch(ann.remember("Green tea")["url"], state="closed")
    ann.other = ann.remember("Deploys freeze", path=ann.create_repo(), labels=MEMORY)
    ann.hidden = Agent(client).remember("Deploys freeze", labels=MEMORY)
    return ann


@pytest.mark.parametrize(
    ("memory", "text", "query", "causes"),
    [
        ("1", "deploys freeze", {}, set()),
        ("#2", "deploys freeze", {}, set()),
        ("2", "", {}, set()),
        ("4", "deploys freeze", {}, {"closed"}),
        ("3", "deploys freeze", {}, {"label"}),
        ("2", "deploys -label:draft", {}, {"excluded"}),
        ("2", "deploys author:nobody created:<2001-01-01", {}, {"author", "date"}),
        ("other", "deploys freeze", {}, {"elsewhere"}),
        ("1", "coffee", {}, {"words"}),
        ("1", '"freeze deploys"', {}, {"exact"}),
        ("2", "deploys freeze", {"per_page": 1}, {"cut"}),
        ("1", "deploys freeze", {"per_page": 1, "sort": "created"}, {"cut"}),
        ("1", "deploys freeze", {"per_page": 1, "page": 2}, {"earlier"}),
        ("5", "deploys freeze", {}, {"closed", "label", "words"}),
        ("hidden", "deploys freeze", {}, {"hidden"}),
        ("99", "deploys freeze", {}, {"hidden"}),
    ],
)
def test_just_the_causes_are_named_and_none_if_the_api_gives_it(ann, memory, text, query, causes):
    q = f"{text} repo:{ann.repo} label:type:memory state:open"
    url = f"{ann.repo}/issues/{memory.lstrip('#')}"
    if memory.isalpha():
        memory = url = getattr(ann, memory)["html_url"]

    said = diagnosis(ann, memory, q, **query)

    assert {name for name, words in CAUSES.items() if words in said} == causes
    hits = ann.get("/search/issues", q=q, **query)["items"]
    is_given = any(it["html_url"].endswith(url) for it in hits)
    assert said.startswith("Recalled") == is_given == (not causes)


@pytest.mark.parametrize("memory", ["12", "the first", "a/b"])
def test_a_memory_that_cannot_be_told_is_asked_for_again(ann, memory):
    assert diagnosis(ann, memory, "deploys").startswith("Name the memory")


def test_a_search_by_meaning_is_explained_as_one(tmp_path, model):  # noqa: F811
    with opened(tmp_path, model) as client:
        ann = Agent(client)
        for title in ("Her automobile broke down", "Green tea", "The puppy is called Rex"):
            ann.remember(title)
        client.index()
        q = f"car repo:{ann.repo}"

        assert "search path semantic_only" in visit(ann).text("/-/search", q=q)
        assert diagnosis(ann, "1", q).startswith("Recalled, as hit 1")
        assert diagnosis(ann, "2", q).endswith("and it is not near enough in meaning.")
        assert "in meaning" not in diagnosis(ann, "1", q, sort="created")
