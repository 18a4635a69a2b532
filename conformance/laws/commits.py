"""Reads a scene's refs and commits through Git itself."""

import re
from datetime import UTC, datetime

from conformance.client.git import Store, remote_url
from conformance.client.things import Repo
from conformance.client.wire import Wire
from conformance.laws.scene import Scene
from conformance.model.files import file_of
from conformance.model.state import OWNER, REPO, Fields, Key, State, login

_ADVERTISED = re.compile(
    r"([0-9a-f]{40}) refs/((?:heads|tags)/[^\0\n^]+)"
)  # A tag's commit follows it.


def fetch(scene: Scene, state: State) -> tuple[dict[Key, Fields], dict[Key, Fields]]:
    """The refs, and the commits that `state` does not have yet. Git runs only if there are any."""
    owner = scene.doors.agents[OWNER]
    repo = Repo(login(state, state[REPO]["owner"]), state[REPO]["name"], 0)
    url = remote_url(scene.world.target, repo, Store.CODE)
    reply = Wire(owner, url).discover().expect_ok()
    refs: dict[Key, Fields] = {}
    for sha, name in _ADVERTISED.findall(reply.text):
        refs.setdefault(Key("ref", name), Fields(ref=name, sha=sha))["commit"] = sha
    scene.read_at |= dict.fromkeys([*refs, *state.of("ref")], reply.exchange)  # Lost ones too.
    tips = {ref["commit"] for ref in refs.values()}
    known = [key.name for key in state.of("commit")]
    new = _fetched(scene, url, sorted(tips - set(known)), known)
    for ref in refs.values():
        commit = new.get(key := Key("commit", ref["commit"])) or state[key]
        ref.update({name: commit[name] for name in ("files", "parents", "message")})
    return refs, new


def _fetched(scene: Scene, url: str, tips: list[str], known: list[str]) -> dict[Key, Fields]:
    if not tips:
        return {}
    work = scene.doors.remotes.work_tree
    if not work.try_local("rev-list", "--no-walk", *tips, "--").ok:  # It has what it has pushed.
        wanted = (f"+refs/{kind}/*:refs/seen/{kind}/*" for kind in ("heads", "tags"))
        work.try_remote("fetch", "--quiet", "--prune", "--no-tags", url, *wanted).expect_ok()
    fields = "--format=%H%n%T%n%P%n%ae%n%an%n%at%n%ce%n%ct%n%B"
    log = work.run("log", "-z", "--ignore-missing", fields, *tips, "--not", *known, "--")
    found = {}
    for entry in filter(None, log.split("\0")):
        sha, tree, parents, email, name, authored, by, committed, message = entry.split("\n", 8)
        found[Key("commit", sha)] = Fields(
            sha=sha,
            tree=tree,
            parents=tuple(parents.split()),
            email=email,
            name=name,
            authored_at=_instant(authored),
            committer_email=by,
            committed_at=_instant(committed),
            message=message.strip(),
            files={path: file_of(it) for path, it in work.entries(sha).items()},
        )
    return found


def _instant(seconds: str) -> str:
    return f"{datetime.fromtimestamp(int(seconds), UTC):%Y-%m-%dT%H:%M:%SZ}"
