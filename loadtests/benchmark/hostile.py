"""What one client can do to cost a server dearly: each parser and each text at its limit."""

import socket
import time
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPResponse
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import quote

from loadtests.benchmark.backends import Backend, Call
from loadtests.benchmark.repositories import History
from loadtests.benchmark.servers import HOST
from loadtests.benchmark.wrk import as_sent

REPO = "default"
_LONGEST_TEXT = 4 * 2**20
_LONGEST_QUERY = 2**20
_HOLD_SECONDS = 0.5
_REPLY_SECONDS = 300

Deed = Callable[[], set[int]]  # Returns the statuses that it met.


class Hostile(NamedTuple):
    title: str
    prepare: Callable[[Backend], Deed]  # Apart from the deed, so that making an input is not timed.
    statuses: set[int]  # Any other would mean that the input missed what it aims at.


def _connect(user: Backend) -> socket.socket:
    return socket.create_connection((HOST, user.server.port), _REPLY_SECONDS)


def _exchange(user: Backend, request: bytes) -> int:
    with _connect(user) as connection, closing(HTTPResponse(connection)) as reply:
        connection.sendall(request)
        reply.begin()
        while reply.read(2**18):
            continue
        return reply.status


def _sending(user: Backend, request: bytes, at_once: int = 1) -> Deed:
    def deed() -> set[int]:
        with ThreadPoolExecutor(at_once) as pool:
            return set(pool.map(partial(_exchange, user), [request] * at_once))

    return deed


def _holding(user: Backend, opening: bytes, count: int) -> Deed:
    def deed() -> set[int]:
        with ExitStack() as stack:
            for _ in range(count):
                stack.enter_context(_connect(user)).sendall(opening)
            time.sleep(_HOLD_SECONDS)
        return set()

    return deed


def _issue(user: Backend, body: str) -> Call:
    return Call("POST", f"{user.path(REPO)}/issues", {"title": "Hostile", "body": body})


def _writing(body: Callable[[], str], at_once: int = 1) -> Callable[[Backend], Deed]:
    return lambda user: _sending(user, as_sent(user, _issue(user, body())), at_once)


