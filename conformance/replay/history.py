"""Finds, in all that a run did, the actions that led to one failure."""

import re
from collections.abc import Iterator
from functools import cached_property

from conformance.client.actions import Action, FileWrite, GitCommand, Request
from conformance.client.transcript import Exchange
from conformance.replay.journal import Journal, is_read, journals
from conformance.world.run import Run

RECENT = 40  # So many actions before a failure are all kept: a read may be what spoils the state.


class History:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._name = re.compile(rf"{run.prefix}(?:-[a-z0-9]+)+")
        self._logins = {account.login.lower() for account in run.accounts}

    def leading_to(self, culprit: Exchange) -> list[Action]:
        """What the culprit's check did, after the set-up that it shares with earlier checks."""
        for journal in self._journals:
            if actions := self._sent(journal.leading_to(culprit)):
                recent = _without_polling(actions)[-RECENT:]
                names = set().union(*map(self._names, recent))
                names |= self._logins_in(recent) | self._working_copies(names)
                earlier = [it for it in actions if it.began < recent[0].began]
                own = [*self._concerning(names, earlier, reads=True), *recent]
                return [*self._shared(names, journal, own[-1].began), *own]
        return []

    @cached_property
    def _journals(self) -> list[Journal]:
        return journals(self._run)

    @cached_property
    def _orgs(self) -> set[str]:
        urls = (it.url for j in self._journals for it in j.actions if isinstance(it, Request))
        return {found[1].lower() for url in urls if (found := re.search("/orgs/([^/?]+)", url))}

    def _sent(self, actions: list[Action]) -> list[Action]:
        """A request to another origin was never sent, and a script must not send it either."""
        owns = self._run.target.owns
        return [it for it in actions if not isinstance(it, Request) or owns(it.url)]

    def _shared(self, names: set[str], own: Journal, before: float) -> list[Action]:
        found: list[Action] = []
        for journal in self._journals:
            writes = [it for it in journal.actions if it.began < before and _took_effect(it)]
            if journal is not own:
                found += self._concerning(names, writes, reads=False)
        return sorted(found, key=lambda it: it.began)

    def _concerning(self, names: set[str], actions: list[Action], reads: bool) -> Iterator[Action]:
        """An action that names nothing, such as accepting by id, goes with the one before it."""
        wanted = False
        for action in actions:
            named = self._names(action)
            if things := named - self._logins - self._orgs:
                wanted = not things.isdisjoint(names)
            elif named & self._orgs:
                wanted = named <= names
            elif named:
                wanted = reads
            if wanted:
                yield action

    def _names(self, action: Action) -> set[str]:
        if isinstance(action, GitCommand | FileWrite):
            words = action.arguments if isinstance(action, GitCommand) else ()
            return {action.folder, *self._name.findall(" ".join(words).lower())}
        text = f"{action.url} {(action.body or b'').decode(errors='replace')}".lower()
        return {*self._name.findall(text), *(it for it in self._logins if it in text)}

    def _working_copies(self, names: set[str]) -> set[str]:
        """Most of what is done in one names only its folder, and not the repository."""
        things = names - self._logins - self._orgs
        commands = (it for j in self._journals for it in j.actions if isinstance(it, GitCommand))
        return {it.folder for it in commands if not things.isdisjoint(self._names(it))}

    def _logins_in(self, actions: list[Action]) -> set[str]:
        """Those who act, or whom a reply names."""
        requests = [it for it in actions if isinstance(it, Request)]
        tokens = {it.headers.get("authorization", "").rpartition(" ")[2] for it in requests}
        return {
            account.login.lower()
            for account in self._run.accounts
            if account.token in tokens or any(account.login.encode() in it.reply for it in requests)
        }


def _took_effect(action: Action) -> bool:
    refused = isinstance(action, Request) and not 200 <= (action.status or 0) < 300
    return not (refused or is_read(action))


def _without_polling(actions: list[Action]) -> list[Action]:
    """Of a read that is repeated to the same answer, the first two and the last."""

    def gist(action: Action) -> object:
        if isinstance(action, Request) and is_read(action):
            return action.url, action.headers, action.body, action.reply
        return id(action)

    gists = list(map(gist, actions))
    return [
        action
        for at, action in enumerate(actions)
        if at < 2 or gists[at - 2 : at + 2] != [gists[at]] * 4
    ]
