"""Cutting text into the terms that search matches on.

The index stores these terms, so a change here needs a migration that rebuilds it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import snowballstemmer

from reference_server.domain.errors import Invalid

MAX_WORDS = 100_000  # Distinct ones in a text. Each is written to the index under the write lock.
MOST_REPEATS = 4  # More do not change a score.

_MAX_WORD = 128
# A long text is read in parts, so that memory stays bounded and other threads get their turns.
_CHUNK = re.compile(r"(?s).{1,8192}[^\s,.。]{0,8192}")
_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Scripts that put no spaces between words, or that join particles on: Thai, kana and Hangul too.
_UNSPACED = f"{_HAN}\u0e01-\u0e4e\u3041-\u30fa\u30fc\uac00-\ud7a3"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # Their vowel signs are not word characters to `re`.
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_WORD = re.compile(f"[{_UNSPACED}]+|(?:[^\\W_{_UNSPACED}]|[{_INDIC}])+|[{_EMOJI}]")
_ASCII_WORD = re.compile("[a-z0-9]+")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]{{2,}}")
_HAN_CHARACTER = re.compile(f"[{_HAN}]")
_ACCENT = re.compile("[\u0300-\u036f]")
# Normalizing sorts a run of marks in quadratic time, and makes whole phrases of two ligatures.
_COSTLY = re.compile(r"(?:[^\w\s]|[\uff9e\uff9f]){32}")
_LIGATURES = re.compile("[\ufdfa\ufdfb]+")
_ANY_CASE_WORD = re.compile("[A-Za-z0-9]+")
# In `getHTTPServer`, before `HTTP` and before `Server`. `URLs` has none.
_HUMP = re.compile(r"(?=[A-Z])(?:(?<=[a-z])|(?<=[A-Z0-9])(?=.[a-z])(?!.s(?![a-z])))")

_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """
        a about after again all also am an and any are as at be because been before being both but
        by can could d did do does doing don during each for from had has have having he her here
        hers him his how i if in into is it its just ll m me might more most my no nor not of on or
        other our ours please re s she should so some such t than that the their theirs them then
        there these they this those to too us ve very was we were what when where which while who
        whom whose why will with would you your yours
        的 了 是 在 我 你 他 她 它 们 吗 呢 吧 和 有 这 那 什 么 什么 我们 一 个 不
        """,
    )
)

# What stemming cannot join: "What did she buy?" must find "I bought a kiln".
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn,
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
    fight fought, find found, fly flew flown, forget forgot forgotten, freeze froze frozen,
    get got gotten, give gave given, go goes went gone, grow grew grown, hear heard,
    hide hid hidden, hold held, keep kept, know knew known, lead led, lose lost, make made, man men,
    mean meant, meet met, pay paid, ride rode ridden, run ran, say said, see saw seen, sell sold,
    send sent, shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
    stand stood, steal stole stolen, swim swam, take took taken, teach taught, tell told,
    think thought, throw threw thrown, understand understood, wake woke, wear wore worn,
    woman women, write wrote written
"""
_BASE_FORMS = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms}


def terms(text: str, *, limited: bool = False) -> list[str]:
    """A text's terms, with their repeats: its words, and the parts of its identifiers."""
    pieces: Counter[str] = Counter()
    for chunk in _chunks(text):
        pieces.update(_pieces(chunk))
        pieces.update(_parts(chunk))
        if limited and len(pieces) > MAX_WORDS:
            raise Invalid("Text", "body", f"may have at most {MAX_WORDS:,} different words")
    found = []
    for stem, count in zip(_stems(list(pieces)), pieces.values(), strict=True):
        found += [stem] * min(count, MOST_REPEATS)
    return found


def query_terms(text: str, *, keep_stop_words: bool = False) -> list[str]:
    """The distinct words to look for. Stop words count only if there is nothing else."""
    pieces = list(dict.fromkeys(piece for chunk in _chunks(text) for piece in _pieces(chunk)))
    telling = [piece for piece in pieces if keep_stop_words or piece not in _STOP_WORDS]
    return list(dict.fromkeys(_stems(telling or pieces)))


def query_parts(text: str) -> list[str]:
    """The parts of a query's identifiers, by which `userProfile` finds `get_user_profile`."""
    parts = dict.fromkeys(part for chunk in _chunks(text) for part in _parts(chunk))
    return _stems([part for part in parts if part not in _STOP_WORDS])


def as_phrase(text: str) -> str:
    """The words, unstemmed and in order. A text has a phrase if this form of it holds the other."""
    return " " + "".join(
        f"{' '.join(word) if _UNSPACED_RUN.match(word) else word} "
        for chunk in _chunks(text)
        for word in _words(chunk)
    )


def missing_phrases(phrases: list[str], text: str) -> list[str]:
    spaced = as_phrase(text) if phrases else ""
    return [phrase for phrase in phrases if phrase not in spaced]


def _chunks(text: str) -> Iterator[str]:
    """The text in parts, without accents or compatibility forms."""
    for match in _CHUNK.finditer(text):
        chunk = match[0]
        if not chunk.isascii():
            chunk = _COSTLY.sub(r"\g<0> ", _LIGATURES.sub(" ", chunk))
            chunk = _ACCENT.sub("", unicodedata.normalize("NFKD", chunk))
        yield chunk


def _words(chunk: str) -> list[str]:
    if chunk.isascii():
        return _ASCII_WORD.findall(chunk.lower())
    return _WORD.findall(unicodedata.normalize("NFC", chunk.casefold()))


def _pieces(chunk: str) -> list[str]:
    """Words, with each unspaced run cut into overlapping pairs and its single Han characters."""
    if chunk.isascii():
        return _words(chunk)
    pieces = []
    for word in _words(chunk):
        if _UNSPACED_RUN.match(word):
            pieces += [word[at : at + 2] for at in range(len(word) - 1)]
            pieces += _HAN_CHARACTER.findall(word)
        else:
            pieces.append(word)
    return pieces


def _parts(chunk: str) -> list[str]:
    """Of identifiers in camel case. Punctuation has already cut the others into words."""
    if chunk.islower():
        return []
    mixed = (word for word in _ANY_CASE_WORD.findall(chunk) if not word.islower())
    cut = (parts for word in mixed if len(parts := _HUMP.split(word[:_MAX_WORD])) > 1)
    return [part.lower() for parts in cut for part in parts if len(part) > 1]


def _stems(pieces: list[str]) -> list[str]:
    # Porter's algorithm is frozen, so stored terms stay valid whatever the library's version.
    stemmer = snowballstemmer.stemmer("porter")
    stemmer.maxCacheSize = 0  # Each word comes once.
    bases = list(map(_BASE_FORMS.get, pieces, pieces))
    return [stem[:_MAX_WORD] or "s" for stem in stemmer.stemWords(bases)]
