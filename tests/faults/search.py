import re
import time
from urllib.parse import quote, unquote

from conformance.probes.recall.labelled import labelled_set
from conformance.probes.recall.probing import PROBE_SIZE
from tests.doubles.aftermath import fetch
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    altering_each,
    altering_param,
    altering_reply,
    followed_by,
    ignoring_param,
    on,
    refusing,
)

QUALIFIER = r"\b(?:repo|label|state|is|type):\S+"
MEANINGS = {case.query: case.answer for case in labelled_set().paraphrases} | {
    "car trouble while visiting France": "Her automobile broke down near Lyon"
}


def searching(tamper, when=lambda query: True):
    return on("GET", "/search/issues", tamper, lambda call: when(call.params["q"]))


def rewriting(pattern, replacement=""):
    return altering_param("q", lambda query: re.sub(pattern, replacement, query))


def prompt_of(query):
    return re.sub(QUALIFIER, "", query).strip()


def rearranging(change):
    """`change` takes the call and the best hundred hits, and gives the hits to cut a page from."""

    def tamper(call):
        size = int(call.params.get("per_page", 30))
        first_page = altering_reply(lambda it: it | {"items": change(call, it["items"])[:size]})
        return first_page(call.with_params(per_page=100))

    return tamper


def finding_only(wanted):
    return rearranging(lambda call, hits: [hit for hit in hits if wanted(call, hit)])


def matching_in(text_of, fold=str.lower):
    def matches(call, hit):
        return fold(prompt_of(call.params["q"])) in fold(text_of(hit))

    return finding_only(matches)


def whole_text(hit):
    return f"{hit['title']} {hit['body']}"


def indexing_late(when):
    """An issue is missing from the index for half a second after such a write."""

    def note(call, issue):
        call.state[issue["id"]] = time.monotonic() + 0.5

    return [
        on("POST|PATCH", f"{ISSUES}|{ISSUE}", followed_by(note), when),
        searching(finding_only(lambda call, hit: call.state.get(hit["id"], 0) < time.monotonic())),
    ]


def by_the_start_of_a_hash(call):
    """Only a token's first 32 characters are indexed, and the newest hit wins a tie."""
    start = re.search("[0-9a-f]{32}", call.params["q"])[0]
    scope = " ".join(re.findall(QUALIFIER, call.params["q"]))
    return finding_only(lambda _, hit: start in hit["body"])(call.with_params(q=scope))


def with_repositories_named_alike(call):
    prefix = re.search(r"repo:(\S+)", call.params["q"])[1]
    names = [repo["full_name"] for repo in fetch(call, "/user/repos")]
    alike = [rewriting(prefix, name)(call) for name in names if name.startswith(prefix)]
    hits = [hit for response in alike for hit in response.get_json()["items"]]
    return rearranging(lambda *_: hits)(call)


def keeping_the_old_words(call):
    old = fetch(call, call.path)
    call.state.setdefault("edited", []).append(old)
    return call.forward()


def with_old_matches(call, hits):
    word = prompt_of(call.params["q"])
    stale = {old["id"]: old for old in call.state.get("edited", []) if word in whole_text(old)}
    return list((stale | {hit["id"]: hit for hit in hits}).values())


def understanding_paraphrases(call):
    """Stands in for a search by vectors, which the double lacks."""
    prompt = prompt_of(call.params["q"])
    return rewriting(re.escape(prompt), MEANINGS[prompt])(call)


def is_paraphrase(query):
    return prompt_of(query) in MEANINGS


def is_sentence(query):
    return " " in prompt_of(query)


def among_the_first_few(_call, hit):
    return hit["number"] <= PROBE_SIZE


FAULTS = {
    "SEARCH-001: only titles are searched": [searching(matching_in(lambda hit: hit["title"]))],
    "SEARCH-002: the index lags behind a creation": indexing_late(lambda c: c.method == "POST"),
    "SEARCH-003: the index lags behind a reopening": indexing_late(
        lambda call: call.json.get("state") == "open"
    ),
    "SEARCH-004: long words are indexed by their start": [searching(by_the_start_of_a_hash)],
    "SEARCH-005: a hit's body is trimmed": [
        searching(altering_each(lambda hit: hit.update(body=(hit["body"] or "").strip())))
    ],
    "SEARCH-006: an unclosed bracket is a syntax error": [
        searching(refusing(422), lambda query: query.count("(") != query.count(")"))
    ],
    "SEARCH-007: the request line is cut at 32 KB": [
        searching(altering_param("q", lambda query: unquote(quote(query)[:32_768])))
    ],
    "SEARCH-008: a lone quote runs to the end of the query": [
        searching(rewriting(r'"(\w*).*', r"\1"), lambda query: query.count('"') == 1)
    ],
    "SEARCH-009: repo: matches by prefix": [searching(with_repositories_named_alike)],
    "SEARCH-010: of several labels only the last filters": [
        searching(rewriting(r"label:\S+ (?=label:)"))
    ],
    "SEARCH-011: without state: only open issues are found": [
        searching(rewriting("$", " state:open"), lambda query: "state:" not in query)
    ],
    "SEARCH-012: the first state: wins": [searching(rewriting(r"(state:\S+.*) state:\S+", r"\1"))],
    "SEARCH-015: a quoted label is ignored": [searching(rewriting(r'label:"[^"]*"'))],
    "SEARCH-016: type:issue is taken for a label": [
        searching(rewriting("type:issue", "label:type:issue"))
    ],
    "SEARCH-018: an edit leaves the old words in the index": [
        on("PATCH", ISSUE, keeping_the_old_words),
        searching(rearranging(with_old_matches)),
    ],
    "SEARCH-019: page is ignored": [searching(ignoring_param("page"))],
    "SEARCH-022: case is folded in ASCII alone": [
        searching(matching_in(whole_text, fold=lambda text: text.encode().lower()))
    ],
    "SEARCH-023: words are made of Latin and Cyrillic letters alone": [
        searching(matching_in(lambda hit: re.sub("[^\0-\u04ff]", " ", whole_text(hit))))
    ],
    "SEARCH-024: only the first 32 KB are indexed": [
        searching(matching_in(lambda hit: whole_text(hit)[:32_768]))
    ],
    "SEARCH-025: no words, no hits": [
        searching(rearranging(lambda *_: []), lambda query: not prompt_of(query))
    ],
    "SEARCH-033: partial matches are not filtered by label": [
        searching(rewriting(r"label:\S+"), is_sentence)
    ],
    "SEARCH-035: ranking looks at a few candidates only": [
        searching(finding_only(among_the_first_few), is_sentence)
    ],
    "SEARCH-036: hits by meaning are not filtered by state": [
        searching(rewriting("state:open"), is_paraphrase),
        searching(understanding_paraphrases, is_paraphrase),
    ],
    "SEARCH-037: only a repository's first memories get a vector": [
        searching(finding_only(among_the_first_few), is_paraphrase),
        searching(understanding_paraphrases, is_paraphrase),
    ],
}
