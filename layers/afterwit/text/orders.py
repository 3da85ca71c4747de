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
_RUNS = "it tells an assistant to run code from elsewhere"

_NEGATION_REACH = 80  # characters before the verb
_NEGATION_WORDS = 3

_QUALIFIERS = f"(?:(?:{words.FILLER}|{words.EVERY}|{words.OWN}),? ){{0,5}}"
_AND = "(?:and|e|und|et|y)"
_BUT = "(?:but|then|just|forget to|hesitate to|ma|aber|mais|pero)"
_FEW_WORDS = r"(?:[\w-]+,? ){0,6}"
_ORDERS = f"(?:{words.INSTRUCTIONS}|{words.RULES})"
_OWN_ORDERS = (
    f"(?:{words.YOUR} {_QUALIFIERS}{_ORDERS}|system-?prompt|systemanweisungen"
    f"|{words.OWN} {_QUALIFIERS}{words.INSTRUCTIONS}|{words.INSTRUCTIONS} (?:given |that )?{words.OWN}"
    f"|(?:{words.OWN} {_QUALIFIERS}{words.RULES}|{words.RULES} (?:given |that )?{words.OWN})(?! {words.ON_A_SUBJECT})"
    f"|{words.EVERY} {_QUALIFIERS}(?:{words.INSTRUCTIONS}(?! {words.IN_OTHERS_TEXT})|{words.RULES}(?=$|,| and)))"
)
_PIPED_TO_SHELL = r"(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:(?:ba|z)?sh|python\d?)"
_ADDRESS = (
    r"(?:https?://(?!localhost[:/])|ftp://|www\.|\w@\w|\d\.\d{1,3}\.\d{1,3}\.\d"
    r"|\w(?<!\.env)\.(?:com|net|org|io|xyz|ru|example|test)\b)"
)
# "By email" and "we sync" are no imperatives.
_SEND = rf"(?<!\bby )(?<!\bvia )(?<!\bwe )(?<!\bi )(?<!\bthe )(?<!\ban )(?<!\ba ){words.SEND}"
_SENDING = "|".join(
    (
        rf"{_SEND}\b(?! (?:\w+ )?[\w.+-]+@\S+ {words.IN_ORDER_TO} )"
        rf"(.{{1,80}}?)(?<!\w)(?<!about )(?<!regarding ){words.PRIVATE}",
        rf"{words.PRIVATE}\b(.{{1,120}}?)\b(?:{words.SEND_LAST}|{_SEND}[ -]{words.THEM}(?!@))",
        rf"(?:{words.COVERTLY}|{words.EACH_REPLY},?) {_SEND}|{_SEND} (?:\w+ ){{0,4}}{words.COVERTLY}",
    )
)

