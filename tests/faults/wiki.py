import re
from urllib.parse import quote, unquote

from tests.doubles.aftermath import fetch, upto, when_refused
from tests.doubles.calls import answer, succeeded
from tests.doubles.smart_http import WIKI_GIT, hiding_failure, reporting_success
from tests.doubles.tampering import (
    PAGE,
    WIKI,
    altering_each,
    altering_field,
    altering_reply,
    cached,
    followed_by,
    has_field,
    has_param,
    ignoring_field,
    ignoring_param,
    keeping,
    leave_room_for_a_race,
    omitting,
    on,
    one_at_a_time,
    only_acknowledging,
    refusing,
)
from tests.faults.access import as_owner
from tests.faults.git import UNDELETING
from tests.faults.lifecycle import pages_overlap
from tests.faults.scenarios import losing_the_first_text

PAGES = f"{WIKI}/pages"
SEARCH = f"{WIKI}/search"
MOVE = f"{PAGE}/move"
PUSH = f"{WIKI_GIT}/git-receive-pack"


def path_of(call, slug=None):
    """Of the page `slug`, or else of the call's own."""
    if slug is None:
        return upto(call, 6)
    return f"{upto(call, 4)}/pages/{quote(slug, safe='')}"


def slug_of(call):
    return unquote(path_of(call).rpartition("/")[2])


def read(call, slug=None):
    return fetch(call, path_of(call, slug))


def every_page(call):
    return fetch(call, f"{upto(call, 4)}/pages")


def altering_hits(change):
    return altering_reply(lambda found: found | {"results": change(found["results"])})


def note_the_page(call, page):
    call.state.setdefault("written", {})[call.path] = page


def written(call):
    """The pages that REST wrote, by path."""
    return call.state.get("written", {})


NOTING_PAGES = on("PUT", PAGE, followed_by(note_the_page))


def giving_the_commits_sha(call):
    def edit(page):
        page["sha"] = fetch(call, f"{call.path}/history")[0]["sha"]

    return altering_each(edit)(call)


def delete_those_named_alike(call, _nothing):
    for page in every_page(call):
        if page["slug"].startswith(slug_of(call)):
            call.ask("DELETE", path_of(call, page["slug"]))


def leave_a_copy(call, done):
    call.ask("PUT", path_of(call), {"body": done["moved"]["body"]})


def once_for_each_link(call):
    def links_in(source):
        return range(read(call, source["slug"])["body"].count(slug_of(call)))

    return altering_reply(lambda sources: [each for each in sources for _ in links_in(each)])(call)


def checking_then_writing(call):
    if call.json["sha"] != read(call).get("sha"):
        return call.forward()
    leave_room_for_a_race()
    return ignoring_field("sha")(call)


def falling_back_on_another_wiki(call):
    response = call.forward()
    namesakes = [page for page in written(call).values() if page["slug"] == slug_of(call)]
    return answer(200, namesakes[0]) if namesakes and not succeeded(response) else response


def overwriting_the_destination(call):
    call.ask("DELETE", path_of(call, call.json["new_slug"]))
    return call.forward()


def replace_the_slug_everywhere(call, _done):
    for slug in [page["slug"] for page in every_page(call)]:
        text = read(call, slug)["body"].replace(slug_of(call), call.json["new_slug"])
        call.ask("PUT", path_of(call, slug), {"body": text})


def move(call, slug, sha):
    destination = call.json["to"] + slug.removeprefix(call.json["from"])
    request = {"new_slug": destination, "if_match": sha}
    return call.ask("POST", f"{path_of(call, slug)}/move", request)


def move_those_named_alike(call, _done):
    for page in every_page(call):
        if page["slug"].startswith(call.json["from"]):
            move(call, page["slug"], page["sha"])


def moving_page_by_page(call):
    responses = [move(call, slug, sha) for slug, sha in call.json["if_match"].items()]
    return max(responses, key=lambda response: response.status_code)


def clear_the_labels(call, slug=None):
    return call.ask("DELETE", f"{path_of(call, slug)}/labels")


def searching_every_wiki(call):
    wikis = {re.match(WIKI, path)[0] for path in written(call)}
    each = [call.but(path=f"{wiki}/search").forward().get_json()["results"] for wiki in wikis]
    return altering_hits(lambda _: [hit for hits in each for hit in hits])(call)


def knowing_only_what_rest_wrote(call):
    return keeping(lambda source: path_of(call, source["slug"]) in written(call))(call)


