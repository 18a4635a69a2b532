"""Whatever happens to a wiki, over REST or Git, its pages, history and backlinks agree."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from conformance.checks.lifecycle.exploring import Story, explore, pick, picks
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.git import Git, Store, blob_sha
from conformance.client.wiki import Wiki
from conformance.model.pages import Pages, link
from conformance.world.world import World

_REVISIONS_READ = 2


class Editing(Story):
    def __init__(self, world: World, agent: Agent, *, pushes: bool) -> None:
        super().__init__(world)
        self.wiki = Wiki.of(world, agent)
        self.http = agent.http
        self.git = Git(world, agent) if pushes else None
        self.model = Pages()
        self.slugs = ["home", "notes/api", "notes/release"]

    @initialize()
    def begin(self) -> None:
        self.write(0, 0, guarded=False)

    @rule(which=picks, linked=picks, guarded=st.booleans())
    def write(self, which: int, linked: int, guarded: bool) -> None:
        slug, body = self._draft("Write", which, linked)
        current = self.model.bodies.get(slug)
        guard = {"sha": blob_sha(current)} if guarded and current else {}
        self.http.put(self.wiki.url(slug), json={"body": body, **guard}).expect_ok()
        self.model.write(slug, body)

    @precondition(lambda self: any(len(texts) > 1 for texts in self.model.texts.values()))
    @rule(which=picks)
    def write_from_a_stale_copy(self, which: int) -> None:
        slug = pick([slug for slug, texts in self.model.texts.items() if texts[1:]], which)
        self.tell(f"Try to write {slug} from its previous text")
        request = {"body": "Lost update", "sha": blob_sha(self.model.texts[slug][-2])}
        self.http.put(self.wiki.url(slug), json=request).expect(409, 412)

    @precondition(lambda self: self.model.texts)
    @rule(which=picks)
    def move(self, which: int) -> None:
        # Always to a new slug: servers differ on whether a deleted page still holds its own.
        slug, to = pick(list(self.model.texts), which), f"moved/step-{len(self.told)}"
        self.tell(f"Move {slug} to {to}")
        request = {"new_slug": to, "if_match": blob_sha(self.model.bodies[slug])}
        self.http.post(self.wiki.url(slug, "/move"), json=request).expect_ok()
        self.model.move(slug, to)
        self.slugs.append(to)

    @precondition(lambda self: self.model.texts)
    @rule(which=picks)
    def delete(self, which: int) -> None:
        slug = pick(list(self.model.texts), which)
        self.tell(f"Delete {slug}")
        self.http.delete(self.wiki.url(slug)).expect_ok()
        self.model.delete(slug)

    @precondition(lambda self: self.git)
    @rule(which=picks, linked=picks, deleting=st.booleans())
    def push(self, which: int, linked: int, deleting: bool) -> None:
        if self.git is None:
            return
        self.tell("Clone the wiki")
        clone = self.git.try_clone(self.wiki.repo, Store.WIKI).expect_ok()
        files = {path: text for path, text in clone.texts().items() if path.endswith(".md")}
        expect("the clone", files).equals({f"{s}.md": b for s, b in self.model.bodies.items()})
        if deleting and self.model.texts:
            slug = pick(list(self.model.texts), which)
            self.tell(f"Push the deletion of {slug}")
            clone.commit({f"{slug}.md": None})
            self.model.delete(slug)
        else:
            slug, body = self._draft("Push", which, linked)
            clone.commit({f"{slug}.md": body})
            self.model.write(slug, body)
        clone.try_push().expect_ok()

    @invariant()
    def pages_agree(self) -> None:
        listed = pluck(self.http.get_all(f"{self.wiki.base}/pages"), "slug")
        expect("the pages", listed).holds_exactly(self.model.texts)
        for slug in self.slugs:
            reply = self.http.get(self.wiki.url(slug))
            if slug not in self.model.texts:
                reply.expect(404)
                continue
            expect(f"the text of {slug}", reply.doc()["body"]).equals(self.model.bodies[slug])
            sources = pluck(self.http.get(self.wiki.url(slug, "/backlinks")).docs(), "slug")
            expect(f"the backlinks of {slug}", sources).holds_exactly(self.model.linking_to(slug))

    @invariant()
    def history_agrees(self) -> None:
        for slug, texts in self.model.texts.items():
            newest = texts[::-1][:_REVISIONS_READ]
            revisions = self.http.get_all(self.wiki.url(slug, "/history"))[: len(newest)]
            found = [
                self.http.get(self.wiki.url(slug), params={"ref": revision.text("sha")}).doc()[
                    "body"
                ]
                for revision in revisions
            ]
            expect(f"the newest revisions of {slug}", found).equals(newest)

    def _draft(self, verb: str, which: int, linked: int) -> tuple[str, str]:
        slug = pick(self.slugs, which)
        # Servers differ on a page's links to itself.
        target = pick([other for other in self.slugs if other != slug], linked)
        self.tell(f"{verb} {slug}, linking to {target}")
        return slug, f"Step {len(self.told)}: see {link(target)}.\n"


@pytest.mark.requirement("LIFECYCLE-005")
def test_pages_history_and_backlinks_agree_after_every_edit(world: World, alice: Agent) -> None:
    explore(world, lambda: Editing(world, alice, pushes=False), stories=4, steps=10)


@pytest.mark.requirement("LIFECYCLE-006")
def test_they_agree_with_pushes_among_the_edits(world: World, alice: Agent) -> None:
    explore(world, lambda: Editing(world, alice, pushes=True), stories=4, steps=8)
