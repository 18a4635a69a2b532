import re
import unicodedata
from urllib.parse import quote

from tests.doubles.aftermath import earlier, fetch, journaling, last_segment
from tests.doubles.calls import answer
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    REPO,
    altering_field,
    changing_status,
    defaulting,
    followed_by,
    has_field,
    ignoring_field,
    ignoring_param,
    leave_room_for_a_race,
    on,
    one_at_a_time,
    only_acknowledging,
    refusing,
)

LABELS = f"{REPO}/labels"
LABEL = f"{LABELS}/.+"
ATTACHED = f"{ISSUE}/labels"


def replacing_a_duplicate(call):
    call.ask("DELETE", f"{call.path}/{quote(call.json['name'], safe='')}")
    return call.forward()


def deleting_the_label(call, _remaining):
    call.ask("DELETE", re.sub(r"/issues/\d+", "", call.path))


def renaming_by_replacing(call):
    old = fetch(call, call.path)
    call.ask("DELETE", call.path)
    fields = {"name": call.json["new_name"], "color": old["color"]}
    return answer(200, call.ask("POST", call.path.rpartition("/")[0], fields).get_json())


def stripping_its_issues(call):
    repo, _, name = call.path.partition("/labels/")
    for issue in fetch(call, f"{repo}/issues", state="all"):
        if name in [quote(label["name"], safe="") for label in issue["labels"]]:
            call.ask("DELETE", f"{repo}/issues/{issue['number']}/labels")
    return call.forward()


def deleting_namesakes(call, _nothing):
    for labels in {old.path for old in earlier(call, "POST", LABELS)}:
        call.ask("DELETE", f"{labels}/{last_segment(call)}")


def writing_back_the_whole_set(call):
    had = [label["name"] for label in fetch(call, call.path)]
    leave_room_for_a_race()
    return call.ask("PUT", call.path, {"labels": had + call.json["labels"]})


def without_accents(name):
    letters = unicodedata.normalize("NFD", name)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


FAULTS = {
    "LABELS-001: a label is acknowledged and dropped": [
        on("POST", LABELS, only_acknowledging(201))
    ],
    "LABELS-002: a duplicate answers 409": [on("POST", LABELS, changing_status(422, 409))],
    "LABELS-002: a duplicate replaces the label, and its issues lose it": [
        on("POST", LABELS, replacing_a_duplicate)
    ],
    "LABELS-003: a page holds 30, whatever is asked": [
        on("GET", LABELS, ignoring_param("per_page"))
    ],
    "LABELS-004: a description is dropped": [on("POST", LABELS, ignoring_field("description"))],
    "LABELS-005: a new issue gets its first label alone": [
        on("POST", ISSUES, altering_field("labels", lambda names: names[:1]))
    ],
    "LABELS-006: an empty array counts as none sent": [
        on("PATCH", ISSUE, ignoring_field("labels"), lambda call: not call.json.get("labels"))
    ],
    "LABELS-007: adding replaces": [
        on("POST", ATTACHED, lambda call: call.but(method="PUT").forward())
    ],
    "LABELS-008: a bare array adds nothing": [
        on(
            "POST",
            ATTACHED,
            lambda call: call.ask("GET", call.path),
            lambda call: isinstance(call.json, list),
        )
    ],
    "LABELS-009: setting adds": [
        on("PUT", ATTACHED, lambda call: call.but(method="POST").forward())
    ],
    "LABELS-010: taking a label off an issue deletes it": [
        on("DELETE", f"{ATTACHED}/.+", followed_by(deleting_the_label))
    ],
    "LABELS-012: names lose their accents": [
        on("POST", LABELS, altering_field("name", without_accents))
    ],
    "LABELS-013: a rename makes a new label": [
        on("PATCH", LABEL, renaming_by_replacing, has_field("new_name"))
    ],
    "LABELS-014: a new colour clears the description": [
        on("PATCH", LABEL, defaulting(description=""))
    ],
    "LABELS-015: a deleted label takes its issues' other labels along": [
        on("DELETE", LABEL, stripping_its_issues)
    ],
    "LABELS-016: deletion goes by name, across repositories": [
        journaling,
        on("DELETE", LABEL, followed_by(deleting_namesakes)),
    ],
    "LABELS-017: the loser of a race to create meets the unique index": [
        on("POST", LABELS, one_at_a_time(refusing(409)))
    ],
    "LABELS-018: adding writes back the set that it read": [
        on("POST", ATTACHED, writing_back_the_whole_set)
    ],
    "LABELS-024: clearing is only acknowledged": [on("DELETE", ATTACHED, only_acknowledging())],
}
