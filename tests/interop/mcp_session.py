"""Agents that use every feature of the real MCP server, and what it tells them."""

import json
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from tests.interop.tools import program

DETAILS = [
    "Deploys freeze on Fridays, since the outage",
    'Quote "a < b & c" as is:\n  indented  \n\n\ttabbed, cafe\u0301, \U0001f9e0',
    "部署前先预热缓存",
    "A long runbook. " * 1500 + "Its last word is zebra",
]
PROMPTS = [
    "freeze",
    "OUTAGE",
    "zebra",
    "when do we freeze the deploys of this project?",
    'why is "freeze (NOT thaw) -y OR note: this',
    "部署之前要做什么",
    "freeze " + "and then some more words " * 55,
    "unheardof",
    "stale freeze state:closed",
    "freeze label:kind:skill",
]


class Agent:
    """One MCP server over stdio. Its whole environment is ours, so it knows no other host."""

    def __init__(self, session, name):
        self.session, self.name = session, name
        self.home = Path(session.stack.enter_context(tempfile.TemporaryDirectory()))
        env = {"CLAWMEM_BASE_URL": session.url, "CLAWMEM_STATE_DIR": str(self.home)}
        env["CLAWMEM_AGENT_PREFIX"] = name
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        process = subprocess.Popen([program("node"), session.script], env=env, **pipes)
        self.process = session.stack.enter_context(process)  # It stops when stdin closes.
        self.ask("memory_repos")
        route = json.loads((self.home / "state.json").read_text()).get("route") or {}
        self.login, self.repo = route.get("login", "nobody"), route.get("defaultRepo", "no/repo")
        session.names[self.login] = name

    def send(self, tool, **arguments):
        call = {"name": tool, "arguments": arguments | {"confirmed": True}}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def receive(self):
        reply = json.loads(self.process.stdout.readline())
        return "an error" if "error" in reply else reply["result"]["content"][0]["text"]

    def ask(self, tool, **arguments):
        self.send(tool, **arguments)
        return self.receive()

    def store_at_once(self, count):
        for number in range(count):
            self.send("memory_store", detail=f"One of several: {number}")
        openings = sorted(self.receive().splitlines()[0] for _ in range(count))
        self.session.heard.append((f"{self.name}: {count} stores at once", " ".join(openings)))

    def __call__(self, tool, **arguments):
        text = self.ask(tool, **arguments)
        self.session.heard.append((f"{self.name}: {tool} {arguments}"[:160], text))
        return text

    def team(self, tool, **arguments):
        return self(f"collaboration_{tool}", **arguments)

    def admin(self, action, **params):
        return self.team("admin_invoke", action=action, params=params)

    def answer(self, kind, verb):
        found = re.search(r"#(\d+)", self.team(f"user_{kind}_invitations"))
        self.team(f"user_{kind}_invitation_{verb}", invitationId=found and int(found[1]))
        self.team(f"user_{kind}_invitations")

    def remember(self):
        for detail, kind in zip(DETAILS, ("lesson", "skill", "lesson", None), strict=True):
            self.ask("memory_store", detail=detail, kind=kind, topics=["ops", detail[:4]])
        self.ask("issue_create", title="Not a memory: freeze", labels=["queue:task"])

    def tries(self, repo):
        self("memory_repos")
        self("memory_repo_set_default", repo=repo)
        self("memory_recall", query="freeze")
        self("memory_list", kind="lesson")
        self("memory_get", memoryId=1)
        self("memory_store", detail=f"Note {len(self.session.heard)}", topics=["guest"])
        self("memory_update", memoryId=1, title=f"Title {len(self.session.heard)}")


def bootstrap(alice, bob, _carol):
    alice("memory_repos")
    alice("memory_repo_create", name="project", description="Ours")
    alice("memory_repo_create", name="project")
    alice("memory_repo_create", name="seeded", autoInit=True, private=False)
    alice("memory_repos")
    bob("memory_repos")


