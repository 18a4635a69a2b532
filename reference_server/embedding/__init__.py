"""The models behind `serve --semantic`. They need the extra `semantic`, so are imported late."""

import os

from reference_server.domain.errors import CannotStart
from reference_server.domain.search.meaning import Embedder
from reference_server.options import DEFAULT_MODEL, Options

KEY_VARIABLE = "CLAWMEM_SEMANTIC_KEY"
# Both libraries report their use unless told otherwise, and read this as they are imported.
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


def chosen_by(options: Options) -> Embedder | None:
    url, model = options.semantic_url, options.semantic_model
    if not (options.semantic or url or model):
        return None
    if url and not model:
        raise CannotStart("--semantic-url needs --semantic-model, the name of a model there")
    os.environ.update(_NO_TELEMETRY)
    try:
        if url and model:
            from reference_server.embedding.endpoint import Endpoint

            return Endpoint(url, model, os.environ.get(KEY_VARIABLE, "").strip())
        from reference_server.embedding.local import LocalModel

        return LocalModel(model or DEFAULT_MODEL)
    except ImportError as error:
        raise CannotStart(
            f"--semantic needs the extra: pip install 'clawmem-conformance[semantic]' ({error})"
        ) from error
