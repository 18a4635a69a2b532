"""Sends a group of operations their examples, then valid input, then invalid input.

Several requirements judge the same replies, so a run does this once for each group.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from conformance.checks.contract import absences, guards, judging
from conformance.checks.contract.generating import Input, example, generate
from conformance.checks.contract.requests import Request, as_sent, confine
from conformance.checks.contract.rules import Breach, Findings, Rule
from conformance.checks.contract.scene import Scene, Setting
from conformance.checks.contract.targets import EXAMPLE_ONLY, REPEATABLE, sendable, targets
from conformance.client.http import Http
from conformance.client.reply import Reply
from conformance.errors import SetupFailed, TargetDown, Unjudged, Unsupported, Violation
from conformance.spec.operations import Operation
from conformance.world.world import World

_EXCHANGES_KEPT = 8
_JUDGED_BY = {
    "valid": {Rule.DECLARED_BODIES, Rule.VALID_NEVER_CRASHES, Rule.DECLARED_STATUSES},
    "invalid": {Rule.INVALID_NEVER_CRASHES, Rule.DECLARED_STATUSES, Rule.MALFORMED_IS_REFUSED},
}


class Campaign:
    def __init__(self, world: World, group: str) -> None:
        self._world, self._setting = world, Setting(world, group)
        self._scene = Scene(self._setting)
        self._findings = Findings()
        selected = {requirement.id for requirement in world.run.selection.requirements()}
        self._rules = {rule for rule in Rule if rule in selected}

    def run(self) -> Findings:
        with self._world.judging_crashes():
            return self._run()

    def _run(self) -> Findings:
        world, group = self._world, self._setting.group
        if group == "workspace":  # A heartbeat moves an account that other checks watch.
            world.at_exit.enter_context(world.ledger.lock("whereabouts"))
        offered = [it for it in sendable(group) if not it.capability or world.has(it.capability)]
        # Reads come last, to show what the writes stored.
        offered.sort(key=lambda it: it.method == "GET")
        served = [it for it in offered if self._try_example(it)]
        self._findings.served = [it.id for it in served]
        self._change_scene()  # The reads have used its things up: its branch has a pull request.
        for operation in (it for it in served if it.id not in EXAMPLE_ONLY):
            self._fuzz(operation)
        try_missing = self._rules & {Rule.MISSING_IS_REFUSED, Rule.VALID_NEVER_CRASHES}
        for operation in served if try_missing else ():
            self._try_missing(operation)
        self._change_scene()
        return self._findings

    def _try_missing(self, operation: Operation) -> None:
        if absences.missable(operation) and self._prepare(operation, example(operation)):
            with self._judging(Rule.MISSING_IS_REFUSED, operation):
                for name, request in absences.about_missing_things(operation, self._scene):
                    reply = request.send()
                    with self._judging(Rule.VALID_NEVER_CRASHES, operation):
                        judging.expect_no_server_error(request, reply)
                    absences.expect_missed(name, request, reply)

    def _fuzz(self, operation: Operation) -> None:
        run, sent = self._world.run, {as_sent(operation, example(operation))}
        for kind, rules in _JUDGED_BY.items():
            if self._rules.isdisjoint(rules):
                continue
            for generated in generate(operation, kind == "valid", run.selection.depth, run.seed):
                if (key := as_sent(operation, generated)) in sent:
                    continue
                sent.add(key)
                if request := self._prepare(operation, generated):
                    self._send(request, kind)

    def _try_example(self, operation: Operation) -> bool:
        request = self._prepare(operation, example(operation))
        if request and not self._keeps_intruders_out(request):
            self._change_scene()
            request = self._prepare(operation, example(operation))
        if request is None:
            return False
        with self._judging(Rule.EXAMPLES_SUCCEED, operation):
            reply = self._send(request, "example")
            if reply and not reply.ok:
                raise reply.violation(f"a 2xx status from {operation}")
            return reply is not None
        return False

    def _keeps_intruders_out(self, request: Request) -> bool:
        operation, found, kept_out = request.operation, self._findings, True
        for rule in (Rule.TOKEN_NEEDED, Rule.GRANT_NEEDED):
            if rule not in self._rules or rule in found.unjudged or not rule.concerns(operation):
                continue
            try:
                with self._judging(rule, operation):
                    guards.expect_kept_out(request, self._intruders(rule, operation))
            except TargetDown:
                raise
            except Unjudged as error:  # The allowance of anonymous requests is the first to end.
                found.unjudged[rule] = str(error)
            if str(operation) in found.breaches.get(rule, ()):
                kept_out = False
        return kept_out

    def _intruders(self, rule: Rule, operation: Operation) -> list[Http]:
        world = self._world
        if rule is Rule.GRANT_NEEDED:
            return [world.agent("stranger").http]
        # Backends allow few such requests, and most look a token up in one place.
        if operation.method == "POST" or world.run.selection.depth == "deep":
            return [world.anonymous, world.anonymous.signed("an unknown token", "0" * 39 + "f")]
        return [world.anonymous]

    def _prepare(self, operation: Operation, generated: Input) -> Request | None:
        aimed = targets(operation)
        if self._scene.conflicts_with(aimed[it] for it in (*operation.path_parameters, "Login")):
            self._change_scene()
        try:
            return confine(operation, generated, self._scene)
        except (SetupFailed, Violation, Unsupported) as error:
            self._findings.unprepared[str(operation)] = str(error)
            if isinstance(error, SetupFailed) and not self._findings.blocker:
                self._findings.blocker = error.requirement, self._breach(error.violation)
            return None

    def _send(self, request: Request, kind: str) -> Reply | None:
        operation, reply = request.operation, None
        crashing = Rule.INVALID_NEVER_CRASHES if kind == "invalid" else Rule.VALID_NEVER_CRASHES
        with self._judging(crashing, operation):
            reply = request.send()
            judging.expect_no_server_error(request, reply)
        if reply is None:
            return None
        statuses = self._findings.statuses
        statuses[kind] = Counter([reply.status]) + Counter(statuses.get(kind))
        is_absent = kind == "example" and not reply.ok
        with self._judging(Rule.DECLARED_STATUSES, operation):
            if not is_absent:
                judging.expect_declared_status(request, reply)
        if kind == "invalid":
            with self._judging(Rule.MALFORMED_IS_REFUSED, operation):
                judging.expect_malformed_to_be_refused(request, reply)
        else:
            with self._judging(Rule.DECLARED_BODIES, operation):
                judging.expect_declared_success(request, reply)
        is_repeatable = kind != "example" and operation.id in REPEATABLE
        if not (operation.method == "GET" or 400 <= reply.status < 500 or is_repeatable):
            self._undo(request, reply)
        return reply

    def _undo(self, request: Request, reply: Reply) -> None:
        scene = self._scene
        if request.operation.id == "tokens/create":
            with suppress(Violation):
                scene.revoke_later(reply.doc())
        if request.operation.id == "repos/transfer":
            scene.at_exit.callback(scene.http.delete, f"/repos/{scene.org}/{scene.repo}")
        self._change_scene()
        if request.operation.group == "repos" or request.operation.id == "teams/create":
            self._setting.clear()

    def _change_scene(self) -> None:
        with suppress(SetupFailed, Violation):
            self._scene.at_exit.close()
        self._scene = Scene(self._setting)

    @contextmanager
    def _judging(self, rule: Rule, operation: Operation) -> Iterator[None]:
        try:
            yield
        except Violation as violation:
            breaches = self._findings.breaches.setdefault(rule, {})
            breaches.setdefault(str(operation), self._breach(violation))

    def _breach(self, violation: Violation) -> Breach:
        exchanges = self._world.transcript.exchanges
        end = len(exchanges) if violation.exchange is None else violation.exchange + 1
        return Breach(
            violation.expected, violation.got, list(exchanges[max(end - _EXCHANGES_KEPT, 0) : end])
        )
