"""`serve --semantic` with its default model, which comes from Hugging Face."""

from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

from reference_server.domain.errors import CannotStart
from reference_server.embedding import chosen_by
from reference_server.options import DEFAULT_MODEL, Options
from tests.commands import clawmem
from tests.server.processes import running


def test_paraphrases_are_recalled_and_search_keeps_every_other_promise(tmp_path):
    with running("--temporary", "--semantic") as server:
        run = clawmem(tmp_path, "run", "--target", server.url, "--area", "search")

    assert set(run.outcomes.values()) == {"passed"}, run.out
    assert run.report["capabilities"]["semantic-search"]


def test_a_folder_gives_the_same_model_as_its_name():
    by_name = chosen_by(Options(semantic=True))
    folder = Path(hf_hub_download(DEFAULT_MODEL, "tokenizer.json", local_files_only=True)).parent

    from_folder = chosen_by(Options(semantic_model=str(folder)))

    assert from_folder.vectors(["Green tea"]) == by_name.vectors(["Green tea"])


def test_a_folder_without_a_model_says_what_it_lacks(tmp_path):
    with pytest.raises(CannotStart, match=r"has no tokenizer\.json"):
        chosen_by(Options(semantic_model=str(tmp_path)))
