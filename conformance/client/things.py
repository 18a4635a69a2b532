"""Typed handles on what actors create. Each reads only the fields that every backend has."""

from dataclasses import dataclass, field

from conformance.client.doc import Doc


@dataclass(frozen=True)
class Repo:
    owner: str
    name: str
    id: int
    # What set-up need not ask for again: the branch that it began with, and the labels made in it.
    branch: str = field(default="", compare=False, repr=False)
    labels: set[str] = field(default_factory=set, compare=False, repr=False)

    @classmethod
    def of(cls, doc: Doc) -> "Repo":
        owner, _, name = doc.text("full_name").partition("/")
        return cls(owner, name, doc.number("id"), str(doc.get("default_branch") or ""))

    @property
    def full_name(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def path(self) -> str:
        return f"/repos/{self.full_name}"


@dataclass(frozen=True)
class Memory:
    """An issue, as it was when read."""

    repo: Repo
    number: int
    id: int
    title: str
    body: str
    state: str
    labels: frozenset[str]

    @classmethod
    def of(cls, repo: Repo, doc: Doc) -> "Memory":
        return cls(
            repo,
            number=doc.number("number"),
            id=doc.number("id"),
            title=doc.text("title"),
            body=doc.text("body") if doc.get("body") else "",
            state=doc.text("state"),
            labels=label_names(doc),
        )

    @property
    def path(self) -> str:
        return f"{self.repo.path}/issues/{self.number}"


@dataclass(frozen=True)
class Comment:
    repo: Repo
    id: int
    body: str

    @classmethod
    def of(cls, repo: Repo, doc: Doc) -> "Comment":
        return cls(repo, doc.number("id"), doc.text("body"))

    @property
    def path(self) -> str:
        return f"{self.repo.path}/issues/comments/{self.id}"


def label_names(issue: Doc) -> frozenset[str]:
    labels = issue.docs("labels") if issue.get("labels") else []
    return frozenset(label.text("name") for label in labels)
