"""Reads a scene's state, each kind of thing through its plainest door."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from conformance.errors import SetupFailed, Violation
from conformance.laws import commits
from conformance.laws.findings import violation_for
from conformance.laws.scene import Listing, Scene
from conformance.model.derived import DERIVED, level_through_org
from conformance.model.differences import at_a_door
from conformance.model.events import event_in
from conformance.model.levels import Level
from conformance.model.queries import issues, pulls, read_state, sharing, siblings, wiki
from conformance.model.query import Choice, Query
from conformance.model.requests import Call
from conformance.model.shapes import Shape, at
from conformance.model.state import ORG, REPO, Fields, Key, Missing, State

Things = dict[Key, Fields]
_REMOTE = {"repo", "label", "milestone"}  # Read after a step only if it involves them.
_TOUCHED = {"issue", "page"}  # A write to another kind may rightly move their times.
_GONE = (301, 307, 403, 404, 410)
_EVENTS = replace(
    issues.TIMELINE,
    shape=Shape("log", "", {"id": at("id"), "event": event_in}),
    items="",
    requirement="",
)


class Unseen(Exception):
    """A kind of thing cannot be read."""

    def __init__(self, requirement: str, violation: Violation) -> None:
        self.requirement, self.violation = requirement, violation


def look(
    scene: Scene,
    expected: State,
    kinds: Collection[str],
    after: Sequence[Key] = (),
    *,
    is_repeat: bool = False,
    trusting: bool = False,  # What has been read since the last write.
) -> State:
    """`expected` says where to look and names what is new. It stands for what cannot be read.

    `after` is what a step was about. Any other thing is then read anew only if its list entry has
    changed, and other kinds not at all if a step of this sort has been judged before. What that
    misses, such as an old revision, is left to the chapter's last look.
    """
    if not trusting:
        scene.forget()
    looking = (_Glance if scene.glances else _Look)(scene, expected.settled())
    if after and scene.world.run.selection.depth != "deep":
        looking.step_kind = after[0].kind
        moved = (
            key for key in {**expected, **scene.state} if expected.get(key) != scene.state.get(key)
        )
        remote = set(kinds) - _TOUCHED if is_repeat else _REMOTE
        near = {key.kind for key in (*after, *moved)}
        near |= {"log"} if looking.step_kind in ("label", "milestone") else set()
        kinds = set(kinds) - (remote - near)
        looking.reads_timelines = "log" in kinds and "log" not in scene.lacking
        looking.bystanders = {key for key, it in scene.state.items() if expected.get(key) == it} - {
            *after
        }
    for kind, reader in _READERS.items():
        if kind not in kinds:
            continue
        try:
            looking.take(kind, reader(looking))
            scene.lacking.pop(kind, None)
        except Unseen as unseen:
            cause = scene.blame(unseen.requirement, unseen.violation, symptom=f"reading {kind}")
            scene.lacking[kind] = cause
        except Missing:
            continue  # What holds such things is gone.
    return looking.state


class _Look:
    def __init__(self, scene: Scene, state: State) -> None:
        self.scene, self.state = scene, state
        self.step_kind, self.reads_timelines = "", False
        self.bystanders: set[Key] = set()
        self.unchanged: set[Key] = set()  # Bystanders, as their lists show them.

    def take(self, kind: str, things: Things) -> None:
        stored = {
            key: Fields({k: v for k, v in it.items() if k not in DERIVED})
            for key, it in things.items()
        }
        kept = {
            key: stored.get(key, it)
            for key, it in self.state.items()
            if key.kind != kind or key in stored
        }
        self.state = State(kept | stored)

    def ask(self, query: Query, subject: Key = REPO, *choices: Choice) -> Listing:
        listing = self.scene.ask(query, self.state, subject, choices or None)
        if listing.things is None and query.single and listing.answer.status in _GONE:
            return Listing([], listing.answer)
        if listing.things is None:
            requirement = self.scene.for_silence(query, listing.answer)
            raise Unseen(requirement, listing.answer.violation(f"an answer to {query.operation}"))
        return listing

    def listed(self, query: Query, subject: Key = REPO, **known: str) -> Things:
        """A thing that the scene has no name for takes that of one which was just created."""
        listing, shape, found = self.ask(query, subject), query.shape, {}
        unnamed = [
            key
            for key, it in self.state.of(shape.kind, **known).items()
            if shape.identity not in it
        ]
        asked_for = self.state.of(shape.kind, **known)
        self.scene.read_at |= dict.fromkeys(asked_for, listing.answer.exchange)
        things = listing.things or []
        if query.among:
            things = [it for it in things if it[shape.identity] in query.among(self.state)]
        for thing in things:
            key = shape.key(thing, self.state)
            if key or not query.shared:
                key = key or (
                    unnamed.pop(0) if unnamed else Key(shape.kind, f"{thing[shape.identity]}")
                )
                found[key], self.scene.read_at[key] = (
                    Fields(thing, **known),
                    listing.answer.exchange,
                )
        return found

    def one_by_one(self, listing: Query, getting: Query) -> Things:
        """The list only tells which there are, since a backend's lists may be poorer."""
        identity, kind = getting.shape.identity, getting.shape.kind
        entries: Things = {}
        with suppress(Unseen):
            entries = self.listed(listing)
            for key, entry in entries.items():
                self.state = self.state.put(key, **{identity: entry[identity]})
                self._note_entry(key, entry)
        found: Things = {}
        for key in (key for key, it in self.state.of(kind).items() if identity in it):
            if key in self.unchanged:
                found[key] = self.state[key]
                continue
            reading = self.ask(getting, key)
            self.scene.read_at[key] = reading.answer.exchange
            if reading.things:
                found[key] = self._unless_stale(key, getting, reading, entries.get(key, Fields()))
        return found

    def _unless_stale(self, key: Key, query: Query, reading: Listing, entry: Fields) -> Fields:
        """If a write shows in the list alone, the read of one thing is at fault, not the write."""
        scene, expected, symptom = self.scene, self.state[key], f"{query.name} is stale"
        got, skipped = (reading.things or [])[0], {*DERIVED, "updated_at"}
        is_as_before = key in scene.state and not any(
            at_a_door(key, scene.state[key], got, skipped)
        )
        # That a push or a mutation shows through REST is part of its own promise.
        is_by_rest = isinstance(scene.last_write, Call)
        is_written = is_by_rest and is_as_before and expected != scene.state[key]
        for it in at_a_door(key, entry, got, skipped):
            is_meant = it.field == "sha" or expected.get(it.field) == it.expected
            if symptom in scene.muted or (is_written and is_meant and it.expected):
                violation = violation_for(it, self.state, reading.answer.exchange)
                scene.blame(query.for_data, violation, symptom=symptom)
                shown = {name: value for name, value in entry.items() if value}
                return Fields({**got, **expected, **shown})
        return got

    def _note_entry(self, key: Key, entry: Fields) -> None:
        """A list that leaves out the text, or has it wrong, would not show a change of it."""
        is_same = key in self.bystanders and self.scene.entries.get(key) == entry
        if (
            is_same
            and entry.keys() & {"body", "sha"}
            and not any(at_a_door(key, self.state[key], entry, ()))
        ):
            self.unchanged.add(key)
        self.scene.entries[key] = entry

    def parents(self, *kinds: str) -> list[Key]:
        return list(self.state.of(*kinds))

    def below(self, query: Query, parents: Iterable[Key], field: str) -> Things:
        found: Things = {}
        kind = query.shape.kind
        for parent in parents:
            known = {field: parent.name}
            is_known = self.step_kind != kind and (
                parent in self.unchanged or (kind == "comment" and self._timeline_agrees(parent))
            )
            found |= (
                self.state.of(kind, **known) if is_known else self.listed(query, parent, **known)
            )
        return found

    def _timeline_agrees(self, key: Key) -> bool:
        """It is read anyway, and may show that an issue's comments are as they were."""
        if not (self.reads_timelines and key.kind == "issue"):
            return False
        stored = self.state.of("comment", issue=key.name)
        shown = self.scene.ask(issues.TIMELINE, self.state, key).things or []
        return 0 < len(shown) == len(stored) and all(
            it.keys() == was.keys() and not any(at_a_door(comment, was, it, ()))
            for it, (comment, was) in zip(shown, stored.items(), strict=True)
        )

    def repo(self) -> Things:
        """Where it should be or else, if a move was not carried out, where it was."""
        for place in (self.state, self.scene.state):
            if REPO in place:
                listing = self.scene.ask(sharing.GET_REPO, place)
                self.scene.read_at[REPO] = listing.answer.exchange
                if listing.things:
                    return {REPO: Fields({**place[REPO], **listing.things[0]})}
        if REPO in self.state:
            self.ask(sharing.GET_REPO)
        return {}

    def comments(self) -> Things:
        threads = self.parents("issue", "pull")
        found = self.below(issues.LIST_COMMENTS, threads, "issue")
        for key in threads:
            thread = tuple(it.name for it, comment in found.items() if comment["issue"] == key.name)
            self.state = self.state.put(key, thread=thread)
        return found

    def logs(self) -> Things:
        """Some servers rename or drop old events with the label or milestone that they name."""
        found, gone = {}, _names(self.scene.state) - _names(self.state)
        for key in self.parents("issue"):
            log = Key("log", key.name)
            if key in self.unchanged and log in self.state and not gone:
                found[log] = self.state[log]
                continue
            listing = self.ask(_EVENTS, key)
            events = [it for it in listing.things or () if it["event"]]
            found[log] = Fields(events=tuple(it["event"] for it in events))
            for it in events:
                if it.get("id") and it["event"][0] != "cross-referenced":
                    found[log]["newest"] = it["id"], it["event"]
            self.scene.read_at[log] = listing.answer.exchange
        return found

    def marks(self) -> Things:
        return {
            Key("mark", f"{key.name}/{part}"): Fields(mark, issue=key.name, who=part)
            for key in self.parents("issue")
            for part in self.scene.doors.agents
            for mark in self.ask(read_state.GET_MARK.by(part), key).things or ()
            if mark.get("comment")
        }

    def pages(self) -> Things:
        self.ask(wiki.LIST_PAGES)
        return {
            key: page if key in self.unchanged else Fields(page, **self._revisions(key))
            for key, page in self.one_by_one(wiki.LIST_PAGES, wiki.GET_PAGE).items()
        }

    def _revisions(self, key: Key) -> dict[str, object]:
        try:
            revisions = self.ask(wiki.HISTORY, key).things or []
        except Unseen as unseen:
            self.scene.blame(unseen.requirement, unseen.violation, symptom="reading revisions")
            return {}
        known, texts = self.scene.state.value(key, "texts", {}), {}
        for number, sha in enumerate(it["sha"] for it in revisions):
            texts[sha] = known.get(sha)
            # A write is most likely to spoil the one before.
            is_at_risk = number == 1 and not (self.step_kind and revisions[0]["sha"] in known)
            if sha not in known or is_at_risk:
                old = self.scene.ask(wiki.GET_PAGE, self.state, key, [Choice({"ref": sha})]).things
                texts[sha] = old[0].get("body") if old else None
        credits = {
            it["sha"]: (it.get("author"), it.get("message") or "", it.get("date") or "")
            for it in revisions
        }
        return {"revisions": tuple(texts), "texts": texts, "credits": credits}

    def refs(self) -> Things:
        try:
            refs, facts = commits.fetch(self.scene, self.state)
        except Violation as violation:
            raise Unseen("GIT-001", violation) from violation
        except SetupFailed as failure:
            raise Unseen(failure.requirement, failure.violation) from failure
        self.state = self.state.put_all(facts)
        return refs

    def members(self) -> Things:
        found = self.listed(sharing.LIST_MEMBERS, ORG)
        return {key: self._with_role(key, it, sharing.GET_MEMBER) for key, it in found.items()}

    def _with_role(self, key: Key, thing: Fields, query: Query) -> Fields:
        """A backend that cannot be asked is taken to have done as it was told."""
        self.state = self.state.put(key, **thing)
        if key in self.bystanders and self.step_kind not in ("member", "seat"):
            return Fields(thing, role=self.state[key]["role"])
        answer = self.scene.ask(query, self.state, key).things or [Fields()]
        return Fields(thing, role=answer[0].get("role") or self.state.value(key, "role", "member"))

    def teams(self) -> Things:
        found = self.listed(sharing.LIST_TEAMS, ORG)
        self.state = self.state.put_all(found)
        for key, team in found.items():
            is_counted = {"members_count", "repos_count"} <= team.keys()
            if is_counted and key in self.bystanders and self.scene.entries.get(key) == team:
                self.unchanged.add(key)
                team["level"] = self.state[key]["level"]
                continue
            self.scene.entries[key] = Fields(team)
            granted = [
                it
                for it in self.ask(sharing.TEAM_REPOS, key).things or ()
                if ("repo", it["id"]) in self.scene.ids
            ]
            team["level"] = (
                granted[0].get("level", self.state.value(key, "level")) if granted else 0
            )
        return found

    def seats(self) -> Things:
        found: Things = {}
        for team in self.state.of("team"):
            if team in self.unchanged and self.step_kind not in ("member", "seat"):
                found |= self.state.of("seat", team=team.name)
                continue
            for listed, seat in self.listed(sharing.LIST_SEATS, team, team=team.name).items():
                key = Key("seat", f"{team.name}/{seat['who']}")
                self.scene.read_at[key] = self.scene.read_at[listed]
                found[key] = self._with_role(key, seat, sharing.GET_SEAT)
        return found

    def grants(self) -> Things:
        """Some servers list all who have access, each with the strongest of their grants."""
        found = {}
        for key, grant in self.listed(replace(sharing.LIST_GRANTS, among=sharing.guests)).items():
            direct, otherwise = (
                self.state.value(key, "level", 0),
                level_through_org(self.state, key.name),
            )
            if self.state.value(Key("member", key.name), "role") == "admin":
                otherwise = Level.ADMIN
            invitation = self.state.get(Key("invitation", key.name)) or Fields()
            offered = invitation.get("level", 0)
            if offered and "id" not in invitation:  # The reply held none, so it was made at once.
                direct = offered
            shown = grant.get("level", direct or offered)
            if level := direct if shown == max(direct, otherwise) else shown:
                found[key] = Fields(grant, level=level)
        return found

    def invitations(self) -> Things:
        """A backend that grants at once needs no list of them."""
        try:
            return self.listed(sharing.LIST_INVITATIONS)
        except Unseen as unseen:
            pending = {
                key: it
                for key, it in self.state.of("invitation").items()
                if "id" in it and Key("grant", key.name) not in self.state
            }
            if pending:
                self.scene.blame(unseen.requirement, unseen.violation, symptom="invitations")
            return pending

    def org_invitations(self) -> Things:
        found = self.listed(sharing.LIST_ORG_INVITATIONS, ORG)
        return {
            key: Fields({"teams": self.state.value(key, "teams", ()), **it})
            for key, it in found.items()
        }


