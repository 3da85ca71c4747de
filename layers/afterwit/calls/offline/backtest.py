"""Replays calls against lessons, as the gateway would have met them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from afterwit.calls.logged import LoggedCall
from afterwit.calls.offline.sessions import Sessions
from afterwit.calls.offline.spool import Spool
from afterwit.lessons.findings import Finding
from afterwit.lessons.lesson import Lesson


@dataclass
class Score:
    failures: int = 0
    caught: int = 0
    successes: int = 0
    false_alarms: int = 0
    flagged: list[int] = field(default_factory=list)  # line numbers


def replay(spool: Spool, findings: Iterable[Finding], calls: Iterable[tuple[int | None, LoggedCall]]) -> Score:
    """`spool` is what the lessons were mined from, and decides which nested keys are declared.

    A call with no line of its own, as in a transcript, is numbered by its place among the calls.
    """
    lessons: dict[str, list[Lesson]] = defaultdict(list)
    for finding in findings:
        lessons[finding.tool].append(finding.lesson)
    score, sessions = Score(), Sessions()
    for place, (line, call) in enumerate(calls, start=1):
        earlier = sessions.step(call)
        shape = spool.shape_of(call.tool, call.arguments) if call.tool in lessons else None
        flagged = shape is not None and any(lesson.broken_by(shape, earlier) for lesson in lessons[call.tool])
        if flagged:
            score.flagged.append(line or place)
        score.successes += call.ok
        score.failures += not call.ok
        score.false_alarms += flagged and call.ok
        score.caught += flagged and not call.ok
    return score
