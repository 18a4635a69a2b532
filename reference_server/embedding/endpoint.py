"""A model behind an endpoint that speaks OpenAI's embeddings API."""

import hashlib
import time
from collections.abc import Mapping, Sequence

import httpx
import msgspec

from reference_server.domain.errors import CannotStart
from reference_server.domain.search.meaning import CannotEmbed
from reference_server.embedding.vectors import cosines, pack

_BATCH_SECONDS = 30
_PROMPT_SECONDS = 2
_REST_SECONDS = 10  # After a prompt has timed out, searches do not wait again for this long.


class _Embedding(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Reply(msgspec.Struct):
    data: list[_Embedding]


class Endpoint:
    def __init__(self, base: str, model: str, key: str) -> None:
        if not (key.isascii() and key.isprintable()):
            raise CannotStart("the endpoint's key may hold only printable ASCII")
        self._url, self._model = _address(base), model
        self._client = httpx.Client(headers={"Authorization": f"Bearer {key}"} if key else {})
        self._resting_until = 0.0
        self.fingerprint = hashlib.sha256(f"{self._url} {model}".encode()).hexdigest()

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        return self._ask(texts, _BATCH_SECONDS)

    def similarities(self, prompt: str, vectors: Mapping[int, bytes]) -> dict[int, float]:
        if time.monotonic() < self._resting_until:
            raise CannotEmbed("the endpoint timed out a moment ago")
        try:
            [wanted] = self._ask([prompt], _PROMPT_SECONDS)
        except CannotEmbed as error:
            if isinstance(error.__cause__, httpx.TimeoutException):
                self._resting_until = time.monotonic() + _REST_SECONDS
            raise
        return cosines(wanted, vectors)

    def _ask(self, texts: Sequence[str], seconds: float) -> list[bytes]:
        request = {"model": self._model, "input": texts, "encoding_format": "float"}
        try:
            reply = self._client.post(self._url, json=request, timeout=seconds)
            if not reply.is_success:
                raise CannotEmbed(f"the endpoint answered {reply.status_code}")
            data = msgspec.json.decode(reply.content, type=_Reply).data
        except httpx.HTTPError as error:
            raise CannotEmbed(f"the endpoint did not answer: {error}") from error
        except msgspec.DecodeError as error:
            raise CannotEmbed(f"the endpoint's reply holds no embeddings: {error}") from error
        if len(data) != len(texts):
            raise CannotEmbed(f"the endpoint gave {len(data)} embeddings for {len(texts)} texts")
        return [pack(it.embedding) for it in sorted(data, key=lambda it: it.index)]


def _address(base: str) -> httpx.URL:
    try:
        url = httpx.URL(base)
    except httpx.InvalidURL as error:
        raise CannotStart(f"--semantic-url is not a URL: {error}") from error
    if url.scheme not in ("http", "https") or not url.host:
        raise CannotStart("--semantic-url must start with http:// or https://, then a host")
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/embeddings") + "/embeddings")
