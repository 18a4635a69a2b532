"""A sentence model in ONNX format, run in this process."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from tokenizers import Tokenizer, Truncation

from reference_server.domain.errors import CannotStart
from reference_server.domain.search.meaning import CannotEmbed
from reference_server.embedding.vectors import cosines, pack

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MAX_TOKENS = 256


class LocalModel:
    def __init__(self, source: str) -> None:
        """`source` is a folder, or else a name on Hugging Face."""
        onnxruntime.disable_telemetry_events()  # Some Windows builds ignore the variable.
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1  # A pool of threads would not survive the fork.
        try:
            words, weights = _find(source, "tokenizer.json"), _find(source, *_WEIGHTS)
            tokenizer = Tokenizer.from_file(words)
            tokenizer.padding, tokenizer.truncation = None, Truncation(_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                weights, settings, providers=["CPUExecutionProvider"]
            )
            self._inputs = [it.name for it in self._session.get_inputs()]
            self._vector("Does it run?")
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            reason = " ".join(str(error).split())
            raise CannotStart(f"cannot load the model {source}: {reason}") from error
        self.fingerprint = _digest(words) + _digest(weights)

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        # One by one: a quantised model scales by its batch, so texts would colour each other.
        return [self._vector(text) for text in texts]

    def similarities(self, prompt: str, vectors: Mapping[int, bytes]) -> dict[int, float]:
        return cosines(self._vector(prompt), vectors)

    def _vector(self, text: str) -> bytes:
        try:
            ids = np.array([self._tokenizer.encode(text).ids], np.int64)
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
            inputs = {name: given.get(name, np.zeros_like(ids)) for name in self._inputs}
            by_token = self._session.run(None, inputs)[0]
        except Exception as error:
            raise CannotEmbed(f"the model failed: {error}") from error
        return pack(by_token.reshape(-1, by_token.shape[-1]).mean(axis=0))


def _find(source: str, *names: str) -> Path:
    """The first of these files that the model has. The hub is asked only if none is cached."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        for name in names:
            if (folder / name).is_file():
                return folder / name
        raise FileNotFoundError(f"the folder has no {' or '.join(names)}")
    if folder.is_absolute() or source.startswith("."):
        raise FileNotFoundError("there is no such folder")
    misses = []
    for cached in (True, False):
        for name in names:
            try:
                return Path(hf_hub_download(source, name, local_files_only=cached))
            except EntryNotFoundError as miss:
                misses.append(miss)
    raise FileNotFoundError(f"cannot get {' or '.join(names)} from Hugging Face: {misses[-1]}")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
