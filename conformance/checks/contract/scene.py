"""The real things that generated requests are about. Each is created when first needed."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import cached_property

from conformance.checks.git.files import file_body
from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.git import Git
from conformance.client.sharing import Org, Team, invite, share
from conformance.client.things import Memory, Repo
from conformance.client.wiki import Page, Wiki
from conformance.errors import Unsupported
from conformance.model.levels import Level
from conformance.world.world import World

_LABEL = "topic:deploys"
# What dave and erin can be. Neither can be two of these at once.
_STANDINGS = {"collaborator", "invitation_id", "member", "org_invitation_id"}
_NEEDS = {
    **{standing: standing for standing in _STANDINGS},
    "inviting_repo": "invitation_id",
    "inviting_org": "org_invitation_id",
    **dict.fromkeys(("newcomer", "outsider"), "no standing"),
}


class Setting:
    """What the operations of one group share."""

    def __init__(self, world: World, group: str) -> None:
        self.world, self.group = world, group
        self.alice = world.agent("alice")

    @cached_property
    def org(self) -> Org:
        return self.world.spare_org() if self.group == "orgs" else self.world.org()

    @cached_property
    def erin(self) -> Agent:
        return self.world.outsider_to(self.org)

    @cached_property
    def erins_id(self) -> int:
        return self.erin.http.get("/user").doc().number("id")

    @cached_property
    def repo(self) -> Repo:
        if self.group in ("orgs", "teams"):
            return self.org.create_repo()
        return self.alice.create_repo(has_wiki=True, auto_init=self.group in ("git", "pulls"))

    @cached_property
    def base_branch(self) -> str:
        return self.alice.http.get(self.repo.path).doc().text("default_branch")

    @cached_property
    def first_commit(self) -> str:
        branch = self.alice.http.get(f"{self.repo.path}/branches/{self.base_branch}")
        return branch.doc().text("commit.sha")

    def clear(self) -> None:
        self.world.tidy()
        for name in ("repo", "base_branch", "first_commit"):
            vars(self).pop(name, None)


class Scene:
    """Things that no request has changed yet. Most attributes are named for a path parameter."""

    private = True
    visibility = "private"

    def __init__(self, setting: Setting) -> None:
        self.setting, self.world, self.alice = setting, setting.world, setting.alice
        self.http = self.alice.http
        self.at_exit = ExitStack()

    def conflicts_with(self, wanted: Iterable[str]) -> bool:
        """Whether those attributes need a scene of their own."""
        needed = {_NEEDS[it] for it in wanted if it in _NEEDS}
        return bool(needed and _STANDINGS.intersection(vars(self)) - needed)

    # Accounts

    @property
    def username(self) -> str:
        return self.alice.login

    @cached_property
    def account_id(self) -> int:
        return self.http.get("/user").doc().number("id")

    @property
    def person(self) -> dict[str, str]:
        return {"name": self.alice.login, "email": f"{self.alice.login}@example.invalid"}

    @cached_property
    def fresh_name(self) -> str:
        return self.world.name()

    @cached_property
    def token_id(self) -> int:
        made = self.http.extension("POST", "/user/tokens", json={"name": self.world.name()})
        self.revoke_later(made.doc())
        return made.doc().number("id")

    def revoke_later(self, token: Doc) -> None:
        body = {"id": token.number("id")}
        self.at_exit.callback(self.http.extension, "DELETE", "/user/tokens", json=body)

    # A repository and its collaborators

    @property
    def owner(self) -> str:
        return self.setting.repo.owner

    @property
    def repo(self) -> str:
        return self.setting.repo.name

    @property
    def repository_id(self) -> int:
        return self.setting.repo.id

    @property
    def dave(self) -> Agent:
        return self.world.agent("dave")

    @cached_property
    def newcomer(self) -> str:
        self._remove_dave_later()
        return self.dave.login

    @cached_property
    def collaborator(self) -> str:
        self._remove_dave_later()
        share(self.setting.repo, by=self.alice, to=self.dave, level=Level.READ)
        return self.dave.login

    @cached_property
    def invitation_id(self) -> int:
        self._remove_dave_later()
        id = invite(self.setting.repo, by=self.alice, to=self.dave, level=Level.READ)
        if id is None:
            raise Unsupported("the backend grants access without an invitation")
        return id

    @property
    def inviting_repo(self) -> str:
        _ = self.invitation_id
        return self.repo

    def _remove_dave_later(self) -> None:
        self.at_exit.callback(self.http.delete, self._below(f"/collaborators/{self.dave.login}"))

    # Issues

    @cached_property
    def memory(self) -> Memory:
        return self.alice.remember(
            self.setting.repo, "Deploys freeze on Fridays", "Since the outage"
        )

    @property
    def issue_number(self) -> int:
        return self.memory.number

    @property
    def issue_id(self) -> int:
        return self.memory.id

    @cached_property
    def comment_id(self) -> int:
        return self.alice.comment(self.memory, "Confirmed").id

    @cached_property
    def name(self) -> str:
        self.alice.create_labels(self.setting.repo, name := f"{_LABEL}-{self.world.word()}")
        return name

    @cached_property
    def issue_label(self) -> str:
        self.http.post(f"{self.memory.path}/labels", json={"labels": [self.name]}).expect_ok()
        return self.name

    @cached_property
    def event_id(self) -> int:
        self.alice.forget(self.memory)
        for event in self.http.get(f"{self.memory.path}/events").docs():
            return event.number("id")
        raise Unsupported("the backend lists no event")

    @cached_property
    def milestone_number(self) -> int:
        return self._create("/milestones", title=self.world.word()).number("number")

    # Organizations and teams

    @property
    def org(self) -> str:
        return self.setting.org.login

    @cached_property
    def org_id(self) -> int:
        return self.http.get(self.setting.org.path).doc().number("id")

    @cached_property
    def erin(self) -> Agent:
        self.at_exit.callback(self.setting.org.shut_out, erin := self.setting.erin, verify=False)
        return erin

    @property
    def outsider(self) -> str:
        return self.erin.login

    @property
    def outsider_id(self) -> int:
        _ = self.erin
        return self.setting.erins_id

    @cached_property
    def member(self) -> str:
        self.setting.org.admit(self.erin)
        return self.erin.login

    @cached_property
    def org_invitation_id(self) -> int:
        body = {"invitee_login": self.outsider, "invitee_id": self.outsider_id}
        return self.http.post(f"{self.setting.org.path}/invitations", json=body).doc().number("id")

    @property
    def inviting_org(self) -> str:
        _ = self.org_invitation_id
        return self.org

    @cached_property
    def team(self) -> Team:
        team = self.setting.org.create_team()
        self.at_exit.callback(self.http.delete, team.path)
        return team

    @property
    def team_slug(self) -> str:
        return self.team.slug

    @property
    def team_id(self) -> int:
        return self.team.id()

    @cached_property
    def teammate(self) -> str:
        self.team.add(bob := self.world.agent("bob"))
        return bob.login

    @cached_property
    def granted_repo(self) -> str:
        self.team.grant(self.setting.repo, Level.READ)
        return self.repo

    # Git

    @property
    def base_branch(self) -> str:
        return self.setting.base_branch

    @cached_property
    def dir(self) -> str:
        return self._file.text("content.path").partition("/")[0]

    @property
    def path(self) -> str:
        return self._file.text("content.path")

    @property
    def file_sha(self) -> str:
        return self._file.text("content.sha")

    @property
    def commit_sha(self) -> str:
        return self.setting.first_commit

    @cached_property
    def tree_sha(self) -> str:
        return self.http.get(self._below(f"/git/commits/{self.commit_sha}")).doc().text("tree.sha")

    @cached_property
    def tag_sha(self) -> str:
        clone, tag = Git(self.world, self.alice).clone(self.setting.repo), self.world.word()
        clone.run("tag", "--annotate", "--message", "A release", tag)
        clone.push(tag)
        return clone.sha(tag)

    @cached_property
    def branch(self) -> str:
        name = self.world.word()
        self._create("/git/refs", ref=f"refs/heads/{name}", sha=self.commit_sha)
        return name

    @property
    def ref(self) -> str:
        return f"heads/{self.branch}"

    @cached_property
    def head_sha(self) -> str:
        return self._write(branch=self.branch).text("commit.sha")

    @property
    def head_branch(self) -> str:
        _ = self.head_sha
        return self.branch

    @property
    def basehead(self) -> str:
        return f"{self.base_branch}...{self.head_branch}"

    @cached_property
    def pull_number(self) -> int:
        ends = {"head": self.head_branch, "base": self.base_branch}
        return self._create("/pulls", title="Freeze deploys", **ends).number("number")

    @property
    def merged_pull_number(self) -> int:
        merge = self._below(f"/pulls/{self.pull_number}/merge")
        if not self.http.get(merge).ok:
            self.world.eventually(lambda: self.http.put(merge, json={}).expect_ok())
        return self.pull_number

    @cached_property
    def review_id(self) -> int:
        return self._create(f"/pulls/{self.pull_number}/reviews", body="Not yet").number("id")

    # The wiki

    @cached_property
    def wiki(self) -> Wiki:
        return Wiki.of(self.world, self.alice, self.setting.repo)

    @cached_property
    def page(self) -> Page:
        return self.wiki.write(f"{self.world.word()}/rota", "Alice, then Bob")

    @property
    def slug(self) -> str:
        return self.page.slug

    @property
    def page_sha(self) -> str:
        return self.page.sha

    @property
    def page_shas(self) -> dict[str, str]:
        return {self.slug: self.page_sha}

    @property
    def prefix(self) -> str:
        return self.slug.partition("/")[0]

    @cached_property
    def revision(self) -> str:
        for sha in self.wiki.revisions(self.slug):
            return sha
        raise Unsupported("the backend lists no revision")

    @cached_property
    def page_label(self) -> str:
        self.wiki.label(self.slug, _LABEL)
        return _LABEL

    @cached_property
    def _file(self) -> Doc:
        return self._write()

    def _write(self, **fields: str) -> Doc:
        path = self._below(f"/contents/{self.world.word()}/README.md")
        return self.http.put(path, json=file_body("Deploy any day\n", **fields)).doc()

    def _create(self, below: str, **fields: str) -> Doc:
        return self.http.post(self._below(below), json=fields).doc()

    def _below(self, path: str) -> str:
        return self.setting.repo.path + path