def _names(state: State) -> set[str | None]:
    return {it.get("name") or it.get("title") for it in state.of("label", "milestone").values()}


class _Glance(_Look):
    """Enough to tell whether anything has changed, in a request or two for each kind."""

    def parents(self, *kinds: str) -> list[Key]:
        return super().parents(*kinds)[:1]

    def one_by_one(self, listing: Query, getting: Query) -> Things:
        found = self.listed(listing).items()
        return {key: Fields({"body": "", **self.state.get(key, {}), **it}) for key, it in found}

    def marks(self) -> Things:
        return {
            Key("mark", f"{key.name}/{mark['who']}"): Fields(mark, issue=key.name)
            for key in self.parents("issue")
            for mark in self.ask(read_state.LIST_MARKS, key).things or ()
        }

    def pages(self) -> Things:
        found = self.one_by_one(wiki.LIST_PAGES, wiki.GET_PAGE)
        for key in (it for it in self.parents("page") if it in found):
            found[key] |= {} if "revisions" in found[key] else self._revisions(key)
        return found


# In an order that lets each kind refer to those before it.
_READERS: dict[str, Callable[[_Look], Things]] = {
    "repo": _Look.repo,
    "sibling": lambda look: look.listed(siblings.LIST),
    "org": lambda look: look.listed(sharing.GET_ORG, ORG),
    "member": _Look.members,
    "team": _Look.teams,
    "seat": _Look.seats,
    "org-invitation": _Look.org_invitations,
    "grant": _Look.grants,
    "invitation": _Look.invitations,
    "label": lambda look: look.listed(issues.LIST_LABELS),
    "milestone": lambda look: look.listed(issues.LIST_MILESTONES),
    "issue": lambda look: look.one_by_one(issues.LIST_ISSUES, issues.GET_ISSUE),
    "ref": _Look.refs,
    "pull": lambda look: look.one_by_one(pulls.LIST_PULLS, pulls.GET_PULL),
    "review": lambda look: look.below(pulls.LIST_REVIEWS, look.parents("pull"), "pull"),
    "comment": _Look.comments,
    "log": _Look.logs,
    "mark": lambda look: look.marks(),
    "page": lambda look: look.pages(),
}
KINDS = tuple(it for it in _READERS if it != "sibling")  # Those of one repository.
