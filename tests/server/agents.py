"""A small client for server tests. It works in process and over real HTTP alike."""

import uuid

import httpx

API = "/api/v3"


def unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:8]}"


class Caller:
    """`get`, `post` and the rest must succeed, and return the JSON. `request` returns any reply.

    Paths are under /api/v3 unless they start with /api/. Keyword arguments are the query of a
    `get` and the JSON body of anything else.
    """

    def __init__(self, client: httpx.Client, token=None):
        self.client, self.token = client, token

    def request(self, method, path, *, headers=None, **options):
        auth = {"Authorization": f"token {self.token}"} if self.token else {}
        url = path if path.startswith(("/api/", "http://")) else API + path
        return self.client.request(method, url, headers=auth | (headers or {}), **options)

    def status(self, method, path, /, **fields):
        return self._send(method, path, fields).status_code

    def get(self, path, /, **query):
        return self._must("GET", path, query)

    def post(self, path, /, **body):
        return self._must("POST", path, body)

    def put(self, path, /, **body):
        return self._must("PUT", path, body)

    def patch(self, path, /, **body):
        return self._must("PATCH", path, body)

    def delete(self, path, /, **body):
        return self._must("DELETE", path, body)

    def _send(self, method, path, fields):
        return self.request(
            method, path, **{"params" if method == "GET" else "json": fields or None}
        )

    def _must(self, method, path, fields):
        reply = self._send(method, path, fields)
        assert reply.is_success, f"{method} {path}: {reply.status_code} {reply.text}"
        return reply.json() if reply.content else None


class Agent(Caller):
    """A new agent. `repo` names its private repository, and `path` is that one's API path."""

    def __init__(self, client, prefix="agent"):
        made = Caller(client).post("/agents", prefix_login=prefix, default_repo_name="memory")
        super().__init__(client, made["token"])
        self.login, self.repo = made["login"], made["repo_full_name"]
        self.path = f"/repos/{self.repo}"

    def create_repo(self, org=None, **settings):
        """Return the API path of a new repository, private unless the settings say otherwise."""
        settings = {"name": unique("repo"), "private": True} | settings
        made = self.post(f"/orgs/{org}/repos" if org else "/user/repos", **settings)
        return f"/repos/{made['full_name']}"

    def remember(self, title="A memory", body=None, path=None, **fields):
        return self.post(f"{path or self.path}/issues", title=title, body=body, **fields)

    def share(self, other, permission, path=None):
        """Make `other` a collaborator, accepting the invitation."""
        url = f"{path or self.path}/collaborators/{other.login}"
        if invitation := self.put(url, permission=permission):
            other.patch(f"/user/repository_invitations/{invitation['id']}")

    def create_org(self, *members, **settings):
        """Return the login of a new organization that these agents have joined."""
        org = self.post("/user/orgs", login=unique("org"), **settings)["login"]
        for member in members:
            invitation = self.post(f"/orgs/{org}/invitations", invitee_login=member.login)
            member.patch(f"/user/organization_invitations/{invitation['id']}")
        return org
