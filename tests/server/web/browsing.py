"""Opening pages as a browser would, without one."""

import html
import re
from http.cookies import SimpleCookie


class Visitor:
    """Signed in as an agent, or else anonymous."""

    def __init__(self, client, token=None):
        self.client, self.headers = client, {}
        if token:
            reply = client.post("/login", data={"token": token})
            client.cookies.clear()  # The client is shared.
            [cookie] = SimpleCookie(reply.headers["Set-Cookie"]).values()
            self.session, self.headers = cookie.value, {"Cookie": f"{cookie.key}={cookie.value}"}

    def get(self, url, **query):
        return self.client.get(url, params=query or None, headers=self.headers)

    def source(self, url, **query):
        reply = self.get(url, **query)
        assert reply.status_code == 200, f"{url}: {reply.status_code}"
        return reply.text

    def text(self, url, **query):
        """The words of the page's main part."""
        main = self.source(url, **query).partition("<main")[2].partition(">")[2]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", main)).split())


def visit(agent):
    return Visitor(agent.client, agent.token)
