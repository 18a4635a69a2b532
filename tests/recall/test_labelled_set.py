import re

from conformance.client.recall import memory_body
from conformance.probes.recall.labelled import labelled_set
from conformance.probes.recall.probing import PROBE_SIZE

FUNCTION_WORDS = {"a", "an", "and", "in", "is", "of", "on", "out", "s", "the", "to", "with"}


def stems(text):
    return {word[:4] for word in re.findall(r"\w+", text.lower()) if word not in FUNCTION_WORDS}


def test_the_set_has_the_size_that_the_requirements_state():
    whole = labelled_set()
    assert (len(set(whole.memories)), len(whole.questions), len(whole.paraphrases)) == (60, 30, 30)


def test_a_probe_has_six_queries_of_each_kind():
    sample = labelled_set(PROBE_SIZE)
    assert (len(sample.questions), len(sample.paraphrases)) == (6, 6)


def test_a_question_shares_some_words_with_its_answer_but_not_all():
    for case in labelled_set().questions:
        assert stems(case.query) & stems(case.answer), case
        assert stems(case.query) - stems(memory_body(case.answer)), case


def test_a_paraphrase_shares_no_content_word_with_its_answer():
    for case in labelled_set().paraphrases:
        assert not stems(case.query) & stems(memory_body(case.answer)), case
