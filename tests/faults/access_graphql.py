from tests.doubles.aftermath import caller
from tests.doubles.calls import answer
from tests.doubles.tampering import altering_reply
from tests.faults.graphql_tampering import asking, failing, served_as_owner


def as_owner(call):
    return call.as_owner().forward()


def counted_for_the_owner(field, count):
    """The nodes of a connection are filtered for the caller, but not its count."""

    def tamper(call):
        def recount(body):
            field(body["data"])[count] = field(as_owner(call).get_json()["data"])[count]
            return body

        return altering_reply(recount)(call)

    return asking(count, tamper)


def needing_only_sight(call):
    response = call.forward()
    return as_owner(call) if "FORBIDDEN" in response.get_data(as_text=True) else response


def remembered_for_the_caller(call):
    """A cache of nodes, by caller and request, that no revocation reaches."""
    key, response = (call.headers.get("authorization"), call.body), call.forward()
    if response.status_code != 200:
        return response
    if "errors" not in response.get_json():
        call.state[key] = response.get_json()
    return answer(200, call.state.get(key, response.get_json()))


def for_the_owner_alone(call):
    mine = caller(call) == caller(call.as_owner())
    return call.forward() if mine else failing("Resource not accessible")(call)


def naming_the_label(call):
    response, ids = call.forward(), call.json["variables"]["input"]["labelIds"]
    if "errors" not in response.get_json():
        return response
    lookup = {"query": f'{{ node(id: "{ids[0]}") {{ ... on Label {{ name }} }} }}'}
    label = as_owner(call.with_json(lookup)).get_json()["data"]["node"]
    return failing(f"The label {label['name']} is of another repository")(call)


FAULTS = {
    "ACCESS-201: a comment's id needs no access": [asking("on IssueComment", served_as_owner)],
    "ACCESS-201: issueCount includes hidden issues": [
        counted_for_the_owner(lambda data: data["search"], "issueCount")
    ],
    "ACCESS-201: an owner's nested repositories are not filtered": [
        asking("repositoryOwner", as_owner)
    ],
    "ACCESS-202: a writer can delete an issue": [asking("deleteIssue", needing_only_sight)],
    "ACCESS-202: a reader can attach a label": [asking("addLabels", needing_only_sight)],
    "ACCESS-203: only the owner can close an issue": [asking("closeIssue", for_the_owner_alone)],
    "ACCESS-204: nodes are cached": [asking(r"node\(", remembered_for_the_caller)],
    "ACCESS-205: totalCount includes hidden repositories": [
        counted_for_the_owner(lambda data: data["repositoryOwner"]["repositories"], "totalCount")
    ],
    "ACCESS-206: a reader can merge": [asking("mergePullRequest", needing_only_sight)],
    "ACCESS-207: only the owner can merge": [asking("mergePullRequest", for_the_owner_alone)],
    "ACCESS-208: the refusal names the label": [asking("updateIssue", naming_the_label)],
    "ACCESS-209: ownerId is not checked": [asking("createRepository", served_as_owner)],
}
