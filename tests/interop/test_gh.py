"""The real gh, as an ordinary user, set up as docs/clients.md says: the server is its proxy."""

import json
import re
import shlex
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from conformance.client.gh import environment
from tests.interop.tools import program, without_root
from tests.server.graphql.asking import on_repo
from tests.server.graphql.furnishing import branch_off, furnish


class Shell:
    """Runs a command line in an agent's home. Calling it must succeed, and gives the output."""

    def __init__(self, home, env):
        self.home, self._options = home, {"env": env, **without_root(home)}

    def attempt(self, line, folder=""):
        return subprocess.run(
            shlex.split(line),
            cwd=self.home / folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
            **self._options,
        )

    def __call__(self, line, folder=""):
        done = self.attempt(line, folder)
        assert done.returncode == 0, f"{line}: {done.stderr}"
        return done.stdout.strip()

    def refused(self, line):
        done = self.attempt(line)
        assert done.returncode != 0, line
        return done.stderr

    def json(self, line):
        return json.loads(self(line))

    def column(self, line, position=0):
        return [row.split("\t")[position] for row in self(line).splitlines()]


@pytest.fixture(scope="module")
def shell_of(server):
    with ExitStack() as stack:
        programs = Path(stack.enter_context(TemporaryDirectory()))
        programs.chmod(0o755)
        shutil.copy(program("gh"), programs)  # The checkout may be closed to other users.
        dead_end = stack.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))  # Never listening, so it refuses.
        refusing = "http://{}:{}".format(*dead_end.getsockname())

        def shell_of(agent, repo=None):
            home = Path(stack.enter_context(TemporaryDirectory()))
            env = environment(home, agent.login, agent.token, server.url, refusing)
            env |= {"PATH": f"{programs}:{env['PATH']}"} | ({"GH_REPO": repo} if repo else {})
            return Shell(home, env)

        yield shell_of


@pytest.fixture
def sh(shell_of, alice):
    return shell_of(alice, alice.repo)


def names(items, key="name"):
    return [item[key] for item in items]


def test_auth_status_without_root(sh, alice):
    assert sh("id -u") != "0"
    assert f"account {alice.login}" in sh("gh auth status -h github.localhost")


def test_api_pages_through_rest_and_graphql(sh, alice):
    for title in "abc":
        alice.remember(title)
    page = "nodes { title } pageInfo { hasNextPage endCursor }"
    query = on_repo(alice, f"issues(first: 2, after: $endCursor) {{ {page} }}")
    graphql = f"graphql -f query='query($endCursor: String) {query}'"

    assert sh(f"gh api --paginate repos/{alice.repo}/issues?per_page=2 -q .[].title") == "c\nb\na"
    assert sh(f"gh api --paginate {graphql} -q .data[].issues.nodes[].title") == "a\nb\nc"


def test_repo_create_view_list_and_clone(shell_of, alice):
    sh, org = shell_of(alice), alice.create_org()
    notes = f"{alice.login}/notes"

    assert (
        sh("gh repo create plain --public -d Open")
        == f"http://github.localhost/{alice.login}/plain"
    )
    sh(f"gh repo create {notes} --private --add-readme -d 'What we know'")
    sh(f"gh repo create {org}/team --private")

    plain = alice.get(f"/repos/{alice.login}/plain")
    assert (plain["private"], plain["description"], plain["has_wiki"]) == (False, "Open", True)
    assert alice.get(f"/repos/{org}/team")["private"]
    assert re.search(r"description:\tWhat we know\n--\n# notes", sh(f"gh repo view {notes}"))
    assert sh.column("gh repo list") == [notes, plain["full_name"], alice.repo]
    assert sh.column("gh repo list --visibility public") == [plain["full_name"]]
    assert sh.column("gh repo list --no-archived --visibility public") == [plain["full_name"]]
    assert sh.column(f"gh repo list {org}") == [f"{org}/team"]
    assert sh("gh org list") == org
    sh(f"gh repo clone {notes}")
    assert (sh.home / "notes" / "README.md").read_text().startswith("# notes")


