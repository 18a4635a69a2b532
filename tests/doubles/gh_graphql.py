"""GraphQL that reads an argument only from the variable that gh would name for it."""

from graphql import (
    REMOVE,
    ArgumentNode,
    GraphQLError,
    IntValueNode,
    VariableNode,
    Visitor,
    parse,
    print_ast,
    visit,
)

from tests.doubles.tampering import on

_VARIABLES = {
    "owner": "owner",
    "name": "name repo",
    "login": "owner user",
    "number": "number pr_number",
    "id": "id",
    "input": "input",
    "first": "limit perPage",
    "last": "limit",
    "after": "endCursor after",
    "states": "states state",
    "headRefName": "headRefName headBranch",
    "baseRefName": "baseBranch",
    "query": "query",
    "type": "type",
    "privacy": "privacy",
    "isFork": "fork",
}
_ALWAYS_THE_SAME = ("orderBy", "ownerAffiliations", "includeDeprecated", "filterBy")
_WITH_A_FIXED_NAME = ("__type", "fieldValueByName")


class _Forgetting(Visitor):
    def __init__(self):
        super().__init__()
        self.forgot = False

    def enter_argument(self, node, _key, _parent, _path, ancestors):
        name, value = node.name.value, node.value
        if isinstance(value, VariableNode):
            is_read = value.name.value in _VARIABLES.get(name, "").split()
        elif name in ("first", "last"):
            if name == "first" and int(value.value) < 30:  # Its own default stands in.
                self.forgot = True
                return ArgumentNode(name=node.name, value=IntValueNode(value="30"))
            is_read = True
        else:
            is_read = name in _ALWAYS_THE_SAME or ancestors[-1].name.value in _WITH_A_FIXED_NAME
        self.forgot |= not is_read
        return None if is_read else REMOVE


def _tamper(call):
    try:
        forgetting = _Forgetting()
        document = visit(parse(call.json["query"]), forgetting)
    except (GraphQLError, KeyError, TypeError):
        return call.forward()
    if not forgetting.forgot:
        return call.forward()
    call.felt("only gh's variables")
    return call.with_json(call.json | {"query": print_ast(document)}).forward()


only_ghs_variables = on("POST", "/graphql", _tamper)
