"""Git's history, from the commits that a look has fetched."""

from conformance.model.files import Changes, Files
from conformance.model.state import Key, Missing, State


def branch(name: str) -> Key:
    return Key("ref", f"heads/{name}")


def tip(state: State, name: str) -> str:
    return str(state[branch(name)]["commit"])


def files_at(state: State, commit: str | None) -> Files:
    return dict(state[Key("commit", commit)]["files"]) if commit else {}


def ancestry(state: State, commit: str) -> list[str]:
    """The commit and all that it descends from, nearest first."""
    found = [commit]
    for each in found:
        found += [it for it in state[Key("commit", each)]["parents"] if it not in found]
    return found


def ahead(state: State, head: str, base: str) -> list[str]:
    """Oldest first."""
    known = ancestry(state, base)
    return [commit for commit in reversed(ancestry(state, head)) if commit not in known]


def fork_point(state: State, head: str, base: str) -> str:
    shared = [it for it in ancestry(state, head) if it in ancestry(state, base)]
    if not shared:
        raise Missing
    return max(shared, key=lambda commit: len(ancestry(state, commit)))


def changes(old: Files, new: Files) -> Changes:
    return {path: new.get(path) for path in sorted({*old, *new}) if old.get(path) != new.get(path)}


def changes_since_fork(state: State, head: str, base: str) -> Changes:
    return changes(files_at(state, fork_point(state, head, base)), files_at(state, head))


def changed(files: Files, by: Changes) -> Files:
    return {path: file for path, file in sorted({**files, **by}.items()) if file is not None}


def renames(old: Files, by: Changes) -> dict[str, str]:
    """The former path of each file that moved. In a scene, none is edited as it moves."""
    gone = {old[path]: path for path, file in by.items() if file is None}
    return {path: gone[file] for path, file in by.items() if path not in old and file in gone}
