import html
import re

from tests.faults.graphql_tampering import (
    acknowledging,
    altering_input,
    altering_values,
    altering_variables,
    asking,
    cached_by_body,
    failing,
    never_a_next_page,
    rewriting,
)


def without_qualifier(name):
    def change(variables):
        variables["query"] = re.sub(rf"{name}:\S+", "", variables["query"])

    return asking(r"search\(", altering_variables(change))


def first_id_always(call):
    first = call.state.setdefault("id", call.json["variables"]["id"])
    return altering_variables(lambda variables: variables.update(id=first))(call)


def reversed_nodes(connection):
    return connection | {"nodes": connection["nodes"][::-1]}


def calling_it_closed(state):
    return state.replace("MERGED", "CLOSED")


def sending_twice(call):
    call.forward()
    return call.forward()


def inventing_a_payload(call):
    response = call.forward()
    return acknowledging("addComment")(call) if "errors" in response.get_json() else response


def all_states_after_the_first_page(variables):
    if variables["endCursor"]:
        variables["states"] = ["OPEN", "CLOSED"]


def dropping(field):
    return lambda fields: fields.pop(field, None)


FAULTS = {
    "GRAPHQL-001: a body is escaped as HTML": [altering_values("body", html.escape)],
    "GRAPHQL-002: replies are cached without regard to the token": [
        asking("viewer", cached_by_body)
    ],
    "GRAPHQL-003: isPrivate is never filled in": [altering_values("isPrivate", lambda _: False)],
    "GRAPHQL-004: the schema lacks visibility": [
        asking("visibility", failing("Field 'visibility' doesn't exist on type 'Repository'"))
    ],
    "GRAPHQL-006: only the first of the states counts": [
        asking("IssueList", altering_variables(lambda it: it.update(states=it["states"][:1])))
    ],
    "GRAPHQL-007: a colour has a leading #": [altering_values("color", "#{}".format)],
    "GRAPHQL-008: comments come newest first": [altering_values("comments", reversed_nodes)],
    "GRAPHQL-011: search ignores state:": [without_qualifier("state")],
    "GRAPHQL-011: search ignores label:": [without_qualifier("label")],
    "GRAPHQL-012: an id names the number but not the repository": [
        asking(r"node\(", first_id_always)
    ],
    "GRAPHQL-023: a write by REST leaves the cache of queries alone": [
        asking("IssueByNumber", cached_by_body)
    ],
    "GRAPHQL-024: createdBy is ignored": [
        asking("createdBy", altering_variables(lambda variables: variables.pop("author", None)))
    ],
    "GRAPHQL-025: whoever can see a repository is told they can write": [
        altering_values("viewerPermission", lambda level: level.replace("READ", "WRITE"))
    ],
    "GRAPHQL-009: a pull request passes for an issue": [
        altering_values("__typename", lambda _: "Issue")
    ],
    "GRAPHQL-010: headRefName is ignored": [
        asking("headBranch", altering_variables(dropping("headBranch")))
    ],
    "GRAPHQL-014: the filter is forgotten after the first page": [
        asking("IssueList", altering_variables(all_states_after_the_first_page))
    ],
    "GRAPHQL-014: after is ignored": [asking("after", altering_variables(dropping("endCursor")))],
    "GRAPHQL-015: comments never have a next page": [never_a_next_page("comments")],
    "GRAPHQL-015: labels never have a next page": [never_a_next_page("labels")],
    "GRAPHQL-017: a type that the server lacks is an error": [
        asking("WorkflowRun", failing("Unknown type WorkflowRun"))
    ],
    "GRAPHQL-019: a missing issue comes as an empty one": [
        altering_values("repository", lambda repo: {"issue": repo["issue"] or {"title": ""}})
    ],
    "GRAPHQL-022: a variable's default is ignored": [rewriting(" = OPEN", "")],
    "GRAPHQL-030: every repository is public": [
        altering_input("createRepository", lambda fields: fields.update(visibility="PUBLIC"))
    ],
    "GRAPHQL-030: ownerId is ignored": [altering_input("createRepository", dropping("ownerId"))],
    "GRAPHQL-031: only the first label is attached": [
        altering_input("createIssue", lambda fields: fields["labelIds"].pop())
    ],
    "GRAPHQL-032: absent labels are taken for none": [
        altering_input("updateIssue", lambda fields: fields.setdefault("labelIds", []))
    ],
    "GRAPHQL-033: reopening is only acknowledged": [acknowledging("reopenIssue")],
    "GRAPHQL-034: a comment is stored twice": [asking("addComment", sending_twice)],
    "GRAPHQL-035: removing a label is only acknowledged": [
        acknowledging("removeLabelsFromLabelable")
    ],
    "GRAPHQL-036: the body is dropped": [altering_input("createPullRequest", dropping("body"))],
    "GRAPHQL-037: every review is a comment": [
        altering_input("addPullRequestReview", lambda fields: fields.update(event="COMMENT"))
    ],
    "GRAPHQL-038: mergeMethod is ignored": [
        altering_input("mergePullRequest", dropping("mergeMethod"))
    ],
    "GRAPHQL-038: a merged pull request reads as closed": [
        altering_values("state", calling_it_closed)
    ],
    "GRAPHQL-040: deleting only closes": [
        rewriting(
            r"(?s).*deleteIssue.*",
            "mutation($input: CloseIssueInput!) { deleteIssue: closeIssue(input: $input) "
            "{ repository: issue { id } } }",
        )
    ],
    "GRAPHQL-043: a comment on nothing is acknowledged": [
        asking("addComment", inventing_a_payload)
    ],
    "GRAPHQL-044: expectedHeadOid is ignored": [
        altering_input("mergePullRequest", dropping("expectedHeadOid"))
    ],
}
