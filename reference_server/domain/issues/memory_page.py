"""An issue and its comments as one Markdown file, replayed from the revision log."""

import json

from reference_server.domain.errors import found
from reference_server.domain.issues.issues import CommentSnapshot, Revision

# Every commit rewrites the directories above its file, so they must stay small.
_PAGES_PER_DIRECTORY = 100
_COMMENT_VERBS = {
    "commented": "Comment on",
    "comment_edited": "Edit a comment on",
    "comment_deleted": "Delete a comment on",
}


class MemoryPage:
    def __init__(self, opening: Revision) -> None:
        self._opening = opening
        self._issue = found(opening.issue)
        self._comments: dict[int, CommentSnapshot] = {}

    @property
    def path(self) -> str:
        number = self._opening.issue_number
        first = number - number % _PAGES_PER_DIRECTORY
        return f"issues/{first:04}-{first + _PAGES_PER_DIRECTORY - 1:04}/{number}.md"

    def apply(self, revision: Revision) -> str:
        """Make a later change, and return the verb for it."""
        if comment := revision.comment:
            self._comments[comment.id] = comment
            if revision.action == "comment_deleted":
                del self._comments[comment.id]
            return _COMMENT_VERBS[revision.action]
        before, self._issue = self._issue, found(revision.issue)
        if before.state == self._issue.state:
            return "Edit"
        return "Close" if self._issue.state == "closed" else "Reopen"

    def summary(self, verb: str) -> str:
        return f"{verb} #{self._opening.issue_number}: {self._heading}"

    def render(self) -> bytes:
        issue, opening = self._issue, self._opening
        facts = {
            "number": opening.issue_number,
            "type": "pull request" if opening.is_pull else "issue",
            "title": issue.title,
            "state": issue.state,
            "state_reason": issue.state_reason,
            "author": opening.actor.login,
            "created_at": opening.at,
            "labels": issue.labels,
            "assignees": issue.assignees,
            "milestone": issue.milestone,
            "locked": issue.locked,
        }
        # JSON values are YAML too, and no text can break out of one.
        lines = [f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in facts.items() if v]
        parts = ["\n".join(["---", *lines, "---"]), f"# {self._heading}", issue.body]
        for it in self._comments.values():
            reply = f", replying to {it.in_reply_to}" if it.in_reply_to else ""
            parts += [f"## Comment {it.id} by {it.author} at {it.created_at}{reply}", it.body]
        return ("\n\n".join(filter(None, parts)) + "\n").encode()

    @property
    def _heading(self) -> str:
        return " ".join(self._issue.title.split())