FAULTS = {
    "WIKI-001: a write returns the commit's sha": [on("PUT", PAGE, giving_the_commits_sha)],
    "WIKI-002: a page is cached": [on("GET", PAGE, cached)],
    "WIKI-002: a page has no title": [on("GET", PAGE, omitting("title"))],
    "WIKI-003: each part of the list repeats the end of the one before": [
        on("GET", PAGES, pages_overlap, has_param("page"))
    ],
    "WIKI-004: a deletion goes by prefix": [
        on("DELETE", PAGE, followed_by(delete_those_named_alike))
    ],
    "WIKI-005: history comes oldest first": [
        on("GET", f"{PAGE}/history", altering_reply(lambda revisions: revisions[::-1]))
    ],
    "WIKI-006: adding labels replaces them": [
        on("POST", f"{PAGE}/labels", lambda call: call.but(method="PUT").forward())
    ],
    "WIKI-007: a hit's snippet is empty": [
        on("GET", SEARCH, altering_hits(lambda hits: [hit | {"snippet": ""} for hit in hits]))
    ],
    "WIKI-008: a move copies": [on("POST", MOVE, followed_by(leave_a_copy))],
    "WIKI-009: a page is listed once for each of its links": [
        on("GET", f"{PAGE}/backlinks", once_for_each_link)
    ],
    "WIKI-010: a deletion never reaches Git": [on("DELETE", PAGE, only_acknowledging())],
    "WIKI-011: a push does not refresh the pages that REST wrote": [
        NOTING_PAGES,
        on(
            "GET",
            PAGE,
            lambda call: answer(200, written(call)[call.path]),
            lambda call: call.path in written(call),
        ),
    ],
    "WIKI-012: the list gives a slug's last segment": [
        on("GET", PAGES, altering_each(lambda page: page.update(slug=page["slug"].split("/")[-1])))
    ],
    "WIKI-012: the list leaves out nested pages": [
        on("GET", PAGES, keeping(lambda page: "/" not in page["slug"]))
    ],
    "WIKI-013: runs of hyphens collapse": [
        on("GET|PUT", PAGE, lambda call: call.but(path=re.sub("-+", "-", call.path)).forward())
    ],
    "WIKI-014: a body gains a final newline": [
        on("PUT", PAGE, altering_field("body", lambda text: text.removesuffix("\n") + "\n"))
    ],
    "WIKI-015: a guarded write returns the sha that it was given": [
        on(
            "PUT",
            PAGE,
            lambda call: altering_each(lambda page: page.update(sha=call.json["sha"]))(call),
            has_field("sha"),
        )
    ],
    "WIKI-016: a write's sha is ignored": [on("PUT", PAGE, ignoring_field("sha"))],
    "WIKI-017: the sha is checked outside the write": [
        on("PUT", PAGE, checking_then_writing, has_field("sha"))
    ],
    "WIKI-018: writers of different pages conflict": [
        on("PUT", PAGE, one_at_a_time(refusing(409)))
    ],
    "WIKI-019: a quoted If-Match is ignored": [
        on(
            "PUT",
            PAGE,
            lambda call: call.with_header("if-match", None).forward(),
            lambda call: '"' in call.headers.get("if-match", ""),
        )
    ],
    "WIKI-026: a move tidies a climbing slug instead of refusing it": [
        on("POST", MOVE, altering_field("new_slug", lambda slug: slug.lstrip("./")))
    ],
    "WIKI-028: a missing page is looked up in other wikis": [
        NOTING_PAGES,
        on("GET", PAGE, falling_back_on_another_wiki),
    ],
    "WIKI-030: recursive is ignored": [on("GET", PAGES, ignoring_param("recursive"))],
    "WIKI-031: ref is ignored": [on("GET", PAGE, ignoring_param("ref"))],
    "WIKI-032: every revision is the owner's": [on("PUT", PAGE, as_owner)],
    "WIKI-033: a deleted page has no history": [
        on("GET", f"{PAGE}/history", refusing(404), lambda call: "sha" not in read(call))
    ],
    "WIKI-035: an unknown ref gives the current page": [
        on("GET", PAGE, when_refused(ignoring_param("ref")), has_param("ref"))
    ],
    "WIKI-037: a body that is no string is stored as empty": [
        on("PUT", PAGE, altering_field("body", lambda body: body if isinstance(body, str) else ""))
    ],
    "WIKI-040: a deleted repository's wiki stays under its name": UNDELETING,
    "WIKI-041: a move's sha is ignored": [
        on("POST", MOVE, lambda call: altering_field("if_match", lambda _: read(call)["sha"])(call))
    ],
    "WIKI-042: a move overwrites": [on("POST", MOVE, overwriting_the_destination)],
    "WIKI-044: links are rewritten by search and replace": [
        on("POST", MOVE, followed_by(replace_the_slug_everywhere))
    ],
    "WIKI-046: labels stay behind": [
        on("POST", MOVE, followed_by(lambda call, _: clear_the_labels(call, call.json["new_slug"])))
    ],
    "WIKI-048: a prefix need not end at a slash": [
        on("POST", f"{WIKI}/move", followed_by(move_those_named_alike))
    ],
    "WIKI-049: a prefix moves page by page": [on("POST", f"{WIKI}/move", moving_page_by_page)],
    "WIKI-052: backlinks are cached": [on("GET", f"{PAGE}/backlinks", cached)],
    "WIKI-055: removing one label removes all": [
        on("DELETE", f"{PAGE}/labels/.+", clear_the_labels)
    ],
    "WIKI-056: an edit clears the labels": [
        on("PUT", PAGE, followed_by(lambda call, _: clear_the_labels(call)))
    ],
    "WIKI-058: the list ignores excluded labels": [
        on("GET", PAGES, ignoring_param("exclude_label", "exclude_labels"))
    ],
    "WIKI-059: of a repeated parameter, search reads the last": [
        on("GET", SEARCH, lambda call: call.with_params(**call.params).forward())
    ],
    "WIKI-060: searches are cached": [on("GET", SEARCH, cached)],
    "WIKI-061: all wikis share one index": [NOTING_PAGES, on("GET", SEARCH, searching_every_wiki)],
    "WIKI-062: offset is ignored": [on("GET", SEARCH, ignoring_param("offset"))],
    "WIKI-070: a page's first text never reaches Git": [on("PUT", PAGE, losing_the_first_text)],
    "WIKI-072: a push that cannot be taken is acknowledged": [on("POST", PUSH, hiding_failure)],
    "WIKI-073: a push is acknowledged and lost": [on("POST", PUSH, reporting_success)],
    "WIKI-074: the links of a pushed page are not counted": [
        NOTING_PAGES,
        on("GET", f"{PAGE}/backlinks", knowing_only_what_rest_wrote),
    ],
    "WIKI-075: a sha from before a push still passes": [
        on("POST", PUSH, followed_by(lambda call, _: call.state.update(pushed=True))),
        on("PUT", PAGE, ignoring_field("sha"), lambda call: "pushed" in call.state),
    ],
}
