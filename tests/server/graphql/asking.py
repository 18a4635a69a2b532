"""Sending queries as one of the agents."""


def ask(agent, query, **variables):
    """The whole reply, errors included."""
    return agent.post("/api/graphql", query=query, variables=variables)


def data(agent, query, **variables):
    reply = ask(agent, query, **variables)
    assert "errors" not in reply, reply["errors"]
    return reply["data"]


def error_types(reply):
    return [error.get("type") for error in reply.get("errors", [])]


def on_repo(agent, selection):
    """A query of the agent's own repository."""
    return f'{{ repository(owner: "{agent.login}", name: "memory") {{ {selection} }} }}'


def in_repo(agent, selection):
    return data(agent, on_repo(agent, selection))["repository"]


def try_mutation(agent, name, selection="__typename", /, **fields):
    kind = f"{name[0].upper()}{name[1:]}Input"
    query = f"mutation($input: {kind}!) {{ {name}(input: $input) {{ {selection} }} }}"
    return ask(agent, query, input=fields)


def mutate(agent, name, selection="__typename", /, **fields):
    reply = try_mutation(agent, name, selection, **fields)
    assert "errors" not in reply, reply["errors"]
    return reply["data"][name]
