"""Holds the objects in a scene's replies to their faces."""

import re
from collections import Counter
from functools import cache
from typing import Any
from urllib.parse import unquote

from conformance.client.agent import Agent
from conformance.client.redaction import show
from conformance.client.reply import Reply
from conformance.errors import Violation
from conformance.laws.answers import Answer
from conformance.laws.doors import data_of
from conformance.laws.faces.declared import Shown, faces, shown_in
from conformance.laws.faces.repeated import CUSTOMARY, REPEATED
from conformance.laws.scene import Scene
from conformance.model.differences import matches
from conformance.model.requests import Call
from conformance.model.state import Open
from conformance.spec.operations import operations

COMPLETE, AS_ON_GITHUB = "PROTOCOL-027", "PROTOCOL-040"
LINKS_LEAD_THERE, SELF_CONSISTENT = "PROTOCOL-041", "PROTOCOL-042"
REQUIREMENTS = {COMPLETE, AS_ON_GITHUB, LINKS_LEAD_THERE, SELF_CONSISTENT}
_MUST_BE_COMPLETE = {
    *("simple-user", "listed-repository", "repository-invitation", "issue", "issue-comment"),
    *("label", "organization-simple", "org-membership", "team"),
}
_IDENTITIES = ("sha", "slug", "number", "ref", "id", "role")


class Faces:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._sorts: Counter[object] = Counter()
        self._followed: set[tuple[str, str]] = set()

    def judge(self, call: Call, agent: Agent, answer: Answer) -> None:
        """Of each sort of object from an operation, the first, second, fourth and so on."""
        if isinstance(answer.reply, Reply) and "page" in call.params:
            self._judge_paging(call.params["page"], answer.reply)
        if not (name := _face_of(call.operation)):
            return
        path = operations()[call.operation].path
        context = {it: unquote(str(call.path[it])) for it in re.findall(r"\{(\w+)\}", path)}
        if "repo" in context:
            context["repo"] = f"{context['owner']}/{context['repo']}"
        for shown in shown_in(answer.data, name, context):
            self._scene.findings.proven |= REQUIREMENTS
            self._sorts[sort := (call.operation, shown.sort)] += 1
            if self._sorts[sort].bit_count() == 1:
                self._judge_object(shown, agent, answer)

    def _judge_paging(self, page: int, reply: Reply) -> None:
        """A link may be absent, or hold a cursor in place of a number."""
        for relation, number in (("first", 1), ("prev", page - 1), ("next", page + 1)):
            link = reply.links.get(relation, "")
            if re.findall(r"[?&]page=(\d+)\b", link) not in ([], [str(number)]):
                expected = f'the "{relation}" link to lead to page {number}'
                violation = Violation(expected, show(link), exchange=reply.exchange)
                self._scene.blame(LINKS_LEAD_THERE, violation)

    def _judge_object(self, shown: Shown, agent: Agent, answer: Answer) -> None:
        face, kind = shown.face, shown.face.lineage[0]

        def blame(requirement: str, name: str, wanted: str, got: str) -> None:
            expected = f'"{name}" of the {kind} {wanted}'
            self._scene.blame(requirement, Violation(expected, got, exchange=answer.exchange))

        for name in shown.absent():
            is_narrow = name in face.required and _MUST_BE_COMPLETE.intersection(face.lineage)
            blame(COMPLETE if is_narrow else AS_ON_GITHUB, name, "to be there", "none")
        for requirement, values, why in (
            (SELF_CONSISTENT, shown.derived(REPEATED, self._scene.state), "as the rest says"),
            (AS_ON_GITHUB, shown.derived(CUSTOMARY, self._scene.state), "as on GitHub"),
            (AS_ON_GITHUB, shown.worded(), "as on GitHub"),
        ):
            for name, wanted, got in values:
                if not matches(wanted, got):
                    rule = wanted.rule if isinstance(wanted, Open) else show(wanted)
                    blame(requirement, name, f"to be {rule}, {why}", show(got))
        for name, given, form in shown.links():
            is_like_githubs = unquote(given).lower().endswith(unquote(form).lower())
            if is_like_githubs or (face.lineage[-1], name) in self._followed:
                continue
            self._followed.add((face.lineage[-1], name))
            leads_there = None if name in face.pages else self._leads_there(agent, given, form)
            if leads_there is None:
                blame(AS_ON_GITHUB, name, f"to end in {show(form)}", show(given))
            elif not leads_there:
                blame(LINKS_LEAD_THERE, name, f"to lead where {show(form)} does", show(given))

    def _leads_there(self, agent: Agent, given: str, form: str) -> bool | None:
        """None if the link is to another host, or the backend lacks the route."""
        target = self._scene.world.target
        links = (it if it.startswith("/") else target.own(it) for it in (form, given))
        if not all(it.startswith(("/", f"{target.root_url}/")) for it in links):
            return None
        right = agent.http.get(form)
        if not right.ok or not isinstance(wanted := data_of(right), dict | list):
            return None
        reply = agent.http.get(given, follow=True)
        return reply.ok and _identity(data_of(reply), wanted) == _identity(wanted, wanted)


def _identity(data: Any, like: Any) -> object:
    """Others may write meanwhile, so any list passes for a list."""
    if not (isinstance(data, dict) and isinstance(like, dict)):
        return type(data)
    return next((data.get(name) for name in _IDENTITIES if name in like), None)


@cache
def _face_of(id: str) -> str | None:
    """With a question mark if the reply may be abridged."""
    schemas = (operations()[id].reply_schema(status) for status in (200, 201))
    schema = next(filter(None, schemas), {})
    schema = schema.get("anyOf", [schema])[0]
    reply = schema.get("items", schema).get("$ref", "").rpartition("/")[2]
    named = {
        it.rstrip("?"): name + "?" * it.endswith("?")
        for name, face in faces().items()
        for it in face.of
    }
    return named.get(id) or named.get(reply)
