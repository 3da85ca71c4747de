"""Names a segment in its own words: by what was decided in it, or else by what was asked."""

import re
from collections.abc import Sequence

from afterwit.graph.entities import Name
from afterwit.knowledge import prose
from afterwit.knowledge.segmenting.drafts import Turn, sentences_of, steps_of
from afterwit.knowledge.segmenting.vocabulary import subject_terms

_TOPIC_LENGTH = 90
_LONGEST_SENTENCE = 500
_TERMS_OF_A_TOPIC = 2
_SENTENCES_TO_CONSIDER = 4
_PREAMBLE = re.compile(
    r"^(?:(?:hi|hello|hey|ok|okay|so|now|next|also|and|then|well|great|good|perfect|thanks|agreed|please|yes|separately"
    r"|by the way|decision|(?:different|another|new|next|unrelated|separate) (?:topic|question|thing)|unrelated"
    r"|(?:can|could|would) you|help me|let me|let's(?: talk about| discuss)?|i'll|i will"
    r"|(?:i|we)(?: also)?(?:'d like| would like| want| need)(?: you)? to"
    r"|i(?:'m| am) (?:looking|trying) to|(?:we|i)(?: have|'ve)? (?:decided|agreed) (?:to|that))[\s,:;.!]+)+",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"`| \([^()]*\)")
_REASON = re.compile(r",? (?:because|since|so that)\b.*")


def name_topic(turns: Sequence[Turn], decisions: Sequence[str], entities: Sequence[Name]) -> str:
    everything = sentences_of(turns)
    decided = [_REASON.sub("", sentence) for sentence in decisions]
    asked = sentences_of([turn for turn in turns if turn.is_prompt])
    for candidates in (decided, asked, everything):
        plain = map(_plain, candidates[:_SENTENCES_TO_CONSIDER])
        topic = next((sentence for sentence in plain if len(subject_terms(sentence)) >= _TERMS_OF_A_TOPIC), None)
        if topic:
            return _capitalised(prose.shorten(topic.rstrip(".:!"), _TOPIC_LENGTH))
    labels = [mention.label for mention in entities] or everything[:1] or [step.tool for step in steps_of(turns)]
    return prose.shorten(", ".join(dict.fromkeys(labels)), _TOPIC_LENGTH) or "Code"


def _plain(sentence: str) -> str:
    """Without asides and politeness. A request that was put as a question is then no question."""
    sentence = _ASIDE.sub("", sentence[:_LONGEST_SENTENCE])
    plain = _PREAMBLE.sub("", sentence)
    return plain.rstrip("?") if " you " in sentence.removesuffix(plain) else plain


def _capitalised(topic: str) -> str:
    first_word = topic.partition(" ")[0]
    return topic[0].upper() + topic[1:] if first_word.isalpha() and first_word.islower() else topic
