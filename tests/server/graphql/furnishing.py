"""Repositories with something in them."""

from base64 import b64encode
from types import SimpleNamespace


def commit(agent, branch, name, path=None):
    content = b64encode(f"{name}\n".encode()).decode()
    url = f"{path or agent.path}/contents/{name}"
    return agent.put(url, message=f"Add {name}", content=content, branch=branch)["commit"]["sha"]


def branch_off(agent, branch, path=None):
    """Make a branch that is one commit ahead of main."""
    path = path or agent.path
    if agent.status("GET", f"{path}/branches/main") != 200:
        commit(agent, "main", "first.md", path)
    start = agent.get(f"{path}/branches/main")["commit"]["sha"]
    agent.post(f"{path}/git/refs", ref=f"refs/heads/{branch}", sha=start)
    return commit(agent, branch, f"{branch}.md", path)


def furnish(agent, path=None, branch="topic"):
    """Put one of everything in a repository, through REST."""
    path = path or agent.path
    milestone = agent.post(f"{path}/milestones", title=f"Ship {branch}")
    links = {"labels": [branch], "assignees": [agent.login], "milestone": milestone["number"]}
    issue = agent.remember("Deploys freeze on Fridays", "Ask first", path, **links)
    branch_off(agent, branch, path)
    pull = agent.post(f"{path}/pulls", title="Freeze", head=branch, base="main")
    pull_path = f"{path}/pulls/{pull['number']}"
    return SimpleNamespace(
        repo=agent.get(path),
        label=issue["labels"][0],
        milestone=milestone,
        issue=issue,
        comment=agent.post(f"{path}/issues/{issue['number']}/comments", body="Agreed"),
        pull=pull,
        review=agent.post(f"{pull_path}/reviews", event="COMMENT", body="Fine"),
    )
