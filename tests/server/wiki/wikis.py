from urllib.parse import quote


class Wiki:
    """The wiki of an agent's own repository."""

    def __init__(self, agent):
        self.agent, self.path = agent, f"{agent.path}/wiki"

    def page(self, slug):
        return f"{self.path}/pages/{quote(slug, safe='')}"

    def write(self, slug, body="Text", **fields):
        return self.agent.put(self.page(slug), body=body, **fields)

    def read(self, slug, part="", **query):
        return self.agent.get(self.page(slug) + part, **query)

    def move(self, slug, new_slug):
        sha = self.read(slug)["sha"]
        return self.agent.post(f"{self.page(slug)}/move", new_slug=new_slug, if_match=sha)

    def label(self, slug, *names):
        self.agent.post(f"{self.page(slug)}/labels", labels=names)

    def labels(self, slug):
        return [label["name"] for label in self.read(slug, "/labels")]

    def messages(self, slug):
        return [revision["message"] for revision in self.read(slug, "/history")]

    def slugs(self, **query):
        return [page["slug"] for page in self.agent.get(f"{self.path}/pages", **query)]

    def hits(self, q, **query):
        return self.agent.get(f"{self.path}/search", q=q, **query)["results"]

    def search(self, q, **query):
        return [hit["slug"] for hit in self.hits(q, **query)]

    def citing(self, number):
        timeline = self.agent.get(f"{self.agent.path}/issues/{number}/timeline")
        return [it["source"]["wiki_page"]["slug"] for it in timeline if "source" in it]
