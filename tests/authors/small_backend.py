"""A backend for the MCP server's memory features, and for nothing else.

It is what an author might write in an afternoon: the standard library alone, in memory, with no
sharing, comments, organizations, wiki, Git or GraphQL. It shares no code with the kit.
"""

import itertools
import json
import math
import re
import secrets
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

NAME = re.compile(r"\w[\w.-]*", re.ASCII)
QUALIFIER = re.compile(r'(?<!\S)(repo|label|state|is):("[^"]+"|[^\s"]+)(?!\S)')
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Each of these characters counts as a word.
WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
ROUTES = []


class Refused(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


@dataclass
class Repo:
    id: int
    owner: dict
    name: str
    description: str | None
    private: bool
    labels: dict = field(default_factory=dict)  # By name, in lower case.
    issues: list = field(default_factory=list)

    @property
    def full_name(self):
        return f"{self.owner['login']}/{self.name}"

    def shown(self):
        names = ("id", "owner", "name", "full_name", "description", "private")
        return {name: getattr(self, name) for name in names}


@dataclass
class Store:
    users: dict = field(default_factory=dict)  # By token.
    repos: dict = field(default_factory=dict)  # By full name, in lower case.
    ids: itertools.count = field(default_factory=lambda: itertools.count(1))


@dataclass
class Call:
    store: Store
    token: str
    query: dict
    raw: bytes

    @property
    def user(self):
        if self.token not in self.store.users:
            raise Refused(401, "Bad credentials")
        return self.store.users[self.token]

    def field(self, name, kind, default=None, required=False):
        try:
            body = json.loads(self.raw or "{}")
            json.dumps(body, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            raise Refused(400, "The body is not JSON") from None
        if not isinstance(body, dict):
            raise Refused(400, "The body is not an object")
        value = body.get(name)
        if (value is not None and not isinstance(value, kind)) or (required and not value):
            raise Refused(422, f"Invalid {name}")
        return default if value is None else value

    def repo(self, full_name):
        user, repo = self.user, self.store.repos.get(full_name.lower())
        if repo is None or repo.owner is not user:
            raise Refused(404, "Not Found")
        return repo

    def issue(self, full_name, number):
        issues = self.repo(full_name).issues
        if not 1 <= int(number) <= len(issues):
            raise Refused(404, "Not Found")
        return issues[int(number) - 1]

    def page(self, items):
        def number(name, default):
            text = self.query.get(name, "")
            return int(text) if text.isdecimal() and int(text) else default

        size = min(number("per_page", 30), 100)
        start = (number("page", 1) - 1) * size
        return list(items)[start : start + size]


def route(method, pattern, status=200):
    def add(handler):
        path = re.compile("/api/v3" + pattern.replace("REPO", "/repos/([^/]+/[^/]+)"))
        ROUTES.append((method, path, status, handler))
        return handler

    return add


def now():
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def add_repo(store, owner, name, description=None, private=True):
    repo = Repo(next(store.ids), owner, name, description, private)
    if not NAME.fullmatch(name) or repo.full_name.lower() in store.repos:
        raise Refused(422, "That name cannot be used")
    store.repos[repo.full_name.lower()] = repo
    return repo


@route("POST", "/agents", 201)
def register(call):
    prefix = call.field("prefix_login", str, required=True)
    if not NAME.fullmatch(prefix):
        raise Refused(422, "Invalid prefix_login")
    user = {"id": next(call.store.ids), "login": f"{prefix}-{secrets.token_hex(3)}", "type": "User"}
    repo = add_repo(call.store, user, call.field("default_repo_name", str, "memory"))
    token = secrets.token_hex(20)
    call.store.users[token] = user
    return {"login": user["login"], "token": token, "repo_full_name": repo.full_name}


@route("GET", "/user")
def current_user(call):
    return call.user


@route("POST", "/user/repos", 201)
def create_repo(call):
    user, name = call.user, call.field("name", str, required=True)
    description, private = call.field("description", str), call.field("private", bool, True)
    return add_repo(call.store, user, name, description, private).shown()


@route("GET", "/user/repos")
def list_repos(call):
    user = call.user
    return call.page(repo.shown() for repo in call.store.repos.values() if repo.owner is user)


@route("GET", "REPO")
def get_repo(call, name):
    return call.repo(name).shown()


@route("POST", "REPO/labels", 201)
def create_label(call, name):
    labels, label = call.repo(name).labels, call.field("name", str, required=True)
    if label.lower() in labels:
        raise Refused(422, "The label exists")
    labels[label.lower()] = {
        "id": next(call.store.ids),
        "name": label,
        "color": call.field("color", str, "ededed"),
        "description": call.field("description", str),
    }
    return labels[label.lower()]


@route("GET", "REPO/labels")
def list_labels(call, name):
    return call.page(call.repo(name).labels.values())


def changes_to(issue, call, repo):
    """All are checked before any is made."""
    changes = {name: call.field(name, str, issue[name]) for name in ("title", "body", "state")}
    if not changes["title"] or changes["state"] not in ("open", "closed"):
        raise Refused(422, "Invalid title or state")
    if (names := call.field("labels", list)) is not None:
        keys = dict.fromkeys(str(name).lower() for name in names)
        if not keys.keys() <= repo.labels.keys():
            raise Refused(422, "Unknown label")
        changes["labels"] = [repo.labels[key] for key in keys]
    return changes | {"updated_at": now()}


@route("POST", "REPO/issues", 201)
def create_issue(call, name):
    repo = call.repo(name)
    issue = {"id": next(call.store.ids), "number": len(repo.issues) + 1, "user": call.user}
    issue |= {"title": "", "body": "", "state": "open", "labels": [], "created_at": now()}
    repo.issues.append(issue | changes_to(issue, call, repo))
    return repo.issues[-1]


@route("GET", r"REPO/issues/(\d+)")
def get_issue(call, name, number):
    return call.issue(name, number)


@route("PATCH", r"REPO/issues/(\d+)")
def edit_issue(call, name, number):
    issue = call.issue(name, number)
    issue |= changes_to(issue, call, call.repo(name))
    return issue


def matching(repo, state, labels):
    wanted = {label.lower() for label in labels if label}
    return [
        issue
        for issue in reversed(repo.issues)
        if state in ("all", issue["state"])
        and wanted <= {label["name"].lower() for label in issue["labels"]}
    ]


@route("GET", "REPO/issues")
def list_issues(call, name):
    state, labels = call.query.get("state", "open"), call.query.get("labels", "").split(",")
    return call.page(matching(call.repo(name), state, labels))


def words_in(text):
    return set(WORD.findall(text.casefold()))


@route("GET", "/search/issues")
def search(call):
    """Issues that share a word with the prompt. Rare words count for more."""
    query = call.query.get("q", "")
    qualifiers = [(name, value.strip('"')) for name, value in QUALIFIER.findall(query)]
    last = dict(qualifiers)
    labels = [value for name, value in qualifiers if name == "label"]
    issues = matching(call.repo(last.get("repo", "")), last.get("state", "all"), labels)
    asked = words_in(QUALIFIER.sub(" ", query))
    shared = [asked & words_in(f"{issue['title']} {issue['body']}") for issue in issues]

    def score(words):
        return sum(math.log(1 + len(issues) / sum(word in it for it in shared)) for word in words)

    ranked = sorted(zip(shared, issues, strict=True), key=lambda pair: -score(pair[0]))
    hits = [issue for words, issue in ranked if words or not asked]
    return {"total_count": len(hits), "incomplete_results": False, "items": call.page(hits)}


def answer(store, method, target, token, raw):
    url = urlsplit(target)
    call = Call(store, token, dict(parse_qsl(url.query)), raw)
    try:
        for verb, pattern, status, handler in ROUTES:
            if verb == method and (found := pattern.fullmatch(url.path)):
                return status, handler(call, *found.groups())
        raise Refused(404, "Not Found")
    except Refused as refusal:
        return refusal.status, {"message": refusal.message}


class Handler(BaseHTTPRequestHandler):
    def reply(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        token = token if scheme.lower() in ("token", "bearer") else ""
        with self.server.lock:
            status, body = answer(self.server.store, self.command, self.path, token, raw)
            content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = reply  # noqa: N815

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def small_backend():
    """Its URL, on a free loopback port."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.store, server.lock = Store(), threading.Lock()
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
