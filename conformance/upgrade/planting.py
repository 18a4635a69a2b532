"""Stores the model's furnished scenes, gives them a past, and records how they then stand."""

from contextlib import suppress
from dataclasses import replace

from conformance.client.git import Git, Store
from conformance.errors import SetupFailed, Unsupported, Violation
from conformance.laws.chapters import furnished
from conformance.laws.findings import Findings
from conformance.laws.looking import KINDS, look
from conformance.laws.scene import Scene
from conformance.model.chapter import Chapter
from conformance.model.commands.comments import CreateComment, DeleteComment, EditComment, MarkRead
from conformance.model.commands.issues import CreateIssue, EditIssue, EraseIssue
from conformance.model.commands.repos import Share, Unshare
from conformance.model.commands.wiki import DeletePage, WritePage
from conformance.model.levels import Level
from conformance.model.queries.search import WORD
from conformance.model.state import OWNER, REPO, Key
from conformance.model.sweep.furnishing import BOBS, LAST, OPEN, WHOLE
from conformance.model.sweep.sharing import SHARED
from conformance.model.texts import MILD
from conformance.upgrade.file import NUMBERED, PlantedScene, things_of
from conformance.upgrade.scenes import doors, findings_at, revisited
from conformance.upgrade.site import Site
from conformance.world.organizations import created_orgs
from conformance.world.run import Account
from conformance.world.world import World

_GONE = ("gone", "gone too")
_WITH_A_PAST = Chapter(
    "with a past",
    KINDS,
    [
        *WHOLE,
        EditIssue(OPEN, body=f"Since the second {WORD} outage"),
        EditIssue(OPEN, body=f"Since the {WORD} outage\r\n\n  {MILD}\n"),
        EditComment(LAST, body=f"Hotfixes are exempt\n\n{MILD}"),
        MarkRead(BOBS),
        Unshare(Key("grant", "dave")),
        Share(Key("invitation", "carol"), level=int(Level.WRITE)),
        WritePage(Key("page", "gone"), body="Outdated\n", message="Add a page"),
        DeletePage(Key("page", "gone")),
        # The highest numbers go to what is deleted, so that no row shows them to be taken.
        *(
            command
            for name in _GONE
            for command in (
                CreateComment(Key("comment", name), issue=OPEN.name, body="Retracted"),
                DeleteComment(Key("comment", name)),
                CreateIssue(Key("issue", name), title="A pasted secret"),
                EraseIssue(Key("issue", name)),
            )
        ),
    ],
    guests=("bob", "carol", "dave", "stranger"),
)


def plant(site: Site) -> None:
    """What a backend does not offer is left out, but for a repository with a memory."""
    world, planted = site.world, site.planted
    planted.scenes.append(_recorded(furnished(world, _WITH_A_PAST, Findings())))
    with suppress(SetupFailed, Unsupported):
        chapter = replace(SHARED, kinds=KINDS, guests=(*SHARED.guests, "stranger"))
        planted.scenes.append(_recorded(furnished(world, chapter, Findings())))
    planted.orgs = world.run.orgs | {org.key: org.login for org in created_orgs(world.ledger)}
    with suppress(Violation):
        planted.issued = _with_a_new_token(world)
        planted.revoked = _with_a_new_token(world, revoked=True)


def _recorded(scene: Scene) -> PlantedScene:
    for key in (REPO, OPEN):
        if key not in scene.state or key.kind in scene.lacking:
            blocker, breach = scene.lacking.get(key) or scene.lacking[key.kind]
            raise SetupFailed(blocker, breach.recalled(scene.world))
    scene.become(look(scene, scene.state, KINDS))
    kinds = [kind for kind in KINDS if kind not in scene.lacking]
    planted = PlantedScene(list(scene.doors.agents), kinds, things_of(scene.state))
    # A door counts if it is right here, where it is asked just as `verify` will.
    again = revisited(scene.world, planted)
    planted.things = things_of(again.state)
    for name, door in doors().items():
        findings = findings_at(again, door)
        planted.doors += [name] if findings.proven and not findings.breaches else []
    planted.spent = {kind: _spent(scene, kind) for kind in NUMBERED}
    git = Git(scene.world, scene.doors.agents[OWNER])
    for store in (Store.WIKI, Store.HISTORY):
        with suppress(SetupFailed, Violation):
            planted.commits[store.name] = [it.sha for it in git.clone(scene.repo(), store).log()]
    return planted


def _spent(scene: Scene, kind: str) -> list[int]:
    """A backend that at once gave a deleted thing's number to the next is not asked to stop."""
    given = [scene.past.value(Key(kind, name), NUMBERED[kind]) for name in _GONE]
    things = (scene.state if given[0] == given[1] else scene.past).of(kind).values()
    return sorted({thing[NUMBERED[kind]] for thing in things if NUMBERED[kind] in thing})


def _with_a_new_token(world: World, *, revoked: bool = False) -> Account:
    alice = world.agent(OWNER)
    token = alice.http.extension("POST", "/user/tokens", json={"name": world.name()}).doc()
    if revoked:
        alice.http.extension("DELETE", "/user/tokens", json={"id": token["id"]}).expect_ok()
    return Account(alice.login, token.text("token"))
