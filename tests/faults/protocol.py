import re
from datetime import datetime, timedelta

from tests.doubles.calls import answer
from tests.doubles.tampering import (
    COMMENT,
    ISSUE,
    ISSUES,
    REPO,
    TEAM,
    altering_each,
    altering_field,
    altering_param,
    ignoring_param,
    on,
    refusing,
    without_header,
)

LABELS = f"{REPO}/labels"
COMMENTS = f"{ISSUE}/comments"
ESCAPED_SURROGATE = re.compile(rb"\\ud[89a-f]..", re.IGNORECASE)


def clamping_the_page(call):
    response, page = call.forward(), int(call.params.get("page", 1))
    if page > 1 and response.get_json() == []:
        return call.with_params(page=page - 1).forward()
    return response


def linking_without(name):
    def tamper(call):
        response = call.forward()
        if link := response.headers.get("link"):
            response.headers["link"] = re.sub(f"{name}=[^&>]*&?", "", link)
        return response

    return tamper


def tagging_by_length(call):
    response = call.with_header("if-none-match", None).forward()
    response.headers["etag"] = tag = f'"{len(response.get_json())}"'
    return answer(304) if call.headers.get("if-none-match") == tag else response


def has_header(name, value=""):
    return lambda call: name in call.headers and value in call.headers[name]


def decoding_each_escape_alone(call):
    return call.but(body=ESCAPED_SURROGATE.sub(rb"\\ufffd", call.body)).forward()


def on_the_configured_host(issue):
    issue["url"] = re.sub("//[^/]+", "//backend.invalid", issue["url"])


def in_local_time(comment):
    local = datetime.fromisoformat(comment["created_at"]) + timedelta(hours=8)
    comment["created_at"] = local.isoformat()


def wrapping_round(call):
    return call.but(path=re.sub(r"\d+$", lambda id: str(int(id[0]) % 2**32), call.path)).forward()


def linked_by_id(label):
    label["url"] = f"{label['url'].rpartition('/')[0]}/{label['id']}"


FAULTS = {
    "PROTOCOL-001: a page past the end repeats the last": [on("GET", LABELS, clamping_the_page)],
    "PROTOCOL-002: per_page needs page": [
        on("GET", COMMENTS, ignoring_param("per_page"), when=lambda call: "page" not in call.params)
    ],
    "PROTOCOL-003: links forget the direction": [on("GET", ISSUES, linking_without("direction"))],
    "PROTOCOL-004: a page holds 50 at most": [
        on("GET", LABELS, altering_param("per_page", lambda size: min(int(size), 50)))
    ],
    "PROTOCOL-007: a team's repositories are paged without links": [
        on("GET", f"{TEAM}/repos", without_header("link"))
    ],
    "PROTOCOL-009: a search's links forget the page size": [
        on("GET", "/search/issues", linking_without("per_page"))
    ],
    "PROTOCOL-013: the ETag of comments is their count": [on("GET", COMMENTS, tagging_by_length)],
    "PROTOCOL-014: a list of issues never counts as modified": [
        on("GET", ISSUES, lambda _: answer(304), when=has_header("if-modified-since"))
    ],
    "PROTOCOL-019: a content type may not name its charset": [
        on("POST|PATCH", ".*", refusing(415), when=has_header("content-type", "charset"))
    ],
    "PROTOCOL-020: a DELETE that declares JSON must have some": [
        on(
            "DELETE",
            ".*",
            refusing(400),
            when=lambda call: has_header("content-type", "json")(call) and not call.body,
        )
    ],
    "PROTOCOL-022: the halves of a surrogate pair are decoded apart": [
        on("POST|PATCH", ".*", decoding_each_escape_alone)
    ],
    "PROTOCOL-025: listed issues have URLs on another host": [
        on("GET", ISSUES, altering_each(on_the_configured_host))
    ],
    "PROTOCOL-028: a comment's local time is given as UTC": [
        on("GET|POST", f"{COMMENTS}|{COMMENT}", altering_each(in_local_time))
    ],
    "PROTOCOL-029: labels of the wrong type count as none": [
        on("PATCH", ISSUE, altering_field("labels", lambda v: v if isinstance(v, list) else []))
    ],
    "PROTOCOL-031: only the boolean true is private": [
        on("POST", "/user/repos", altering_field("private", lambda value: value is True))
    ],
    "PROTOCOL-032: a comment ends at a NUL": [
        on("POST", COMMENTS, altering_field("body", lambda text: text.partition("\0")[0]))
    ],
    "PROTOCOL-033: an edited body is cut to fit its column": [
        on("PATCH", ISSUE, altering_field("body", lambda text: text[:65_535]))
    ],
    "PROTOCOL-034: the id of a comment to delete wraps round": [
        on("DELETE", COMMENT, wrapping_round)
    ],
    "PROTOCOL-041: a label's link has its id in place of its name": [
        on("GET", f"{REPO}/labels", altering_each(linked_by_id))
    ],
    "PROTOCOL-042: an issue's one assignee is always its author": [
        on("GET", ISSUE, altering_each(lambda issue: issue.update(assignee=issue["user"])))
    ],
}