def store(alice, *_):
    for number, detail in enumerate(DETAILS, 1):
        alice("memory_store", detail=detail, kind="lesson", topics=["ops", "Release Train"])
        alice("memory_store", detail=detail, topics=["again"])
        alice("memory_get", memoryId=number)
    alice("memory_store", detail="Titled", title="Two\nlines, " + "long " * 40)
    alice("memory_store", detail=DETAILS[2] * 20)
    alice.store_at_once(8)


def recall(alice, bob, _carol):
    alice.remember()
    bob.ask("memory_store", detail="Bob's own freeze")
    alice.ask("memory_store", detail="A stale freeze")
    alice.ask("memory_forget", memoryId=6)
    for prompt in PROMPTS:
        alice("memory_recall", query=prompt)
    for filters in ({}, {"kind": "lesson", "topic": "depl"}, {"topic": "none"}, {"limit": 2}):
        alice("memory_list", **filters)
    for status in ("active", "stale", "all"):
        alice("memory_list", status=status)
        alice("memory_get", ref="stale freeze", status=status)
    alice("memory_get", memoryId=2)
    alice("memory_get", memoryId=99)
    alice("memory_labels")


def update(alice, *_):
    alice.remember()
    alice("memory_update", memoryId=1, detail="Deploys thaw on Mondays", topics=["new"])
    alice("memory_update", memoryId=2, title="Quoting", kind="convention")
    alice("memory_update", memoryId=3, detail=DETAILS[1])
    alice("memory_update", memoryId=3, detail=DETAILS[3] + " too", topics=[])
    for word in ("thaw", "outage", "Quoting"):
        alice("memory_recall", query=word)


def forget(alice, *_):
    alice.remember()
    for _ in range(2):
        alice("memory_forget", memoryId=1)
    alice("memory_recall", query="freeze")
    alice("memory_get", memoryId=1)
    alice("memory_store", detail=DETAILS[0])


def share(alice, bob, carol):
    alice.remember()
    for level, verb in (("write", "decline"), ("read", "accept"), ("write", ""), ("admin", "")):
        alice.team("repo_collaborator_set", username=bob.login, permission=level)
        alice.team("repo_invitations")
        if verb:
            bob.answer("repo", verb)
        alice.team("repo_collaborators")
        bob.tries(alice.repo)
    bob.team("repo_collaborator_set", username=carol.login, permission="read")
    alice.team("repo_access_inspect")
    for guest in (bob, carol):
        alice.team("repo_collaborator_remove", username=guest.login)
        guest.team("user_repo_invitations")
        guest.tries(alice.repo)


def teams(alice, bob, carol):
    org = f"org-{alice.login}"
    repo, crew = f"{org}/shared", {"org": org, "teamSlug": "night-crew"}
    alice.admin("org_create", login=org, name="Ours", defaultPermission="none")
    alice.admin("org_repo_create", org=org, name="shared", description="All", hasIssues=True)
    alice("memory_repo_set_default", repo=repo)
    alice.remember()
    for name in ("Night Crew", "others"):
        alice.admin("team_create", org=org, name=name, description="A team")
    for guest, role, verb in ((bob, "member", "decline"), (bob, "member", "accept")):
        alice.team("org_invitation_create", org=org, inviteeLogin=guest.login, role=role)
        alice.admin("org_invitations_list", org=org)
        alice.admin("org_membership", org=org, username=guest.login)
        guest.answer("org", verb)
        guest.admin("orgs_list")
        guest.tries(repo)
    alice.team("team_membership_set", **crew, username=bob.login, role="maintainer")
    for level in ("read", "write"):
        alice.team("team_repo_set", **crew, repo=repo, permission=level)
        alice.team("team_repos", **crew)
        bob.tries(repo)
    _tasks(alice, bob)
    alice.admin("team_update", **crew, description="Changed")
    for slug in ("night-crew", "others"):
        alice.team("team", org=org, teamSlug=slug)
        alice.team("team_members", org=org, teamSlug=slug)
    alice.team("repo_collaborator_set", username=carol.login, permission="read")
    carol.answer("repo", "accept")
    alice.team("repo_access_inspect", username=bob.login)
    _partings(alice, bob, carol, crew, repo)


