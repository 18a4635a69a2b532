"""New writes work, under numbers that nothing has had, and replace nothing."""

from conformance.client.expect import expect
from conformance.laws.findings import violation_for
from conformance.laws.looking import look
from conformance.laws.scene import Scene
from conformance.laws.writes import identified, send
from conformance.model.command import Command
from conformance.model.commands.comments import CreateComment
from conformance.model.commands.git import PushCommit
from conformance.model.commands.issues import CreateIssue
from conformance.model.commands.wiki import WritePage
from conformance.model.derived import level_of
from conformance.model.differences import between
from conformance.model.history import branch
from conformance.model.levels import Level
from conformance.model.state import OWNER, Key, State
from conformance.model.sweep.furnishing import MAIN
from conformance.upgrade.file import NUMBERED
from conformance.upgrade.site import OURS, Site, as_planted, expect_unchanged


def new_writes_work(site: Site) -> None:
    for planted in site.planted.scenes:
        scene = site.scene(planted)
        before, name = scene.state, f"{OURS}-{site.world.name()}"
        for command in _new_things(before, name):
            _expect_stored(scene, command)
        expect_unchanged(scene, as_planted(before), set(planted.kinds) - scene.lacking.keys())
        for kind, sharing in (("issue", ("issue", "pull")), ("comment", ("comment",))):
            field = NUMBERED[kind]
            taken = {it[field] for it in before.of(*sharing).values()}
            taken.update(number for each in sharing for number in planted.spent.get(each, ()))
            if Key(kind, name) in scene.state:
                new = scene.state[Key(kind, name)][field]
                expect(f"the {field}s that a new {kind} may not get", taken).lacks(new)


def _new_things(state: State, name: str) -> list[Command]:
    writer = "bob" if level_of(state, "bob") >= Level.WRITE else OWNER
    things = {
        "issue": CreateIssue(Key("issue", name), title=name).by(writer),
        "comment": CreateComment(Key("comment", name), issue=name, body=name),
        "page": WritePage(Key("page", name), body="Still writable\n", message="Verify"),
        "ref": PushCommit(branch(name), start=MAIN, changes={"new.md": name}, message="Verify"),
    }
    return [command for kind, command in things.items() if state.of(kind)]


def _expect_stored(scene: Scene, given: Command) -> None:
    command = given.bound(scene.state)
    answer = send(scene, command)
    if not answer.accepted:
        raise answer.violation(f"{command.operation or 'a push'} to succeed")
    expected = identified(command.effect(scene.state), command, answer)
    scene.become(look(scene, expected, {command.subject.kind}))
    for it in between(State(), expected, scene.state):
        if it.key == command.subject:
            raise violation_for(it, expected.settled(), scene.read_at.get(it.key))
