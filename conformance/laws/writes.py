"""Laws 1 and 2: an accepted write has exactly its effect, and a refused one changes nothing."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from conformance.errors import SetupFailed, Violation
from conformance.laws.answers import Answer
from conformance.laws.findings import Breach, violation_for
from conformance.laws.looking import look
from conformance.laws.reads import judge_reply
from conformance.laws.scene import Scene
from conformance.model import events
from conformance.model.command import EFFECT, Command, Pause, law
from conformance.model.commands.repos import Accept
from conformance.model.derived import level_of
from conformance.model.differences import Difference, between, matches
from conformance.model.requests import Call, address
from conformance.model.state import ANYTHING, OWNER, REPO, SCENE, Key, Missing, Open, State
from conformance.spec.catalogue import catalogue

T = TypeVar("T")
EVENTS_ARE_TRUE = "ISSUES-070"
_ASSIGNED = ("id", "number", "slug")
_SELF_CONTAINED = {"ref", "issue", "pull", "page"}  # Unlike an invitation, which may be a grant.
_NOT_YET = (405, 409)  # How a server refuses a merge that it has not tried itself.


def furnish(scene: Scene, commands: Iterable[Command], kinds: Collection[str]) -> None:
    """Carry commands out with as few looks as can be, and judge none of them."""
    made: dict[Key, tuple[Command, Answer]] = {}
    for command in commands:
        if isinstance(command, Pause):
            time.sleep(command.seconds)
            continue
        # What a command lacks is most often a ref's commit, or a fact about its own subject.
        likely = {"ref", command.subject.kind} & {*kinds} & _SELF_CONTAINED
        for to_look_at in (likely, kinds, ()):
            try:
                made.setdefault(command.subject, _carry_out(scene, command))
                break
            except Missing as missing:
                if cause := scene.why_lacking(missing):
                    scene.lacking.setdefault(command.subject, cause)
                    break
                if to_look_at:
                    _settle(scene, made, to_look_at)
    _settle(scene, made, kinds)


def _carry_out(scene: Scene, given: Command) -> tuple[Command, Answer]:
    is_cast = given.caller in scene.doors.agents
    command = (given if is_cast else given.by(OWNER)).bound(scene.state)
    outcome = command.effect(scene.state)
    answer = send(scene, command)
    if not answer.accepted and command.caller != OWNER and command.needs:
        return _carry_out(scene, given.by(OWNER))
    if answer.accepted:
        scene.become(identified(outcome.settled(), command, answer, "sha"))
    elif command.subject not in scene.state:
        violation = answer.violation(f"{command.name} to succeed")
        scene.lacking[command.subject] = command.for_absence, Breach.of(scene.world, violation)
    return command, answer


def _settle(scene: Scene, made: dict[Key, tuple[Command, Answer]], kinds: Collection[str]) -> None:
    expected = scene.state
    is_pending = "grant" in kinds and expected.of("invitation")
    observed = look(scene, expected, {*kinds, "invitation"} if is_pending else kinds, trusting=True)
    for key in expected.of("invitation"):
        if key not in observed and Key("grant", key.name) in observed:  # Some grant at once.
            expected = Accept(key).effect(expected)
    for difference in between(State(), expected, observed):
        scene.disputed.add((difference.key, difference.field))
        if not difference.field and difference.key in made:
            command, answer = made[difference.key]
            violation = violation_for(difference, expected, scene.read_at.get(difference.key))
            scene.lacking[difference.key] = (
                command.for_effect(),
                Breach.of(scene.world, violation, answer.exchange),
            )
    scene.become(observed)


def send(scene: Scene, command: Command, state: State | None = None) -> Answer:
    state, agent = state or scene.state, scene.doors.agents[command.caller]
    request = command.request(state)

    def may_be_early(answer: Answer) -> bool:
        is_due = command.lags and command.refusal is None and _refused(command) not in scene.muted
        return is_due and answer.refused and (command.over_graphql or answer.status in _NOT_YET)

    answer = until(scene, lambda: scene.write(request, agent), lambda it: not may_be_early(it))
    # GitHub's words for levels are only a SHOULD, so a backend may know ClawMem's alone.
    reworded = command.request(state.put(SCENE, speaks_github=False))
    if not answer.accepted and command.refusal is None and reworded != request:
        answer = scene.write(reworded, agent)
    (scene.served if answer.accepted else scene.refused).add(command.name)
    if answer.accepted and command.subject.kind == "ref" and not state.of("ref"):
        # A server may notice the first push a little late, and call the repository empty.
        listing = Call("repos/list-commits", address(state, REPO), {"per_page": 1})
        until(scene, lambda: scene.write(listing, agent), lambda it: it.status != 409)
    return answer


def until(scene: Scene, attempt: Callable[[], T], is_final: Callable[[T], bool]) -> T:
    """The first result that is final, or the last one within the patience for lag."""
    deadline, pause = time.monotonic() + scene.world.target.patience.lag, 0.05
    while not is_final(result := attempt()) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 2, 1)
    return result


def identified(state: State, command: Command, answer: Answer, *more: str) -> State:
    """With what the reply says that the backend has assigned to the subject."""
    if command.reply is None or command.over_graphql or command.subject not in state:
        return state
    said = command.reply.read(answer.data, state)
    known = state.settled()[command.subject]
    new = (name for name in (*_ASSIGNED, *more) if name in said and name not in known)
    wanted = new if command.reply.kind == command.subject.kind else ()
    return state.put(command.subject, **{name: said[name] for name in wanted})


class Step:
    """One write, judged by a look at all that `kinds` names."""

    def __init__(self, scene: Scene, kinds: Collection[str]) -> None:
        self._scene, self._kinds = scene, kinds
        self._about: Sequence[Key] = ()
        self._narrowly_judged: Command | None = None  # The last step, unless all was read after it.
        self._sorts: set[str] = set()
        self.is_repeat = False  # Whether the last step was of a sort that had been taken before.
        self._unrecorded: dict[Key, Counter[events.Event]] = {}  # Events that may yet appear.

    def __call__(self, given: Command, *, is_last: bool = False) -> int | None:
        """Return the write's place in the transcript, or None if it could not be made."""
        scene, before = self._scene, self._scene.state
        if isinstance(given, Pause):
            time.sleep(given.seconds)
            return None
        try:
            if cause := scene.lacking.get(given.subject.kind):
                scene.block(given.claims, cause)
                return None
            known = before if given.refusal is None else scene.past.put_all(before)
            command = _by_someone_entitled(given, before).bound(known)
            outcomes = command.outcomes(before) if command.refusal is None else []
            was_served = command.name in scene.served
            self._about = () if is_last else command.involves(known)
            answer = send(scene, command, known)
            self.is_repeat = command.sort in self._sorts
            self._sorts.add(command.sort)
        except Missing as missing:
            cause = scene.why_lacking(missing)
            scene.block(given.claims, cause)
            if cause and given.creates:
                scene.lacking.setdefault(given.subject, cause)
            return None
        except SetupFailed as failure:
            scene.block(
                given.claims, (failure.requirement, Breach.of(scene.world, failure.violation))
            )
            return None
        if command.refusal is not None:
            self._judge_mistake(command, answer, was_served)
        elif answer.accepted:
            self._judge_effect(command, answer, outcomes)
        else:
            self._judge_absence(command, answer, outcomes)
        self._judge_events(command, before, answer)
        self._narrowly_judged = command if self._about else None
        return answer.exchange

    def finish(self) -> None:
        """Look at everything, if the step that was to do so could not be taken."""
        scene, before, command = self._scene, self._scene.state, self._narrowly_judged
        if command is None:
            return
        observed = look(scene, before, self._kinds)
        for it in self._differences(before, observed, command.subject)[:1]:
            violation = violation_for(it, before.put_all(observed), scene.read_at.get(it.key))
            scene.blame(law(command.area, EFFECT), violation, symptom=_symptom(command, it))
        scene.become(observed)

    def _look(self, expected: State) -> State:
        return look(self._scene, expected, self._kinds, self._about, is_repeat=self.is_repeat)

    def _judge_mistake(self, command: Command, answer: Answer, was_served: bool) -> None:
        scene = self._scene
        if answer.accepted:  # A lenient backend may do with it what it likes.
            if command.refusal:
                scene.blame(command.refusal, answer.violation("a refusal"))
            if command.creates and command.subject in scene.state:
                scene.disputed.add((command.subject, ""))
            with suppress(Missing):
                scene.become(look(scene, scene.state, self._kinds))
            return
        self._expect_no_change(command, answer, [])
        if was_served:  # A refusal counts only if the same operation can succeed.
            scene.findings.proven |= command.claims

    def _judge_absence(self, command: Command, answer: Answer, outcomes: list[State]) -> None:
        scene = self._scene
        requirement = command.for_effect()
        if command.name in scene.served or not command.requirement:  # A field is the cause.
            own = (name for name in command.fields if command.by_field.get(name))
            requirement = command.for_effect(next(own, ""))
        if answer.refused and command.offer is not None:
            requirement = command.offer
        violation = answer.violation(f"{command.name} to succeed")
        is_plain = not command.proves and command.name not in scene.served
        cause = scene.blame(requirement, violation, symptom=_refused(command), mutes=is_plain)
        scene.block(command.claims, cause)
        if command.subject not in scene.state:
            scene.lacking[command.subject] = cause
        self._expect_no_change(command, answer, [] if answer.refused else outcomes)

    def _expect_no_change(self, command: Command, answer: Answer, or_else: list[State]) -> None:
        """After a crash, the write may also have been carried out whole."""
        scene, before = self._scene, self._scene.state
        observed = self._look(before)
        found = self._differences(before, observed, None if answer.refused else command.subject)
        if found and (answer.refused or not or_else):
            violation = violation_for(
                found[0], before.put_all(observed), scene.read_at.get(found[0].key)
            )
            own = command.refusal or ""
            is_narrower = own in scene.selected and catalogue()[own].level == "MUST"
            scene.blame(
                own if is_narrower else command.for_refusal,
                violation,
                cause=answer.exchange,
                symptom=_symptom(command, found[0], "refused"),
                offer=own,
            )
        scene.become(observed)

    def _judge_effect(self, command: Command, answer: Answer, outcomes: list[State]) -> None:
        scene, before = self._scene, self._scene.state
        outcomes = [_with_references(before, identified(it, command, answer)) for it in outcomes]

        if self._about:  # The look is led by the first outcome, and must show the others too.
            others = (it.key for each in outcomes[1:] for it in between(before, outcomes[0], each))
            self._about = (*self._about, *others)

        def nearest() -> tuple[State, State, list[Difference]]:
            observed = self._look(outcomes[0])
            compared = [(it, self._differences(it, observed, command.subject)) for it in outcomes]
            expected, found = min(compared, key=lambda pair: len(pair[1]))
            return expected, observed, found

        lags = command.lags or (command.lags_on_github and before[SCENE]["speaks_github"])
        expected, observed, found = until(scene, nearest, lambda it: not (it[2] and lags))
        claims = command.claims
        if found and command.may_be_ignored:
            changed = self._differences(before, observed, command.subject)
            if not any(it.field in command.fields for it in changed):
                scene.blame(command.for_absence, answer.violation("the request to be carried out"))
                expected, found, claims = before, changed, set()
        for difference in found:
            is_own = _is_intended(difference, command, before, expected)
            requirement = (command.for_effect if is_own else command.for_frame)(difference.field)
            violation = violation_for(
                difference, expected.put_all(observed), scene.read_at.get(difference.key)
            )
            # A special case may have a cause of its own, so it does not speak for the plain one.
            mutes = not (is_own and command.proves)
            cause = scene.blame(
                requirement,
                violation,
                cause=answer.exchange,
                symptom=_symptom(command, difference),
                mutes=mutes,
                offer=command.offer if is_own else None,
            )
            scene.disputed.add((difference.key, difference.field))
            if is_own and cause[0] != requirement:
                claims -= {requirement}
                scene.block([requirement], cause)
            if not difference.field and difference.key in expected:
                scene.lacking[difference.key] = cause
        scene.become(observed)
        if command.subject.kind not in scene.lacking:
            scene.findings.proven |= claims
            self._expect_shown(command, answer, expected)
            self._judge_shoulds(command, answer, before, expected)
            judge_reply(scene, command, answer)

    def _expect_shown(self, command: Command, answer: Answer, expected: State) -> None:
        """A field that is never shown cannot be wrong, but may have a requirement to be there."""
        scene, key = self._scene, command.subject
        is_borrowed = key.kind == "pull" and command.area != "pulls"  # By a route of issues.
        if key not in scene.state or key.kind not in self._kinds or is_borrowed:
            return
        for field in (name for name in command.fields if name not in scene.state[key]):
            requirement = command.for_effect(field) if command.offer is None else command.offer
            wanted = expected.settled().value(key, field)
            if wanted and requirement != law(command.area, EFFECT):
                absent = Difference(key, field, wanted, None)
                violation = violation_for(absent, scene.state, scene.read_at.get(key))
                scene.blame(requirement, violation, answer.exchange, symptom=f"no {field}")

    def _judge_shoulds(
        self, command: Command, answer: Answer, before: State, expected: State
    ) -> None:
        scene, key = self._scene, command.subject
        for field, should in command.shoulds.items():
            was, wanted, got = (it.value(key, field) for it in (before, expected, scene.state))
            is_cleared = was and not wanted
            if not ((got or is_cleared) and matches(wanted, got)):
                rule = wanted if got else Open("given", bool)
                unmet = Difference(key, field, rule, got)
                violation = violation_for(unmet, scene.state, scene.read_at.get(key))
                scene.blame(should, violation, cause=answer.exchange)

    def _differences(
        self, expected: State, observed: State, subject: Key | None
    ) -> list[Difference]:
        found = between(self._scene.state, expected, observed, subject)
        seen = set(self._kinds) - self._scene.lacking.keys()
        return [it for it in found if it.key.kind in seen]

    def _judge_events(self, command: Command, before: State, answer: Answer) -> None:
        """A timeline may lack an event, but may neither invent one nor lose one."""
        scene, after = self._scene, self._scene.state
        for key in after.of("issue") if "log" in self._kinds else ():
            log = Key("log", key.name)
            due = self._unrecorded.setdefault(log, Counter())
            due.update(events.implied(before, after, key, command.caller))
            if log not in after or "log" in scene.lacking:
                continue
            scene.findings.proven.add(EVENTS_ARE_TRUE)
            was, now = Counter(before.value(log, "events", ())), Counter(after[log]["events"])
            invented, lost = list(now - was - due), events.lost(was, now, after, key)
            due.subtract(now - was)
            self._unrecorded[log] = +due
            # Some servers show old events with the present names of labels and milestones.
            renamed = events.NAMING.get(command.subject.kind, ())
            invented, lost = (
                [it for it in each if it[0] not in renamed] for each in (invented, lost)
            )
            if invented or lost:
                wrong = " ".join(filter(None, (invented or lost)[0]))
                wanted, got = (
                    (f'no event "{wrong}"', "one")
                    if invented
                    else (f'the event "{wrong}" to stay', "none")
                )
                violation = Violation(
                    f"issue #{after[key]['number']}: {wanted}", got, exchange=scene.read_at[log]
                )
                scene.blame(EVENTS_ARE_TRUE, violation, cause=answer.exchange, symptom="events")


