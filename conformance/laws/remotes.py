"""Sends the model's fetches and pushes, with git or by hand."""

import re
from collections.abc import Callable
from functools import cached_property

from conformance.client.agent import Agent
from conformance.client.git import Clone, Git, Store, remote_url
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.client.wire import ZERO, Wire, sent_a_pack, update_accepted, whole_pack
from conformance.errors import setting_up
from conformance.laws.answers import Answer
from conformance.model.requests import Fetch, Push
from conformance.world.world import World


class Remotes:
    def __init__(self, world: World, repo: Callable[[], Repo], owner: Callable[[], Agent]) -> None:
        self._world, self._repo, self._owner = world, repo, owner
        self._tips: dict[Store, str] = {}  # A branch's commit, when it was last asked for.
        self._prepared: dict[str, tuple[Clone, str, str, str]] = {}
        self._wiki: Clone | None = None

    @cached_property
    def work_tree(self) -> Clone:
        """The owner's, which every look at the refs keeps supplied with their commits."""
        work = Git(self._world, self._owner()).start(self._repo())
        work.run("config", "protocol.version", "0")  # It takes one request less.
        return work

    def forget(self) -> None:
        """A write was accepted. Until then, everyone can try with the same commits."""
        self._tips.clear()
        self._prepared.clear()
        self._wiki = None

    def fetch(self, fetch: Fetch, agent: Agent) -> Answer:
        store = Store[fetch.store.upper()]
        if fetch.by_hand:
            reply = self._wire(store, agent).want(self._tip(store))
            return _answer(reply, sent_a_pack(reply))
        outcome = Git(self._world, agent).try_clone(self._repo(), store).outcome
        return Answer(outcome.ok, outcome.refused, {}, outcome)

    def push(self, push: Push, agent: Agent) -> Answer:
        store = Store[push.store.upper()]
        if repr(push) not in self._prepared:
            self._prepared[repr(push)] = self._prepare(push)
        work, ref, old, new = self._prepared[repr(push)]
        if push.by_hand:
            reply = self._wire(store, agent).update(ref, old, new, whole_pack(work, new))
            return _answer(reply, update_accepted(reply))
        git = Git(self._world, agent)
        outcome = git.borrow(work).try_remote("push", git.url(self._repo(), store), f"{new}:{ref}")
        return Answer(outcome.ok, outcome.refused, {}, outcome)

    def _prepare(self, push: Push) -> tuple[Clone, str, str, str]:
        """A work tree, the ref, and its old and new values."""
        if push.store == "wiki":
            if self._wiki:
                self._wiki.run("reset", "--quiet", "--hard", "@{upstream}")
            work = self._wiki or Git(self._world, self._owner()).clone(self._repo(), Store.WIKI)
            self._wiki = work
            ref, old = f"refs/heads/{work.branch}", work.sha()
            return work, ref, old, work.commit(push.changes or {}, push.message)
        work, new = self.work_tree, ""
        if push.changes is not None and push.ref.startswith("tags/"):
            new = push.ref.partition("/")[2]
            work.run("tag", "--force", "-a", "--message", push.message, new, str(push.start))
        elif push.changes is not None:
            if push.start:
                work.run("switch", "--quiet", "--detach", push.start)
            if push.merging:  # The model says what the merge changes.
                work.run("merge", "--strategy=ours", "--no-ff", "--no-commit", push.merging)
            new = work.commit(push.changes, push.message)
        return work, f"refs/{push.ref}", ZERO, new

    def _tip(self, store: Store) -> str:
        def newest() -> str:
            reply = self._wire(store, self._owner()).discover().expect_ok()
            if found := re.search(r"([0-9a-f]{40}) refs/heads/", reply.text):
                return found[1]
            raise reply.violation("a branch")

        if store not in self._tips:
            with setting_up(store.cloning):
                lags = store is Store.HISTORY
                self._tips[store] = self._world.eventually(newest) if lags else newest()
        return self._tips[store]

    def _wire(self, store: Store, agent: Agent) -> Wire:
        return Wire(agent, remote_url(self._world.target, self._repo(), store))


def _answer(reply: Reply, accepted: bool) -> Answer:
    """The smart protocol may refuse within a 200."""
    return Answer(accepted, not (accepted or reply.crashed), {}, reply)