def _searching(prompt: Callable[[], str]) -> Callable[[Backend], Deed]:
    def prepare(user: Backend) -> Deed:
        target = f"{user.server.prefix}/search/issues?q={quote(prompt())}"
        return _sending(user, f"GET {target} HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode())

    return prepare


def _asking(query: Callable[[], str], at_once: int = 1) -> Callable[[Backend], Deed]:
    def prepare(user: Backend) -> Deed:
        request = as_sent(user, Call("POST", "/graphql", {"query": query()}), prefix="/api")
        return _sending(user, request, at_once)

    return prepare


def _linking(count: int) -> Callable[[Backend], Deed]:
    def prepare(user: Backend) -> Deed:
        text = " ".join(f"[[p{number}]]" for number in range(count))
        return _sending(user, as_sent(user, user.add_page(REPO, "links", text)))

    return prepare


def _half_bodies(user: Backend) -> Deed:
    return _holding(user, as_sent(user, _issue(user, "Unfinished"))[:-5], 100)


def _unread_replies(user: Backend) -> Deed:
    number = user.send(_issue(user, "." * _LONGEST_TEXT))["number"]
    return _holding(user, as_sent(user, user.get(REPO, number)), 100)


def _tiny_chunks(user: Backend) -> Deed:
    head = as_sent(user, Call("POST", f"{user.path(REPO)}/issues"))
    head = head.replace(b"Content-Length: 0", b"Transfer-Encoding: chunked")
    return _sending(user, head + b"1\r\n \r\n" * 500_000 + b"0\r\n\r\n")


def _countless_values(user: Backend) -> Deed:
    call = Call("POST", f"{user.path(REPO)}/issues", [""] * 10_000_000)
    return _sending(user, as_sent(user, call))


def _large_file(user: Backend) -> Deed:
    content = b64encode(_words(2_500_000).encode()).decode()
    call = Call("PUT", f"{user.path(REPO)}/contents/big", {"message": "Add", "content": content})
    return _sending(user, as_sent(user, call))


def _commenting(user: Backend) -> Deed:
    number = user.send(_issue(user, ""))["number"]
    return _sending(user, as_sent(user, user.comment(REPO, number, _words(99_000))))


def _erasing(user: Backend) -> Deed:
    issue = user.send(_issue(user, ""))
    for _ in range(10):
        user.send(user.comment(REPO, issue["number"], _words(99_000)))
    erasure = f'deleteIssue(input: {{issueId: "{issue["node_id"]}"}}) {{ clientMutationId }}'
    return _asking(lambda: f"mutation {{ {erasure} }}")(user)


def _largest_page(user: Backend) -> Deed:
    for _ in range(100):
        user.send(_issue(user, "." * _LONGEST_TEXT))
    return _sending(user, as_sent(user, Call("GET", f"{user.path(REPO)}/issues?per_page=100")))


def _most_links(user: Backend) -> Deed:
    """Each label is made, and each repository is looked for, under the write lock."""
    body = " ".join(f"{user.login}/r{number}#1" for number in range(1_000))
    issue = {"title": "Hostile", "body": body, "labels": _words(100).split()}
    return _sending(user, as_sent(user, Call("POST", f"{user.path(REPO)}/issues", issue)))


def _comparing(user: Backend) -> Deed:
    """Two files of a few lines that recur in no order, which is the most work for a diff."""
    reply: Any = {"content": {"sha": None}}
    for seed in range(2):
        text = "\n".join(Random(seed).choices(_words(150).split(), k=500_000))
        change = {"message": "Set", "content": b64encode(text.encode()).decode()}
        change["sha"] = reply["content"]["sha"]
        reply = user.send(Call("PUT", f"{user.path(REPO)}/contents/lines", change))
    return _sending(user, as_sent(user, Call("GET", f"{user.path(REPO)}/commits/HEAD")))


def _viewing(user: Backend) -> Deed:
    number = user.send(_issue(user, "*[a](" * (_LONGEST_TEXT // 5)))["number"]
    page = Call("GET", f"/{user.login}/{REPO}/issues/{number}")
    return _sending(user, as_sent(user, page, prefix=""))


def _pushing(repo: str) -> Callable[[Backend], Deed]:
    def prepare(user: Backend) -> Deed:
        folder = TemporaryDirectory()
        history = History(Path(folder.name), 2_000)

        def deed() -> set[int]:
            with folder:
                history.push_to(user.git_url(repo))
            return set()

        return deed

    return prepare


def _words(count: int) -> str:
    return " ".join(f"w{number}" for number in range(count))


def _marks(count: int) -> str:
    return "a" + "\u0301\u0316" * (count // 2)


def _chinese() -> str:
    """The most work under the write lock: the longest text, and nearly the most words, often."""
    characters = [chr(0x4E00 + number) for number in range(310)]
    return "".join(Random(0).choices(characters, k=_LONGEST_TEXT))


def _fragments() -> str:
    """Validation goes through them all once for each operation."""
    operations = (f"query q{n} {{ ...all }}" for n in range(100))
    spreads = " ".join(f"...f{n}" for n in range(2_000))
    fragments = (f"fragment f{n} on Query {{ __typename }}" for n in range(2_000))
    return " ".join([*operations, f"fragment all on Query {{ {spreads} }}", *fragments])


def _mistakes() -> str:
    """Each error's place is counted from the start of the query."""
    fields = (f'a{n}: user(login: "-") {{ id }}' for n in range(1500))
    return "\n" * (_LONGEST_QUERY - 60_000) + f"{{ {' '.join(fields)} }}"


_CLOSE = f"GET /readyz HTTP/1.1\r\nHost: {HOST}\r\nConnection: close\r\n\r\n".encode()
_INTROSPECTION = "{ __schema { types { fields { name args { name type { name } } } } } }"

HOSTILES = (
    Hostile("100 half request lines", lambda user: _holding(user, b"GET /rea", 100), set()),
    Hostile("6 that ask to close, and do not", lambda user: _holding(user, _CLOSE, 6), set()),
    Hostile("100 half bodies", _half_bodies, set()),
    Hostile("100 replies of 4 MB, never read", _unread_replies, set()),
    Hostile("500,000 chunks of one byte", _tiny_chunks, {422}),
    Hostile("JSON of 10 million values", _countless_values, {413}),
    Hostile("Body: 80,000 combining marks", _writing(lambda: _marks(80_000)), {201}),
    Hostile("Body: 4 million combining marks", _writing(lambda: _marks(4_000_000)), {201}),
    Hostile("Body: 4 million of U+FDFA", _writing(lambda: "\ufdfa" * _LONGEST_TEXT), {201}),
    Hostile("Body: 99,000 different words", _writing(lambda: _words(99_000)), {201}),
    Hostile("Body: 500,000 different words", _writing(lambda: _words(500_000)), {422}),
    Hostile("Body: 4 million Chinese characters", _writing(_chinese), {201}),
    Hostile("Body: a million mentions", _writing(lambda: "#1 " * 1_000_000), {201}),
    Hostile("Issue: 100 new labels, 1,000 mentions", _most_links, {201}),
    Hostile("Comment: 99,000 different words", _commenting, {201}),
    Hostile("Erasing an issue with 10 such comments", _erasing, {200}),
    Hostile("A page of 100 bodies of 4 MB", _largest_page, {200}),
    Hostile("Inspector: 4 MB of unclosed Markdown", _viewing, {200}),
    Hostile("Anonymous search: 80,000 marks", _searching(lambda: _marks(80_000)), {200}),
    Hostile("Anonymous search: 100,000 words", _searching(lambda: _words(100_000)), {200}),
    Hostile("Wiki page: 10,000 links", _linking(10_000), {200}),
    Hostile("Wiki page: 300,000 links", _linking(300_000), {422}),
    Hostile("File of 21 MB", _large_file, {201}),
    Hostile("Diff of 500,000 shuffled lines", _comparing, {200}),
    Hostile("Push of 2,000 commits", _pushing(REPO), set()),
    Hostile("Push of 2,000 wiki pages", _pushing(f"{REPO}.wiki"), set()),
    Hostile("GraphQL: 7 MB", _asking(lambda: " " * 7_000_000 + "{ __typename }"), {200}),
    Hostile("GraphQL: 1 MB, with 1,500 errors", _asking(_mistakes), {200}),
    Hostile("GraphQL: 100 uses of 2,000 fragments", _asking(_fragments), {200}),
    Hostile("GraphQL: 20 introspections at once", _asking(lambda: _INTROSPECTION, 20), {200}),
    Hostile("50 bodies of 2,000 words at once", _writing(lambda: _words(2_000), 50), {201}),
    Hostile("8 bodies of 99,000 words at once", _writing(lambda: _words(99_000), 8), {201}),
)
