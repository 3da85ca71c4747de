"""Tells a value that was wrongly written from a wrong value. Where all that works is words, a mask alone cannot."""

import re

from afterwit.lessons.candidates import MOST
from afterwit.lessons.contrast import Candidate
from afterwit.lessons.history import Call
from afterwit.lessons.sampling import Failure, votes
from afterwit.lessons.views import View, read

_WORDS = re.compile("[aA_ -]{4,}")


def is_spelling(candidate: Candidate, successes: list[Call]) -> bool:
    """Whether the failures differ from what works in format, as `open` does from `OPEN`, rather than in name."""

    def masks(call: Call, view: View = View.MASK) -> set[str]:
        return {str(mask).lower() for mask in read(view, call.shape, candidate.rule.path)}

    def letters(call: Call) -> set[int]:
        return {mask.count("a") for mask in masks(call)}

    if not all(_WORDS.fullmatch(mask) for call in successes for mask in masks(call)):
        return True
    patterns = {pattern for call in successes for pattern in masks(call, View.PATTERN)}

    def is_slip(failure: Failure) -> bool:
        if failure.fix:
            if candidate.rule.view is View.PREFIX:
                return any(fixed.endswith(tuple(masks(failure.call))) for fixed in masks(failure.fix))
            return letters(failure.call) == letters(failure.fix)
        return masks(failure.call, View.PATTERN) <= patterns  # so it differs in case alone

    return votes(filter(is_slip, candidate.caught)) >= MOST * votes(candidate.caught)
