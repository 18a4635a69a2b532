"""Labels on pages."""

import pytest

from conformance.checks.wiki.fixtures import unused_wiki  # noqa: F401
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.wiki import Wiki


def _expect_labels(wiki: Wiki, slug: str, *names: str) -> None:
    listed = pluck(wiki.http.get(wiki.url(slug, "/labels")).docs(), "name")
    expect(f"the labels listed for {slug}", listed).holds_exactly(names)
    expect(f"the labels on {slug}", wiki.read(slug).labels).holds_exactly(names)


@pytest.mark.requirement("WIKI-057")
def test_pages_use_the_labels_of_the_repository(wiki: Wiki) -> None:
    wiki.write("deploy", "Not on Fridays")
    wiki.label("deploy", "draft", "urgent")

    wiki.http.patch(f"{wiki.repo.path}/labels/draft", json={"new_name": "final"}).expect_ok()
    wiki.http.delete(f"{wiki.repo.path}/labels/urgent").expect_ok()

    _expect_labels(wiki, "deploy", "final")
