"""What a wiki should hold, after any sequence of writes, moves and deletions."""

from dataclasses import dataclass, field


@dataclass
class Pages:
    # Each page's texts, oldest first, since it came to its slug. Servers differ on earlier ones.
    texts: dict[str, list[str]] = field(default_factory=dict)

    @property
    def bodies(self) -> dict[str, str]:
        return {slug: texts[-1] for slug, texts in self.texts.items()}

    def write(self, slug: str, body: str) -> None:
        self.texts.setdefault(slug, []).append(body)

    def delete(self, slug: str) -> None:
        del self.texts[slug]

    def move(self, slug: str, to: str) -> None:
        for source in self.linking_to(slug):
            self.write(source, self.bodies[source].replace(link(slug), link(to)))
        self.texts[to] = self.texts.pop(slug)[-1:]

    def linking_to(self, slug: str) -> list[str]:
        return [source for source, body in self.bodies.items() if link(slug) in body]


def link(slug: str) -> str:
    return f"[[{slug}]]"
