"""For each face, the fields that follow from its others, or from who the scene's people are."""

from base64 import b64decode
from collections.abc import Callable
from typing import Any

from conformance.model.levels import Level
from conformance.model.shapes import dig, level, who
from conformance.model.state import ANYTHING, ORG, OWNER, REPO, Key, Open, State, one_of, person

Rules = dict[str, dict[str, Callable[[Any, State], Any]]]
_INSIDERS = ("OWNER", "MEMBER")


def _account(doc: Any, state: State) -> Any:
    return next(iter(state.of("person", login=doc["login"]).values()), {})


def _type_of_account(doc: Any, state: State) -> Any:
    is_org = ORG in state and state[person("org")]["login"] == doc["login"]
    return _account(doc, state)["login"] and ("Organization" if is_org else one_of("User", "Bot"))


def _in_all_files(name: str) -> Callable[[Any, State], int]:
    return lambda doc, _: sum(file[name] for file in doc["files"])


def _like(path: str) -> Callable[[Any, State], Any]:
    return lambda doc, _: dig(doc, path)


def _any_assignee(doc: Any, _: State) -> Any:
    return one_of(*(it["login"] for it in doc["assignees"] or ()))


def _any_word_for_the_permissions(doc: Any, state: State) -> Open:
    held = level(doc["permissions"], state)
    is_same = level(doc["role_name"], state) == held
    return Open(f"a word for {Level(held).word}", lambda _: is_same)


def _size(doc: Any, _: State) -> int:
    return len(b64decode(doc["content"]))


def _passages_of_the_issue(doc: Any, _: State) -> Open:
    """Servers count an index in bytes or in characters, so only ASCII is judged."""
    is_right = all(
        it["fragment"] in doc[it["property"]]
        and all(it["fragment"][slice(*hit["indices"])] == hit["text"] for hit in it["matches"])
        for it in doc["text_matches"]
        if it["object_type"] == "Issue" and it["fragment"].isascii()
    )
    return Open("passages of the issue, with each match at its indices", lambda _: is_right)


def _association(doc: Any, state: State) -> Any:
    """GitHub may hide that someone is a member, and ranks a contributor as it sees fit."""
    repo, part = state[REPO], who(doc["user"]["login"], state) or ""
    if f"/{repo['name']}/" not in doc["html_url"] or Key("member", part) in state:
        return ANYTHING
    if part == repo["owner"]:
        return "OWNER"
    if repo["owner"] == OWNER and Key("grant", part) in state:
        return one_of("COLLABORATOR", "CONTRIBUTOR")
    return Open("neither OWNER nor MEMBER", lambda it: part == OWNER or it not in _INSIDERS)


REPEATED: Rules = {
    "simple-user": {
        "id": lambda doc, state: _account(doc, state)["id"],
        "node_id": lambda doc, state: _account(doc, state)["node_id"],
        "type": _type_of_account,
    },
    "permissions": {
        "pull": lambda doc, _: doc["push"] or doc["pull"],
        "triage": lambda doc, _: doc["push"] or (doc["pull"] and doc["triage"]),
        "push": lambda doc, _: doc["admin"] or doc["push"],
        "maintain": lambda doc, _: doc["admin"] or (doc["push"] and doc["maintain"]),
    },
    "collaborator": {"role_name": _any_word_for_the_permissions},
    "repository-collaborator-permission": {"role_name": _like("user.role_name")},
    "listed-repository": {
        "open_issues": _like("open_issues_count"),
        "organization.login": _like("owner.login"),
    },
    "issue": {"assignee.login": _any_assignee},
    "issue-search-result-item": {"text_matches": _passages_of_the_issue},
    "issue-comment": {"isPinned": _like("is_pinned"), "pinnedAt": _like("pinned_at")},
    "pull-request-simple": {"assignee.login": _any_assignee},
    "pull-request": {"merged": lambda doc, _: bool(doc["merged_at"])},
    "pull-request-end": {
        "label": lambda doc, _: one_of(doc["ref"], f"{doc['repo']['owner']['login']}:{doc['ref']}")
    },
    "content": {"name": lambda doc, _: doc["path"].rpartition("/")[2], "size": _size},
    "blob": {"size": _size, "encoding": lambda *_: one_of("base64", "utf-8")},
    "tree-entry": {"type": lambda doc, _: {"04": "tree", "10": "blob"}[doc["mode"].zfill(6)[:2]]},
    "diff-entry": {
        "changes": lambda doc, _: doc["additions"] + doc["deletions"],
    },
    "whole-commit": {
        "stats.additions": _in_all_files("additions"),
        "stats.deletions": _in_all_files("deletions"),
        "stats.total": lambda doc, _: doc["stats"]["additions"] + doc["stats"]["deletions"],
    },
    "git-ref": {"object.type": lambda doc, _: {"heads": "commit"}[doc["ref"].split("/")[1]]},
    "participant": {
        "user_id": lambda doc, state: _account({"login": doc["user_login"]}, state)["id"]
    },
    "wiki-catalog-entry": {"type": _like("kind")},
    "organization-full": {"type": lambda *_: "Organization"},
    "organization-invitation": {"team_count": lambda doc, _: len(doc["team_ids"])},
}
# A backend with no use for one of these may give a constant, which is as good as none.
CUSTOMARY: Rules = {
    face: {"author_association": _association}
    for face in ("issue", "issue-comment", "pull-request-simple", "pull-request-review")
}