def test_label_create_list_edit_and_delete(sh, alice):
    sh("gh label create type:memory -c 1d76db -d Memories")
    sh("gh label create kind:lesson -c 000000")
    assert "already exists" in sh.refused("gh label create kind:lesson")
    sh("gh label create kind:lesson -c ffffff --force")

    assert sh("gh label list") == "type:memory\tMemories\t#1d76db\nkind:lesson\t\t#ffffff"
    assert sh.column("gh label list --sort name") == ["kind:lesson", "type:memory"]
    assert sh.column("gh label list --search memories") == ["type:memory"]

    sh("gh label edit kind:lesson --name kind:skill")
    sh("gh label delete type:memory --yes")
    assert names(alice.get(f"{alice.path}/labels")) == ["kind:skill"]


def test_an_issue_from_creation_to_deletion(sh, alice):
    path = f"{alice.path}/issues/1"
    for name in ("type:memory", "kind:lesson"):
        alice.post(f"{alice.path}/labels", name=name)
    alice.post(f"{alice.path}/milestones", title="Launch")

    url = sh("gh issue create -t 'No Friday deploys' -b '先问 Zoë' -l type:memory -a @me -m Launch")
    assert url == f"http://github.localhost/{alice.repo}/issues/1"
    made = alice.get(path)
    assert (made["body"], names(made["labels"])) == ("先问 Zoë", ["type:memory"])
    assert (made["assignee"]["login"], made["milestone"]["title"]) == (alice.login, "Launch")
    assert re.search("(?s)title:\tNo Friday deploys\nstate:\tOPEN.*先问 Zoë", sh("gh issue view 1"))

    sh("gh issue edit 1 -t Freeze --add-label kind:lesson --remove-label type:memory")
    sh("gh issue edit 1 --remove-assignee @me --remove-milestone")
    edited = alice.get(path)
    assert (edited["title"], edited["body"]) == ("Freeze", "先问 Zoë")
    assert names(edited["labels"]) == ["kind:lesson"]
    assert (edited["assignees"], edited["milestone"]) == ([], None)

    assert sh("gh issue comment 1 -b Confirmd").startswith(f"{url}#issuecomment-")
    sh("gh issue comment 1 --edit-last -b Confirmed")
    assert "Confirmed" in sh("gh issue view 1 --comments")

    sh("gh issue close 1 -r 'not planned' -c Outdated")
    assert alice.get(path)["state_reason"] == "not_planned"
    assert names(alice.get(f"{path}/comments"), "body") == ["Confirmed", "Outdated"]
    sh("gh issue reopen 1")
    sh("gh issue lock 1 -r resolved")
    assert [alice.get(path)[it] for it in ("state", "active_lock_reason")] == ["open", "resolved"]

    sh("gh issue delete 1 --yes")
    assert alice.status("GET", path) == 404
    assert "Could not resolve" in sh.refused("gh issue view 1")


def test_issue_list_and_search(sh, alice):
    alice.remember("Deploys freeze on Fridays", labels=["type:memory", "kind:lesson"])
    alice.remember("Warm the cache", labels=["type:memory"], assignees=[alice.login])
    alice.remember("Deploys failed once", labels=["type:memory"], state="closed")

    assert sh.column("gh issue list") == ["2", "1"]
    assert sh.column("gh issue list -s closed") == ["3"]
    assert sh.column("gh issue list -a @me") == ["2"]
    assert sh.column("gh issue list -l type:memory -l kind:lesson") == ["1"]
    assert sh.column("gh issue list -s all -S 'deploys on Fridays' -L 1") == ["1"]
    assert "Warm the cache" in sh("gh issue status")
    search = f"gh search issues when do deploys freeze --repo {alice.repo} --label type:memory"
    assert sh.column(search, 1) == ["1", "3"]
    assert sh.column(f"{search} --state open", 3) == ["Deploys freeze on Fridays"]


def test_lists_longer_than_a_page(sh, alice):
    for _ in range(105):
        alice.remember(labels=["type:memory"])
        alice.post(f"{alice.path}/issues/1/comments", body="Again")
    newest_first = [str(number) for number in range(105, 0, -1)]

    assert sh.column("gh issue list -L 200") == newest_first
    assert sh.column("gh issue list -L 200 -l type:memory") == newest_first
    assert len(set(names(sh.json("gh issue view 1 --json comments")["comments"], "id"))) == 105


