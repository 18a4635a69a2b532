"""Cutting text into the terms that search matches on.

The index stores these terms, so a change here needs a migration that rebuilds it.
"""

import re
import unicodedata
from collections.abc import Iterable

import Stemmer

_MAX_WORD = 128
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


def words(text: str) -> list[str]:
    """The words of a text, in order, without case or accents."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", bare))


def terms(text: str) -> list[str]:
    """Every term in a text, repeats included."""
    return _stems(_pieces(text))


def query_terms(text: str, *, keep_stop_words: bool = False) -> list[str]:
    """The distinct terms to look for. Stop words count only if there is nothing else."""
    pieces = _pieces(text)
    telling = [piece for piece in pieces if keep_stop_words or piece not in _STOP_WORDS]
    return list(dict.fromkeys(_stems(telling or pieces)))


def phrases_in(text: str, phrases: Iterable[str]) -> set[str]:
    """The phrases whose words stand together in the text, unstemmed and in order."""
    spaced = _spaced(text)
    return {phrase for phrase in phrases if not words(phrase) or _spaced(phrase) in spaced}


def _spaced(text: str) -> str:
    units = (" ".join(word) if _UNSPACED_RUN.match(word) else word for word in words(text))
    return f" {' '.join(units)} "


def _pieces(text: str) -> list[str]:
    """Words, with each unspaced run cut into overlapping pairs and its single Han characters."""
    if text.isascii():
        return words(text)
    pieces = []
    for word in words(text):
        if _UNSPACED_RUN.match(word):
            pieces += [word[at : at + 2] for at in range(len(word) - 1)]
            pieces += _HAN_CHARACTER.findall(word)
        else:
            pieces.append(word)
    return pieces


def _stems(pieces: list[str]) -> list[str]:
    # Porter's algorithm is frozen, so stored terms stay valid whatever the library's version.
    stemmer = Stemmer.Stemmer("porter", 0)
    bases = list(map(_BASE_FORMS.get, pieces, pieces))
    return [stem[:_MAX_WORD] or "s" for stem in stemmer.stemWords(bases)]
