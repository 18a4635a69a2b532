"""Files, refs, commits and trees."""

from base64 import encodebytes, urlsafe_b64encode
from urllib.parse import quote

from reference_server.domain.git.objects import (
    BRANCHES,
    TAGS,
    Commit,
    Mode,
    Signature,
    Tag,
    printable,
)
from reference_server.domain.git.patch import FileDiff
from reference_server.domain.repos import Repo
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render.accounts import user
from reference_server.protocols.rest.render.repos import repo_url
from reference_server.protocols.rest.replies import Json
from reference_server.services.git.commits import Authored, Comparison, Listing
from reference_server.services.git.contents import Found, Item
from reference_server.services.git.refs import Ref

MAX_FILES = 300

_CONTENT_TYPES = {Mode.DIRECTORY: "dir", Mode.SYMLINK: "symlink", Mode.SUBMODULE: "submodule"}
_UNVERIFIED = {
    "verified": False,
    "reason": "unsigned",
    **dict.fromkeys(("signature", "payload", "verified_at")),
}


class GitRenderer:
    """Renders the Git objects of one repository."""

    def __init__(self, site: Site, repo: Repo) -> None:
        self._site, self._repo = site, repo
        self._api, self._web = repo_url(site, repo), f"{site.web}/{repo.full_name}"

    def item(self, it: Item, revision: str) -> Json:
        path, query, mode = printable(it.path), f"?ref={quote(revision)}", it.entry.mode
        url = f"{self._api}/contents/{quote(path)}{query}"
        git_url = None if mode is Mode.SUBMODULE else self._object(mode.object_type, it.entry.sha)
        view = "tree" if it.entry.is_directory else "blob"
        html_url = f"{self._web}/{view}/{quote(revision)}/{quote(path)}"
        is_blob = mode.object_type == "blob"
        return {
            "type": _CONTENT_TYPES.get(mode, "file"),
            "name": path.rpartition("/")[2],
            "path": path,
            "sha": it.entry.sha,
            "size": it.size,
            "url": url,
            "git_url": git_url,
            "html_url": html_url,
            "download_url": f"{self._api}/raw/{quote(path)}{query}" if is_blob else None,
            "_links": {"self": url, "git": git_url, "html": html_url},
        }

    def content(self, it: Found) -> Json | list[Json]:
        if it.item.entry.is_directory:
            return [self.item(child, it.revision) for child in it.children]
        data = self.item(it.item, it.revision)
        if key := {"symlink": "target", "submodule": "submodule_git_url"}.get(data["type"]):
            return data | {key: it.content.decode(errors="replace")}
        return data | _encoded(it.content)

    def blob(self, sha: str, content: bytes) -> Json:
        return self._identity("B", "blob", sha) | {"size": len(content)} | _encoded(content)

    def tree(self, it: Listing) -> Json:
        return {
            "sha": it.sha,
            "url": self._object("tree", it.sha),
            "truncated": it.truncated,
            "tree": [self._tree_entry(item) for item in it.items],
        }

    def ref(self, it: Ref) -> Json:
        return {
            "ref": it.name,
            "node_id": self._node_id("REF", it.name),
            "url": f"{self._api}/git/{quote(it.name)}",
            "object": {"type": it.type, "sha": it.sha, "url": self._object(it.type, it.sha)},
        }

    def short_branch(self, it: Ref) -> Json:
        name = it.name.removeprefix(BRANCHES)
        return {"name": name, "commit": self._commit_link(it.sha), "protected": False}

    def branch(self, name: str, tip: Authored) -> Json:
        url = f"{self._api}/branches/{quote(name)}"
        return {
            "name": name,
            "commit": self.commit(tip),
            "_links": {"self": url, "html": f"{self._web}/tree/{quote(name)}"},
            "protected": False,
            "protection": {"enabled": False},
            "protection_url": f"{url}/protection",
        }

    def short_tag(self, it: Ref) -> Json:
        return {
            "name": it.name.removeprefix(TAGS),
            "node_id": self._node_id("REF", it.name),
            "commit": self._commit_link(it.peeled),
            "zipball_url": f"{self._api}/zipball/{quote(it.name)}",
            "tarball_url": f"{self._api}/tarball/{quote(it.name)}",
        }

    def tag_object(self, it: Tag) -> Json:
        kind, sha = it.target_type, it.target
        return self._identity("TA", "tag", it.sha) | {
            "tag": it.name,
            "message": it.message,
            "tagger": _signature(it.tagger),
            "object": {"type": kind, "sha": sha, "url": self._object(kind, sha)},
        }

    def commit_object(self, it: Commit) -> Json:
        return self._identity("C", "commit", it.sha) | {
            "html_url": f"{self._web}/commit/{it.sha}",
            "author": _signature(it.author),
            "committer": _signature(it.committer),
            "message": it.message.rstrip("\n"),
            "tree": {"sha": it.tree, "url": self._object("tree", it.tree)},
            "parents": [self._parent(sha, self._object("commit", sha)) for sha in it.parents],
            "verification": _UNVERIFIED,
        }

    def commit(self, it: Authored) -> Json:
        inner, link = self.commit_object(it.commit), self._commit_link(it.commit.sha)
        outer = {key: inner.pop(key) for key in ("sha", "node_id", "html_url", "parents")}
        return outer | {
            "url": link["url"],
            "comments_url": f"{link['url']}/comments",
            "commit": inner | {"comment_count": 0},
            "author": it.author and user(self._site, it.author),
            "committer": it.committer and user(self._site, it.committer),
            "parents": [self._parent(**self._commit_link(sha)) for sha in it.commit.parents],
        }

    def commit_with_files(self, it: Authored, files: list[FileDiff]) -> Json:
        added, deleted = sum(f.additions for f in files), sum(f.deletions for f in files)
        return self.commit(it) | {
            "stats": {"additions": added, "deletions": deleted, "total": added + deleted},
            "files": [self.file(file, it.commit.sha) for file in files[:MAX_FILES]],
        }

    def comparison(self, it: Comparison, spec: str) -> Json:
        page, ahead_by = f"{self._web}/compare/{quote(spec)}", it.ahead.total
        if ahead_by:
            status = "diverged" if it.behind_by else "ahead"
        else:
            status = "behind" if it.behind_by else "identical"
        return {
            "url": f"{self._api}/compare/{quote(spec)}",
            "html_url": page,
            "permalink_url": f"{self._web}/compare/{it.base.commit.sha}...{it.head_sha}",
            "diff_url": f"{page}.diff",
            "patch_url": f"{page}.patch",
            "base_commit": self.commit(it.base),
            "merge_base_commit": self.commit(it.merge_base),
            "status": status,
            "ahead_by": ahead_by,
            "behind_by": it.behind_by,
            "total_commits": ahead_by,
            "commits": [self.commit(commit) for commit in it.ahead.items],
            "files": [self.file(file, it.head_sha) for file in it.files[:MAX_FILES]],
        }

    def file(self, it: FileDiff, commit: str) -> Json:
        path, entry = printable(it.change.path), it.change.new or it.change.old
        data = {
            "sha": entry and entry.sha,
            "filename": path,
            "status": it.status,
            "additions": it.additions,
            "deletions": it.deletions,
            "changes": it.additions + it.deletions,
            "blob_url": f"{self._web}/blob/{commit}/{quote(path)}",
            "raw_url": f"{self._api}/raw/{quote(path)}?ref={commit}",
            "contents_url": f"{self._api}/contents/{quote(path)}?ref={commit}",
        }
        if it.hunks:
            data["patch"] = it.hunks.decode(errors="replace").removesuffix("\n")
        if it.change.renamed_from:
            data["previous_filename"] = printable(it.change.renamed_from)
        return data

    def _tree_entry(self, it: Item) -> Json:
        mode, sha = it.entry.mode, it.entry.sha
        return {
            "path": printable(it.path),
            "mode": f"{mode:06o}",
            "type": mode.object_type,
            "sha": sha,
            **({"size": it.size} if mode.object_type == "blob" else {}),
            **({} if mode is Mode.SUBMODULE else {"url": self._object(mode.object_type, sha)}),
        }

    def _identity(self, prefix: str, kind: str, sha: str) -> Json:
        return {"sha": sha, "node_id": self._node_id(prefix, sha), "url": self._object(kind, sha)}

    def _node_id(self, prefix: str, key: str) -> str:
        return f"{prefix}_{urlsafe_b64encode(f'{self._repo.id}:{key}'.encode()).decode()}"

    def _object(self, kind: str, sha: str) -> str:
        return f"{self._api}/git/{kind}s/{sha}"

    def _commit_link(self, sha: str) -> Json:
        return {"sha": sha, "url": f"{self._api}/commits/{sha}"}

    def _parent(self, sha: str, url: str) -> Json:
        return {"sha": sha, "url": url, "html_url": f"{self._web}/commit/{sha}"}


def _encoded(content: bytes) -> Json:
    return {"encoding": "base64", "content": encodebytes(content).decode()}


def _signature(who: Signature) -> Json:
    return {"name": who.name, "email": who.email, "date": f"{who.at:%Y-%m-%dT%H:%M:%SZ}"}
