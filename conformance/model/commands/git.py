"""Writes to branches, tags and files, over Git and over REST. Each is about a ref."""

from base64 import b64encode
from typing import Any

from conformance.model import diffs, history
from conformance.model.command import Command, Deletion
from conformance.model.files import Changes, Entry, entry_of, file_of
from conformance.model.history import files_at
from conformance.model.requests import Call, Push, Request, address
from conformance.model.state import ANYTHING, REPO, Fields, Key, State, one_of, other_than


def committed(state: State, key: Key, parent: str | None, changes: Changes, **fields: Any) -> State:
    """The ref at a new commit on top of `parent`."""
    if not state.of("ref"):  # The first branch may become the default one.
        default = one_of(state.value(REPO, "default_branch"), key.name.partition("/")[2])
        state = state.put(REPO, default_branch=default)
    files = history.changed(files_at(state, parent), changes)
    new = {"commit": other_than(parent), "files": files, "parents": (parent,) if parent else ()}
    return state.put(key, **{"sha": ANYTHING, "message": ANYTHING, **new, **fields})


def merging(state: State, head: str, base: str) -> Changes:
    """What a merge of `head` changes in `base`."""
    fork = files_at(state, history.fork_point(state, head, base))
    return diffs.merged(fork, files_at(state, base), history.changes_since_fork(state, head, base))


def _pointed_like(state: State, key: Key, source: Key) -> State:
    return state.put(key, **state[source] | {"ref": key.name, "sha": state[source]["commit"]})


class PushCommit(Command):
    """To a new branch if there is a `start`, which is another ref."""

    operation = ""
    area, requirement = "git", "GIT-002"
    lags = True

    def parent(self, state: State) -> str | None:
        start = self.fields.get("start", self.subject)
        return state[start]["commit"] if state.of("ref") else None

    def applies(self, state: State) -> bool:
        return "start" not in self.fields or self.subject not in state

    def effect(self, state: State) -> State:
        changes, message = self.fields["changes"], self.fields["message"]
        return committed(state, self.subject, self.parent(state), changes, message=message)

    def request(self, state: State) -> Request:
        changes, message = self.fields["changes"], self.fields["message"]
        return Push("code", self.subject.name, self.parent(state), changes, message, self.by_hand)


class PushMerge(PushCommit):
    """A commit that merges the ref `source` into the subject."""

    def _commit(self, state: State) -> tuple[str, str, Changes]:
        ours, theirs = (state[key]["commit"] for key in (self.subject, self.fields["source"]))
        return ours, theirs, merging(state, theirs, ours)

    def effect(self, state: State) -> State:
        ours, theirs, changes = self._commit(state)
        details = {"message": self.fields["message"], "parents": (ours, theirs)}
        return committed(state, self.subject, ours, changes, **details)

    def request(self, state: State) -> Request:
        ours, theirs, changes = self._commit(state)
        return Push(
            "code", self.subject.name, ours, changes, self.fields["message"], merging=theirs
        )


class PushTag(Command):
    operation = ""
    area, requirement, creates = "git", "GIT-007", True

    def effect(self, state: State) -> State:
        state = _pointed_like(state, self.subject, self.fields["start"])
        return state.put(self.subject, sha=other_than(state[self.subject]["commit"]))

    def request(self, state: State) -> Request:
        start = state[self.fields["start"]]["commit"]
        return Push("code", self.subject.name, start, {}, self.fields["message"])


class DeleteRef(Deletion):
    operation = "git/delete-ref"
    area = "git"
    requirement = frame = "GIT-046"

    def applies(self, state: State) -> bool:
        """Servers differ on what becomes of an open pull request without its branch."""
        name = self.subject.name.partition("/")[2]
        in_use = any(
            name in (it["head"], it["base"]) for it in state.of("pull", state="open").values()
        )
        return self.subject in state and not in_use


class PushDeletion(DeleteRef):
    operation = ""
    requirement = frame = "GIT-008"

    def request(self, state: State) -> Request:
        return Push("code", self.subject.name, None, None)


class CreateRef(Command):
    operation = "git/create-ref"
    area, requirement, creates = "git", "GIT-044", True

    def effect(self, state: State) -> State:
        return _pointed_like(state, self.subject, self.fields["start"])

    def body(self, state: State) -> Any:
        return {"ref": f"refs/{self.subject.name}", "sha": state[self.fields["start"]]["commit"]}


class MoveRef(Command):
    operation = "git/update-ref"
    area, requirement = "git", "GIT-045"

    def effect(self, state: State) -> State:
        return _pointed_like(state, self.subject, self.fields["to"])

    def body(self, state: State) -> Any:
        forced = {"force": True} if self.fields.get("force") else {}
        return {"sha": state[self.fields["to"]]["commit"], **forced}


class WriteFile(Command):
    operation = "repos/create-or-update-file-contents"
    area, requirement = "git", "GIT-031"

    def effect(self, state: State) -> State:
        return self.outcomes(state)[0]

    def outcomes(self, state: State) -> list[State]:
        """An executable may stay one, or become a plain file."""
        ref, path, text = state[self.subject], self.fields["path"], self.fields.get("text")
        mode = entry_of(ref["files"].get(path, "")).mode
        kept = None if text is None else file_of(Entry(mode, text.encode()))
        message = self.fields["message"]
        return [
            committed(state, self.subject, ref["commit"], {path: file}, message=message)
            for file in dict.fromkeys((kept, text))
        ]

    def body(self, state: State) -> Any:
        body = {"message": self.fields["message"], "branch": self.subject.name.partition("/")[2]}
        if "text" in self.fields:
            body["content"] = b64encode(self.fields["text"].encode()).decode()
        body |= {name: self.fields[name] for name in ("author", "committer") if name in self.fields}
        old = state[self.subject]["files"].get(self.fields["path"])
        return body | ({} if old is None else {"sha": entry_of(old).sha})

    def request(self, state: State) -> Request:
        path = Fields(address(state), path=self.fields["path"])
        sent = {
            name: it for name, it in {**self.body(state), **self.extra}.items() if it is not None
        }
        return Call(self.operation, path, body=sent)


class DeleteFile(WriteFile):
    operation = "repos/delete-file"
    requirement = "GIT-033"

    def applies(self, state: State) -> bool:
        return self.fields["path"] in state[self.subject]["files"]