def test_a_pull_request_from_a_clone_to_its_merge(shell_of, alice, bob):
    path, author, reviewer = f"{alice.path}/pulls/1", shell_of(alice), shell_of(bob, alice.repo)
    alice.share(bob, "write")
    branch_off(alice, "other")
    author(f"gh repo clone {alice.repo}")
    author("git checkout -b lesson", "memory")
    author("sh -c 'echo Warm the cache > lesson.md && git add lesson.md'", "memory")
    author("git -c user.name=A -c user.email=a@example.invalid commit -m Learn", "memory")
    author("git push -u origin lesson", "memory")

    url = author("gh pr create -t 'Add a lesson' -b 'From today'", "memory")
    assert url == f"http://github.localhost/{alice.repo}/pull/1"
    assert "Add a lesson" in author("gh pr status", "memory")
    assert reviewer("gh pr list").startswith("1\tAdd a lesson\tlesson\tOPEN")
    assert re.search("(?s)additions:\t1\n.*From today", reviewer("gh pr view lesson"))
    assert "+Warm the cache" in reviewer("gh pr diff 1")

    reviewer("gh pr review 1 --approve -b Good")
    assert names(alice.get(f"{path}/reviews"), "state") == ["APPROVED"]
    assert f"{bob.login} (Approved)" in reviewer("gh pr view 1")

    author("gh pr merge --squash --delete-branch", "memory")
    assert alice.get(path)["merged"]
    assert names(alice.get(f"{alice.path}/branches")) == ["main", "other"]
    assert author("git show main:lesson.md", "memory") == "Warm the cache"
    assert reviewer.column("gh pr list -s merged") == ["1"]


def test_pr_edit_comment_close_and_reopen(sh, alice):
    path = f"{alice.path}/pulls/1"
    branch_off(alice, "lesson")
    branch_off(alice, "other")
    alice.post(f"{alice.path}/labels", name="kind:skill")

    sh("gh pr create -H lesson -B main -t Draft -b Text --draft -a @me")
    assert alice.get(path)["draft"]
    sh("gh pr ready 1")
    sh("gh pr edit 1 -t Ready -B other --add-label kind:skill")
    edited = alice.get(path)
    assert (edited["title"], edited["draft"], edited["base"]["ref"]) == ("Ready", False, "other")
    assert sh.column("gh pr list -l kind:skill -a @me") == ["1"]

    sh("gh pr comment 1 -b Later")
    sh("gh pr close 1")
    assert alice.get(path)["state"] == "closed"
    sh("gh pr reopen 1")
    assert alice.get(path)["state"] == "open"
    assert names(alice.get(f"{alice.path}/issues/1/comments"), "body") == ["Later"]


@pytest.mark.parametrize(
    ("command", "thing"),
    [
        ("issue view 1", "issue"),
        ("issue list", "issue"),
        ("issue list -l topic", "issue"),
        ("pr view 2", "pull"),
        ("pr list", "pull"),
        ("repo view {repo}", "repo"),
        ("repo list", "repo"),
        ("label list", "label"),
    ],
)
def test_json_takes_every_field_that_gh_offers(sh, alice, command, thing):
    expected = getattr(furnish(alice), thing)
    command = f"gh {command.format(repo=alice.repo)} --json"
    offered = re.findall(r"^  (\w+)$", sh.refused(command), re.MULTILINE)

    printed = sh.json(f"{command} {','.join(offered)}")

    [printed] = printed if isinstance(printed, list) else [printed]
    assert sorted(printed) == sorted(offered)
    assert printed["id"] == expected["node_id"]


def test_refusals_reach_the_user(shell_of, alice, bob):
    sh = shell_of(bob, alice.repo)
    alice.remember("Kept")

    assert "Could not resolve to a Repository" in sh.refused("gh issue list")
    alice.share(bob, "read")
    assert "write access" in sh.refused("gh issue close 1")
    assert sh.column("gh issue list", 2) == ["Kept"]
