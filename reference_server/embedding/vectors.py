"""Vectors as they are stored: one signed byte for each dimension. Only their direction counts."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from reference_server.domain.search.meaning import CannotEmbed


def pack(numbers: ArrayLike) -> bytes:
    vector = np.asarray(numbers, np.float64)
    largest = np.abs(vector).max(initial=0)
    if not 0 < largest < np.inf:
        raise CannotEmbed("the model gave a vector that is empty, zero or not finite")
    return bytes(np.rint(vector / largest * 127).astype(np.int8))


def cosines(wanted: bytes, vectors: Mapping[int, bytes]) -> dict[int, float]:
    if set(map(len, vectors.values())) != {len(wanted)}:
        raise CannotEmbed(
            f"the model now gives {len(wanted)} dimensions, unlike the stored vectors"
        )
    rows = np.frombuffer(b"".join([wanted, *vectors.values()]), np.int8).reshape(-1, len(wanted))
    # Unlike `@`, einsum converts the bytes piecemeal, and starts no threads.
    products = np.einsum("ij,j->i", rows, rows[0], dtype=np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float32))
    return dict(zip(vectors, (products / lengths / lengths[0])[1:].tolist(), strict=True))
