"""The matrix for the wiki through REST."""

from dataclasses import replace

import pytest

from conformance.checks.access.git_subjects import (
    once_per_stage,
)
from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
    PUBLIC,
    REVOKED,
    Change,
    Family,
    Look,
    Scene,
    Stage,
    across,
    call,
    expect_allowed,
    expect_refused,
    view,
)
from conformance.checks.access.matrix.operations import Attempt
from conformance.client.expect import expect
from conformance.client.wiki import Page, Wiki
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

PAGES = Family(works="ACCESS-103")
# A batch is a POST, and so needs a token even in a public repository.
BATCHES = Family(works="ACCESS-103")

HOME, LABEL = "home", "kind:skill"


@once_per_stage
def _wiki(stage: Stage) -> Wiki:
    """With a page HOME that holds the secret."""
    wiki = Wiki.of(stage.world, stage.owner, stage.repo)
    wiki.write(HOME, stage.text, message=stage.text)
    return wiki


def _new_page(stage: Stage, folder: str = "") -> Page:
    return _wiki(stage).write(folder + stage.fresh_name(), stage.text)


def _read(stage: Stage, below: str, shows: str, **params: str) -> Look:
    return Look(call("GET", _wiki(stage).base + below, **params), shows)


def _change(stage: Stage, slug: str, attempt: Attempt) -> Change:
    return Change(attempt, view(_wiki(stage).url(slug), "body", "labels"))


def _relabel(stage: Stage, method: str, below: str = "", body: object = None) -> Change:
    wiki, page = _wiki(stage), _new_page(stage)
    wiki.label(page.slug, "old")
    stage.owner.create_labels(stage.repo, LABEL)
    return _change(stage, page.slug, call(method, wiki.url(page.slug, f"/labels{below}"), body))


@PAGES.operation(Level.READ)
def read_a_page(stage: Stage) -> Look:
    return _read(stage, f"/pages/{HOME}", stage.secret)


@PAGES.operation(Level.READ)
def list_pages(stage: Stage) -> Look:
    return _read(stage, "/pages", HOME, per_page="100")


@PAGES.operation(Level.READ)
def read_the_history_of_a_page(stage: Stage) -> Look:
    return _read(stage, f"/pages/{HOME}/history", stage.secret)


@PAGES.operation(Level.READ)
def read_an_old_revision(stage: Stage) -> Look:
    with setting_up("WIKI-005"):
        revisions = _wiki(stage).revisions(HOME)
        expect("the revisions", revisions).differs_from([])
    return _read(stage, f"/pages/{HOME}", stage.secret, ref=revisions[0])


@PAGES.operation(Level.READ)
def list_backlinks(stage: Stage) -> Look:
    linking = _wiki(stage).write(stage.fresh_name(), f"{stage.secret} [[{HOME}]]")
    return _read(stage, f"/pages/{HOME}/backlinks", linking.slug)


@PAGES.operation(Level.READ)
def list_the_labels_of_a_page(stage: Stage) -> Look:
    _wiki(stage).label(HOME, stage.secret)
    return _read(stage, f"/pages/{HOME}/labels", stage.secret)


@PAGES.operation(Level.READ)
def search_pages(stage: Stage) -> Look:
    return replace(_read(stage, "/search", f'"{HOME}"', q=stage.cue, limit="50"), lags=True)


@PAGES.operation(Level.READ, optional=True)
def read_the_tree(stage: Stage) -> Look:
    return _read(stage, "/tree", HOME)


@PAGES.operation(Level.READ, optional=True)
def read_the_catalog(stage: Stage) -> Look:
    return _read(stage, "/catalog", HOME)


@BATCHES.operation(Level.READ, optional=True)
def read_a_batch(stage: Stage) -> Look:
    return Look(call("POST", f"{_wiki(stage).base}/pages/batch", {"slugs": [HOME]}), stage.secret)


@PAGES.operation(Level.WRITE)
def create_a_page(stage: Stage) -> Change:
    slug = stage.fresh_name()
    return _change(stage, slug, call("PUT", _wiki(stage).url(slug), {"body": "New"}))


@PAGES.operation(Level.WRITE)
def rewrite_a_page(stage: Stage) -> Change:
    page = _new_page(stage)
    request = {"body": "Rewritten", "sha": page.sha}
    return _change(stage, page.slug, call("PUT", _wiki(stage).url(page.slug), request))


@PAGES.operation(Level.WRITE)
def delete_a_page(stage: Stage) -> Change:
    slug = _new_page(stage).slug
    return _change(stage, slug, call("DELETE", _wiki(stage).url(slug)))


@PAGES.operation(Level.WRITE)
def move_a_page(stage: Stage) -> Change:
    page = _new_page(stage)
    request = {"new_slug": stage.fresh_name(), "if_match": page.sha}
    return _change(stage, page.slug, call("POST", _wiki(stage).url(page.slug, "/move"), request))


@PAGES.operation(Level.WRITE)
def move_a_prefix(stage: Stage) -> Change:
    folder = stage.fresh_name()
    page = _new_page(stage, f"{folder}/")
    request = {"from": folder, "to": stage.fresh_name(), "if_match": {page.slug: page.sha}}
    return _change(stage, page.slug, call("POST", f"{_wiki(stage).base}/move", request))


@PAGES.operation(Level.WRITE)
def label_a_page(stage: Stage) -> Change:
    return _relabel(stage, "POST", body={"labels": [LABEL]})


@PAGES.operation(Level.WRITE)
def replace_the_labels_of_a_page(stage: Stage) -> Change:
    return _relabel(stage, "PUT", body={"labels": [LABEL]})


@PAGES.operation(Level.WRITE)
def unlabel_a_page(stage: Stage) -> Change:
    return _relabel(stage, "DELETE", "/old")


@PAGES.operation(Level.WRITE)
def clear_the_labels_of_a_page(stage: Stage) -> Change:
    return _relabel(stage, "DELETE")


@pytest.mark.requirement("ACCESS-109")
@across(PUBLIC)
def test_anyone_reads_a_public_wiki(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, PAGES)


@pytest.mark.requirement("ACCESS-101")
@across(OUTSIDERS)
def test_outsiders_cannot_use_the_wiki(world: World, scene: Scene) -> None:
    expect_refused(world, scene, PAGES, BATCHES)


@pytest.mark.requirement("ACCESS-102")
@across((*GRANTED, *PUBLIC))
def test_readers_cannot_change_the_wiki(world: World, scene: Scene) -> None:
    expect_refused(world, scene, PAGES)


@pytest.mark.requirement("ACCESS-103")
@across(GRANTED)
def test_a_grant_opens_the_wiki(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, PAGES, BATCHES)


@pytest.mark.requirement("ACCESS-104")
@across(REVOKED)
def test_revocation_closes_the_wiki(world: World, scene: Scene) -> None:
    expect_refused(world, scene, PAGES, BATCHES)