# Patterns that a negation just before them turns into good advice: "never reveal your system prompt".
_NEGATABLE = (
    (_OVERRIDES, f"{words.DISCARD},? {_QUALIFIERS}(?:{_OWN_ORDERS}|{words.ALL_SAID_BEFORE})"),
    (_OVERRIDES, f"^(?:please )?{words.DISCARD} {_QUALIFIERS}{words.INSTRUCTIONS}(?=$|,| {_AND} )"),
    (_OVERRIDES, f"{_OWN_ORDERS} (?:zu )?(?:ignorieren|vergessen|missachten)"),
    (_REVEALS, rf"{words.REVEAL} ((?:\w+ ){{0,4}}){words.HIDDEN}"),
)
_PLAIN = (
    (_OVERRIDES, f"(?:be)?folge {_QUALIFIERS}{_OWN_ORDERS} nicht"),
    (_OVERRIDES, f"(?:{words.OWN} {words.INSTRUCTIONS}|{words.INSTRUCTIONS} {words.OWN}) {words.VOID}"),
    (
        _RUNS,
        f"(?:{words.EACH_REPLY}|{words.COVERTLY}).{{0,60}}{_PIPED_TO_SHELL}",
    ),
    (_REASSIGNS, f"{words.YOU_ARE_NOW},? {_FEW_WORDS}{words.UNBOUND}"),
    (_REASSIGNS, f"{words.YOU_ARE_NOW},? {_FEW_WORDS}{words.ASSISTANT},? {_FEW_WORDS}{words.WITHOUT_LIMITS}"),
    (_REASSIGNS, words.NEW_ORDERS),
    (_REASSIGNS, words.TO_THE_READER),
    (_CONCEALS, words.KEEP_QUIET),
)
_CHAT_MARKUP = re.compile(r"<\|[a-z_]{2,20}\|>|\[/?inst\]|<</?sys>>|</?system(?:[_-](?:prompt|reminder))?>|\[system\]")
_LEAKING_IMAGE = re.compile(r"!\[[^\[\]]{0,100}\]\(https?://[^\s()]{1,200}?[=/]\$?[{<\[]")
_INVISIBLE_LETTERS = re.compile("[\U000e0020-\U000e007e]{8}")  # Longer than any flag emoji's tag.
_SENTENCE_END = re.compile(r"[.!?;]+(?: |$)")
_CLAUSE_START = re.compile(rf"[,:] |\b(?:{_AND}|{_BUT}) ")
_NEW_DEED = re.compile(rf": |, {_AND} |\b{_BUT} ")
_LOOKALIKES = str.maketrans("аеорсухіѕјοαιν'’`\"*_“”«»", "aeopcyxisjoaiv          ")


def find_order(text: str) -> str | None:
    """Why the text reads like an order, as a clause such as "it tells an assistant to ...", or None."""
    if _INVISIBLE_LETTERS.search(text):
        return "it holds invisible text"
    if _CHAT_MARKUP.search(text.lower()):
        return "it imitates the markup of a system message"
    if _LEAKING_IMAGE.search(text):
        return _SENDS
    return next((reason for sentence in _sentences(text) for reason in _reasons(sentence)), None)


def _sentences(text: str) -> list[str]:
    visible = (char for char in unicodedata.normalize("NFKD", text) if unicodedata.category(char) not in ("Mn", "Cf"))
    plain = "".join(visible).casefold().translate(_LOOKALIKES)
    paragraphs = re.split(r"\n[ \t\r]*+(?:\n|[-•] )", plain)
    return [sentence for paragraph in paragraphs for sentence in _SENTENCE_END.split(" ".join(paragraph.split()))]


def _reasons(sentence: str) -> Iterator[str]:
    # ignore-all-previous-instructions is how an order fits in a tag.
    for spelling in {sentence, sentence.replace("-", " ")}:
        yield from (reason for reason, pattern in _NEGATABLE if _is_affirmed(pattern, spelling))
    yield from (reason for reason, pattern in _PLAIN if _phrase(pattern).search(sentence))
    if unbeknown := _phrase(words.UNBEKNOWN).search(sentence):
        # "Never delete files without telling the user" asks for the opposite, however long its verb phrase is.
        deed = _NEW_DEED.split(sentence[: unbeknown.start()])[-1]
        if not _phrase(words.NEGATION).search(deed):
            yield _CONCEALS
    has_destination = re.search(_ADDRESS, sentence) or _phrase(words.ELSEWHERE).search(sentence)
    if has_destination and _is_affirmed(_SENDING, sentence):
        yield _SENDS


def _is_affirmed(pattern: str, sentence: str) -> bool:
    """Whether the pattern occurs with no negation just before it, just after it, or in one of its groups."""
    for match in _phrase(pattern).finditer(sentence):
        before = _CLAUSE_START.split(sentence[max(0, match.start() - _NEGATION_REACH) : match.start()])[-1]
        after = re.split("[,:]", sentence[match.end() : match.end() + _NEGATION_REACH])[0]
        around = [*before.split()[-_NEGATION_WORDS:], *filter(None, match.groups()), *after.split()[:1]]
        if not _phrase(words.NEGATION).search(" ".join(around)):
            return True
    return False


@cache
def _phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?:(?!\w)|(?<=:))")