def _by_someone_entitled(command: Command, state: State) -> Command:
    """A grant that was not made has been blamed already, and the owner stands in."""
    if command.refusal is None and level_of(state, command.caller) < command.needs:
        return command.by(OWNER)
    return command


def _with_references(before: State, expected: State) -> State:
    """Being cited counts as a change on some servers."""
    settled = expected.settled()
    cited = (
        key
        for key in expected.of("issue")
        if events.citing(before, key) != events.citing(settled, key)
    )
    return expected.put_all({key: {"updated_at": ANYTHING} for key in cited})


def _is_intended(difference: Difference, command: Command, before: State, expected: State) -> bool:
    """Whether it lies in what the command was to change, and not in what it was to leave."""
    key, field = difference.key, difference.field
    if not field:
        return (key in before) != (key in expected) or (key not in before and command.creates)
    is_renamed = key not in before and command.subject in before and command.subject not in expected
    origin = command.subject if is_renamed else key
    if origin not in before or (origin == command.subject and field in command.fields):
        return True
    return bool(before[origin].get(field) != expected[key][field])


def _refused(command: Command) -> str:
    return f"{command.name} refused"


def _symptom(command: Command, difference: Difference, *more: str) -> str:
    write = command.operation or type(command).__name__
    return " ".join([write, *more, difference.key.kind, difference.field])
