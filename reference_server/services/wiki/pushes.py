"""Which pushes a wiki can take. Whatever passes here, the index can follow."""

from collections.abc import Sequence

from reference_server.domain.errors import Invalid, Refusal, TooLarge
from reference_server.domain.git.objects import BRANCHES, Change, RefUpdate, printable
from reference_server.domain.repos import Repo
from reference_server.domain.wiki.analysis import check_page
from reference_server.domain.wiki.pages import BRANCH, PageCollision, check_size
from reference_server.domain.wiki.slugs import SLUG_RULE, directories_of, is_page_file, slug_of
from reference_server.services.wiki.gate import require_wiki
from reference_server.storage.git import GitRepository
from reference_server.storage.wiki import history

# A small pack can spell out a great many pages.
MAX_REVISIONS = 100_000
MAX_TEXT_BYTES = 128 * 2**20


def check(repo: Repo, git: GitRepository, updates: Sequence[RefUpdate]) -> None:
    """Only the new tip must be a valid wiki, so that a further commit can mend a refused push."""
    require_wiki(repo)
    for update in updates:
        if update.name == BRANCHES + BRANCH and update.new:
            _check_work(git, update)
            for change in git.changes(update.old, update.new):
                if change.new and is_page_file(change.path):
                    _check_page(git, change)
            _check_no_page_is_a_directory(git, update.new)


def _check_work(git: GitRepository, update: RefUpdate) -> None:
    revisions = text_bytes = 0
    touched: dict[str, str | None] = {}
    for step in history.journey(git, update.old, update.new).steps:
        touched |= step.blobs
        revisions += len(step.blobs)
        if revisions > MAX_REVISIONS:
            raise TooLarge(f"A push may add at most {MAX_REVISIONS:,} revisions of wiki pages")
    for blob in filter(None, touched.values()):
        text_bytes += len(git.blob(blob))
        if text_bytes > MAX_TEXT_BYTES:
            raise TooLarge(f"A push may change at most {MAX_TEXT_BYTES >> 20} MiB of wiki pages")


def _check_page(git: GitRepository, change: Change) -> None:
    name, blob = printable(change.path), history.blob_of(change.new)
    if slug_of(change.path) is None:
        raise Refusal(f"{name} cannot be a wiki page: its path without .md must be {SLUG_RULE}")
    if blob is None:
        raise Refusal(f"{name} cannot be a wiki page: it is a symbolic link or a submodule")
    try:
        text = check_size(name, git.blob(blob)).decode()
        check_page(text)
    except UnicodeDecodeError:
        raise Refusal(f"{name} cannot be a wiki page: it is not UTF-8") from None
    except Invalid as error:
        raise Refusal(f"{name} cannot be a wiki page: its {error.detail}") from None
    if "\0" in text:
        raise Refusal(f"{name} cannot be a wiki page: it has a NUL character")


def _check_no_page_is_a_directory(git: GitRepository, tip: str) -> None:
    slugs = {slug for change in git.changes(None, tip) if (slug := slug_of(change.path))}
    for slug in sorted(slugs):
        for directory in directories_of(slug):
            if directory in slugs:
                raise PageCollision(slug, directory)
