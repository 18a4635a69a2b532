"""The checks that find a planted scene again. Each judges one requirement of the catalogue."""

from collections.abc import Callable, Collection
from functools import partial

from conformance.client.expect import expect
from conformance.client.git import Git, Store
from conformance.errors import Unsupported
from conformance.laws.scene import Scene
from conformance.model.levels import Level
from conformance.model.queries import graphql, issues
from conformance.model.query import Query
from conformance.model.state import OWNER
from conformance.upgrade.file import PlantedScene
from conformance.upgrade.lockouts import editing, fetching, levels_hold, reading
from conformance.upgrade.scenes import doors, findings_at
from conformance.upgrade.site import REPOSITORY_STAYS, TOKENS_WORK, Site, expect_unchanged
from conformance.upgrade.writing import new_writes_work

Check = Callable[[Site], None]

_MEMORIES = ("label", "milestone", "issue", "comment", "log", "mark")
_CODE = ("ref", "pull", "review")
_SHARING = ("repo", "org", "member", "team", "seat", "org-invitation", "grant", "invitation")


def _tokens_work(site: Site) -> None:
    for account in filter(None, (*site.planted.accounts, site.planted.issued)):
        reply = site.world.acting(account.login, account).http.get("/user")
        expect("the login", reply.doc().text("login")).equals(account.login)


def _revoked_token_fails(site: Site) -> None:
    if site.planted.revoked is None:
        raise Unsupported("no token could be issued and revoked")
    site.world.acting("revoked", site.planted.revoked).http.get("/user").expect_refusal()


def _stays(kinds: Collection[str], site: Site) -> None:
    """As the plainest door shows it, and then as every other does."""
    scenes = [scene for scene in site.planted.scenes if scene.state.of(*kinds)]
    for planted_scene in (scene for scene in scenes if set(kinds) & set(scene.kinds)):
        scene = site.scene(planted_scene)
        expect_unchanged(scene, planted_scene.state, kinds)
        if "page" in kinds:
            _expect_commits(scene, planted_scene, Store.WIKI)
        _expect_doors(scene, planted_scene, lambda door: _kinds_behind(door) == kinds)
    if not scenes:
        raise Unsupported("the backend did not offer it when the scene was planted")


def _kinds_behind(door: Query) -> Collection[str]:
    if _is_search(door):
        return ()
    by_area = {"wiki": ("page",), "git": _CODE, "pulls": _CODE}
    by_kind = (kinds for kinds in (_SHARING, _CODE) if door.shape.kind in kinds)
    return by_area.get(door.area, next(by_kind, _SHARING if door.area == "orgs" else _MEMORIES))


def _is_search(door: Query) -> bool:
    """An index that was not rebuilt is one fault, whatever it is an index of."""
    return "search" in door.operation.lower()


def _search_finds(site: Site) -> None:
    searches = {name for name, door in doors().items() if _is_search(door)}
    if searches.isdisjoint(name for scene in site.planted.scenes for name in scene.doors):
        raise Unsupported("no search found the scene when it was planted")
    for scene in site.planted.scenes:
        _expect_doors(site.scene(scene), scene, _is_search)


def _expect_doors(scene: Scene, planted: PlantedScene, wanted: Callable[[Query], bool]) -> None:
    for door in (door for name, door in doors().items() if name in planted.doors and wanted(door)):
        findings = findings_at(scene, door)
        for breach in findings.breaches.values():
            raise breach.recalled(scene.world)
        for _, breach in findings.blocked.values():  # It answered when the scene was planted.
            raise breach.recalled(scene.world)


def _history_stays(site: Site) -> None:
    scenes = [scene for scene in site.planted.scenes if scene.commits.get(Store.HISTORY.name)]
    for scene in scenes:
        _expect_commits(site.scene(scene), scene, Store.HISTORY)
    if not scenes:
        raise Unsupported("the optional capability memory-history was absent")


def _expect_commits(scene: Scene, planted: PlantedScene, store: Store) -> None:
    if commits := planted.commits.get(store.name):
        clone = Git(scene.world, scene.doors.agents[OWNER]).try_clone(scene.repo(), store)
        log = [commit.sha for commit in clone.expect_ok().log()]
        expect(f"the commits of {store.suffix}", log).contains(*commits)


READS: dict[str, Check] = {
    TOKENS_WORK: _tokens_work,
    "IDENTITY-014": _revoked_token_fails,
    REPOSITORY_STAYS: partial(_stays, _SHARING),
    "ISSUES-905": partial(_stays, _MEMORIES),
    "WIKI-905": partial(_stays, ("page",)),
    "GIT-905": partial(_stays, _CODE),
    "SEARCH-903": _search_finds,
    "GIT-063": _history_stays,
    "LIFECYCLE-002": partial(
        levels_hold, {Level.READ: partial(reading, issues.GET_ISSUE), Level.WRITE: editing}
    ),
    "LIFECYCLE-003": partial(levels_hold, {Level.READ: partial(reading, graphql.ISSUE)}),
    "LIFECYCLE-004": partial(levels_hold, {Level.READ: fetching}),
}
WRITES: dict[str, Check] = {"ISSUES-011": new_writes_work}
