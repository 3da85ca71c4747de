"""Writes a segment's turns as the text of a unit."""

from collections import Counter
from collections.abc import Sequence

from afterwit.knowledge import prose
from afterwit.knowledge.segmenting.drafts import Step, Turn, steps_of

_ERROR_LENGTH = 200
_STEPS_LISTED = 8


def excerpt(turns: Sequence[Turn]) -> str:
    spoken = [f"**{turn.speaker or turn.role.capitalize()}:** {turn.text}" for turn in turns if turn.text]
    return "\n\n".join(spoken + describe_steps(steps_of(turns)))


def describe_steps(steps: Sequence[Step]) -> list[str]:
    """The tools that were used, and each failure with whether the tool worked afterwards."""
    used = Counter(prose.shorten(step.tool, _ERROR_LENGTH) for step in steps).most_common(_STEPS_LISTED)
    failures = dict.fromkeys(
        f"**{'Failed, then worked' if is_overcome(steps, index) else 'Failed'}:** "
        + prose.shorten(f"{step.tool}: {step.error}", _ERROR_LENGTH)
        for index, step in enumerate(steps)
        if step.error
    )
    return [f"**Tools:** {', '.join(tool for tool, _ in used)}", *list(failures)[:_STEPS_LISTED]] if used else []


def is_overcome(steps: Sequence[Step], index: int) -> bool:
    return any(later.tool == steps[index].tool and not later.error for later in steps[index + 1 : index + 50])
