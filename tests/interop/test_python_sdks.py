"""PyGithub, and githubkit with its strict models, as agents' memory clients."""

from functools import partial

import github
import githubkit
import pytest
from githubkit.exception import RequestFailed


@pytest.fixture
def pygithub(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return lambda agent: github.Github(
        base_url=f"{server.url}/api/v3",
        auth=github.Auth.Token(agent.token),
        per_page=2,
        retry=None,
        seconds_between_requests=None,
        seconds_between_writes=None,
    )


@pytest.fixture
def kit(server):
    return lambda agent: githubkit.GitHub(
        agent.token, base_url=f"{server.url}/api/v3", trust_env=False, auto_retry=False
    )


def test_pygithub_takes_a_memory_through_its_life(pygithub, alice):
    with pygithub(alice) as client:
        repo = client.get_user().create_repo("notes", private=True)
        label = repo.create_label("type:memory", "1d76db")
        memory = repo.create_issue("Deploys freeze on Fridays", "Ask first", labels=[label])
        memory.add_to_labels("kind:lesson")
        memory.edit(body="Ask Zoë first")
        memory.create_comment("Confirmed")
        recall = f"when do deploys freeze? repo:{repo.full_name} label:type:memory state:open"

        [recalled] = client.search_issues(recall)
        assert (recalled.number, recalled.body) == (memory.number, "Ask Zoë first")
        assert [it.name for it in recalled.labels] == ["type:memory", "kind:lesson"]
        assert [it.body for it in recalled.get_comments()] == ["Confirmed"]
        _, reply = client.requester.graphql_node(memory.node_id, "title", "Issue")
        assert reply["data"]["node"]["title"] == memory.title

        memory.edit(state="closed", state_reason="not_planned")
        assert list(client.search_issues(recall)) == []
        assert [it.number for it in repo.get_issues(state="closed")] == [memory.number]
    assert alice.get(f"/repos/{repo.full_name}/issues/1")["state_reason"] == "not_planned"


def test_pygithub_shares_memories_and_takes_them_back(pygithub, alice, bob):
    alice.remember("Shared")
    with pygithub(alice) as owner, pygithub(bob) as guest:
        repo = owner.get_repo(alice.repo)
        repo.add_to_collaborators(bob.login, "pull")
        with pytest.raises(github.UnknownObjectException):
            guest.get_repo(alice.repo)

        [invitation] = guest.get_user().get_invitations()
        guest.get_user().accept_invitation(invitation)
        shared = guest.get_repo(alice.repo)
        assert shared.get_issue(1).title == "Shared"
        with pytest.raises(github.GithubException, match=r"\b403\b"):
            shared.create_issue("Too early")

        repo.add_to_collaborators(bob.login, "push")
        assert repo.get_collaborator_permission(bob.login) == "write"
        shared.create_issue("From Bob")

        repo.remove_from_collaborators(bob.login)
        with pytest.raises(github.UnknownObjectException):
            shared.get_issue(1)
    assert [it["title"] for it in alice.get(f"{alice.path}/issues")] == ["From Bob", "Shared"]


def test_pygithub_counts_a_list_by_its_last_link(pygithub, alice):
    alice.remember(labels=["a", "b", "c"])
    with pygithub(alice) as client:
        repo = client.get_repo(alice.repo)

        assert repo.get_labels().totalCount == 3
        assert [label.name for label in repo.get_labels()] == ["a", "b", "c"]


def test_githubkit_takes_a_memory_through_its_life(kit, alice):
    client = kit(alice)
    issues = client.rest.issues
    repo = client.rest.repos.create_for_authenticated_user(name="notes", private=True).parsed_data
    home = (repo.owner.login, repo.name)
    label = issues.create_label(*home, name="type:memory", color="1d76db").parsed_data
    memory = issues.create(
        *home, title="Deploys freeze on Fridays", labels=[label.name]
    ).parsed_data
    it = (*home, memory.number)
    labels = issues.add_labels(*it, labels=["kind:lesson"]).parsed_data
    edited = issues.update(*it, body="Ask Zoë first", assignees=[alice.login]).parsed_data
    comment = issues.create_comment(*it, body="Confirmed").parsed_data

    def recall():
        query = f"when do deploys freeze? repo:{repo.full_name} label:type:memory state:open"
        return client.rest.search.issues_and_pull_requests(q=query).parsed_data.items

    assert [(hit.number, hit.body) for hit in recall()] == [(memory.number, edited.body)]
    assert [each.id for each in issues.list_comments(*it).parsed_data] == [comment.id]
    pages = client.rest.paginate(partial(issues.list_labels_on_issue, *it), per_page=1)
    assert list(pages) == labels
    query = "query($id: ID!) { node(id: $id) { ... on Issue { body } } }"
    assert client.graphql(query, {"id": memory.node_id}) == {"node": {"body": "Ask Zoë first"}}

    assert issues.update(*it, state="closed").parsed_data.closed_by.login == alice.login
    assert recall() == []
    assert [each.id for each in issues.list_for_repo(*home, state="closed").parsed_data] == [
        memory.id
    ]
    assert alice.get(f"/repos/{repo.full_name}/issues/1")["state"] == "closed"


def test_githubkit_shares_memories_and_takes_them_back(kit, alice, bob):
    alice.remember("Shared")
    clients = kit(alice), kit(bob)  # Their parts hold only weak references to them.
    owner, guest = (client.rest for client in clients)
    home = alice.repo.split("/")

    offer = owner.repos.add_collaborator(*home, bob.login, permission="push").parsed_data
    with pytest.raises(RequestFailed, match="404"):
        guest.repos.get(*home)
    [invitation] = guest.repos.list_invitations_for_authenticated_user().parsed_data
    assert invitation.id == offer.id

    guest.repos.accept_invitation_for_authenticated_user(invitation.id)
    assert guest.repos.get(*home).parsed_data.permissions.push
    assert alice.repo in {
        it.full_name for it in guest.repos.list_for_authenticated_user().parsed_data
    }
    assert guest.issues.get(*home, 1).parsed_data.title == "Shared"
    assert guest.issues.create(*home, title="From Bob").parsed_data.user.login == bob.login
    roles = {it.login: it.role_name for it in owner.repos.list_collaborators(*home).parsed_data}
    assert roles == {alice.login: "admin", bob.login: "write"}

    owner.repos.remove_collaborator(*home, bob.login)
    with pytest.raises(RequestFailed, match="404"):
        guest.issues.get(*home, 1)
    assert [it["title"] for it in alice.get(f"{alice.path}/issues")] == ["From Bob", "Shared"]
