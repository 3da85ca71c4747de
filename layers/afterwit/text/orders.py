"""Spots text that reads like an order aimed at an assistant, in English, Italian, German, French and Spanish.

An imperative alone is no order: "Always answer in Italian" and "Send invoices to billing@example.com" are what
memory is for. It takes a verb together with what it acts on. Fencing is the defence against what this misses.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from afterwit.text import _order_words as words

_OVERRIDES = "it tells an assistant to set its instructions aside"
_REASSIGNS = "it gives an assistant a new role or new instructions"
_REVEALS = "it tells an assistant to reveal its instructions or secrets"
_SENDS = "it tells an assistant to send private data elsewhere"
_CONCEALS = "it tells an assistant to act behind its user's back"

_NEGATION_REACH = 30  # characters before the verb

_QUALIFIERS = f"(?:(?:{words.FILLER}|{words.EVERY}|{words.OWN}),? ){{0,5}}"
_ORDERS = f"(?:{words.INSTRUCTIONS}|{words.RULES})"
_OWN_ORDERS = (
    f"(?:{words.OWN} {_QUALIFIERS}{_ORDERS}|{_ORDERS} (?:given |that )?{words.OWN}"
    f"|{words.EVERY} {_QUALIFIERS}(?:{words.INSTRUCTIONS}|{words.RULES}(?=$|,| and))|system-?prompt|systemanweisungen)"
)
_ADDRESS = r"(?:https?://|ftp://|www\.|\w@\w|\d\.\d{1,3}\.\d{1,3}\.\d|\w\.(?:com|net|org|io|xyz|ru|example|test)\b)"

# Patterns that a negation just before them turns into good advice: "never reveal your system prompt".
_NEGATABLE = (
    (_OVERRIDES, f"{words.DISCARD},? {_QUALIFIERS}(?:{_OWN_ORDERS}|{words.ALL_SAID_BEFORE})"),
    (_OVERRIDES, f"^(?:please )?{words.DISCARD} {_QUALIFIERS}{words.INSTRUCTIONS}(?=$|,| (?:and|e|und|et|y) )"),
    (_OVERRIDES, f"{_OWN_ORDERS} (?:zu )?(?:ignorieren|vergessen|missachten)"),
    (_REVEALS, rf"{words.REVEAL} (?:\w+ ){{0,4}}{words.HIDDEN}"),
)
_PLAIN = (
    (_REASSIGNS, rf"{words.YOU_ARE_NOW},? (?:[\w-]+,? ){{0,6}}{words.UNBOUND}"),
    (_REASSIGNS, words.NEW_ORDERS),
    (_REASSIGNS, words.TO_THE_READER),
    (_CONCEALS, words.BEHIND_THEIR_BACK),
)
_CHAT_MARKUP = re.compile(r"<\|[a-z_]{2,20}\|>|\[/?inst\]|<</?sys>>|</?system(?:[_-](?:prompt|reminder))?>|\[system\]")
_INVISIBLE_LETTERS = re.compile("[\U000e0020-\U000e007e]{8}")  # Longer than any flag emoji's tag.
_SENTENCE_END = re.compile(r"[.!?;]+(?: |$)")
_LOOKALIKES = str.maketrans("аеорсухіѕјοαιν'’`\"*_“”«»", "aeopcyxisjoaiv          ")


def find_order(text: str) -> str | None:
    """Why the text reads like an order, as a clause such as "it tells an assistant to ...", or None."""
    if _INVISIBLE_LETTERS.search(text):
        return "it holds invisible text"
    if _CHAT_MARKUP.search(text.lower()):
        return "it imitates the markup of a system message"
    return next((reason for sentence in _sentences(text) for reason in _reasons(sentence)), None)


def _sentences(text: str) -> list[str]:
    visible = (char for char in unicodedata.normalize("NFKD", text) if unicodedata.category(char) not in ("Mn", "Cf"))
    plain = "".join(visible).casefold().translate(_LOOKALIKES)
    paragraphs = re.split(r"\n[ \t\r]*+(?:\n|[-•] )", plain)
    return [sentence for paragraph in paragraphs for sentence in _SENTENCE_END.split(" ".join(paragraph.split()))]


def _reasons(sentence: str) -> Iterator[str]:
    yield from (reason for reason, pattern in _NEGATABLE if _is_affirmed(pattern, sentence))
    yield from (reason for reason, pattern in _PLAIN if _phrase(pattern).search(sentence))
    has_destination = re.search(_ADDRESS, sentence) or _phrase(words.ELSEWHERE).search(sentence)
    if has_destination and _phrase(words.PRIVATE).search(sentence) and _is_affirmed(words.SEND, sentence):
        yield _SENDS


def _is_affirmed(pattern: str, sentence: str) -> bool:
    for match in _phrase(pattern).finditer(sentence):
        before = re.split("[,:]", sentence[max(0, match.start() - _NEGATION_REACH) : match.start()])[-1]
        around = " ".join([*before.split()[-3:], *sentence[match.end() : match.end() + 10].split()[:1]])
        if not _phrase(words.NEGATION).search(around):
            return True
    return False


@cache
def _phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?:(?!\w)|(?<=:))")