def _tasks(alice, bob):
    alice("issue_create", title="A task", body=f"For @{bob.login}", assignees=[alice.login])
    done = bob("issue_create", title="Done", state="closed", stateReason="not_planned")
    number = int(found[1]) if (found := re.search(r"#(\d+)", done)) else 0
    bob("issue_update", issueNumber=number, state="open", labels=["a"], assignees=[bob.login])
    alice("issue_comment_add", issueNumber=number, body="First")
    time.sleep(1.1)  # Times are whole seconds.
    past, future = {"since": f"{datetime.now(UTC):%FT%TZ}"}, {"since": "2999-01-01T00:00:00Z"}
    for author, body in ((bob, DETAILS[1]), (alice, "A long log. " * 25_000)):
        author("issue_comment_add", issueNumber=number, body=body)
    bob("issue_comment_add", issueNumber=number, body="To nothing", replyToCommentId=10**9)
    newest = {"sort": "created", "direction": "desc"}
    for options in ({}, newest, past, future, {"threaded": True}, {"limit": 2}):
        bob("issue_comments_list", issueNumber=number, **options)
    people = ({part: bob.login} for part in ("assignee", "creator", "mentioned"))
    orders = ({"sort": "comments"}, {"sort": "created", "direction": "asc"})
    for options in (*people, *orders, past, future, {"labels": ["a"]}):
        alice("issue_list", **options)
    alice("issue_update", issueNumber=number, state="closed", labels=[], locked=True)
    alice("issue_get", issueNumber=number)


def _partings(alice, bob, carol, crew, repo):
    org, bobs = crew["org"], {"username": bob.login}
    alice.team("team_repo_remove", **crew, repo=repo)
    bob.tries(repo)
    alice.team("team_repo_set", **crew, repo=repo, permission="write")
    alice.team("team_membership_remove", **crew, **bobs)
    bob.tries(repo)
    alice.team("team_membership_set", **crew, **bobs, role="member")
    alice.admin("team_delete", **crew)
    alice.team("teams", org=org)
    bob.tries(repo)
    invite = {"org": org, "inviteeLogin": carol.login, "role": "owner", "expiresInDays": 7}
    found = re.search(r"#(\d+)", alice.team("org_invitation_create", **invite))
    alice.admin("org_invitation_revoke", org=org, invitationId=found and int(found[1]))
    carol.team("user_org_invitations")
    alice.team("org_invitation_create", **invite)
    carol.answer("org", "accept")
    alice.admin("org_members_list", org=org, role="admin")
    alice.admin("org_member_remove", org=org, **bobs)
    alice.admin("org_membership_remove", org=org, username=carol.login)
    alice.admin("org_members_list", org=org)
    carol.tries(repo)
    alice.admin("repo_rename", repo=repo, newName="renamed")
    alice.admin("repo_transfer", repo=alice.repo, newOwner=org, newRepoName="moved")
    alice.tries(f"{org}/renamed")


FEATURES = (bootstrap, store, recall, update, forget, share, teams)


class Session:
    def __init__(self, script, url, stack):
        self.script, self.url, self.stack = script, url, stack
        self.names, self.heard = {}, []

    def plain(self, text):
        """Without what differs between two sessions on one server."""
        for login in sorted(self.names, key=len, reverse=True):
            text = text.replace(login, self.names[login])
        text = re.sub(r"\d{4}-\d\d-\d\d(T[\d:.]+Z)?", "TIME", text)
        return re.sub(r"(?<=nvitation )#\d+|#\d+(?= \S* ?→)", "#ID", text)


def heard(script, url, feature):
    """Each call that three new agents make in using `feature`, with its answer."""
    with ExitStack() as stack:
        session = Session(script, url, stack)
        feature(*(Agent(session, name) for name in ("alice", "bob", "carol")))
        return [(session.plain(call), session.plain(text)) for call, text in session.heard]
