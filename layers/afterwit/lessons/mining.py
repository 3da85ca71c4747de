"""The miner. The schedule, `afterwit learn` and `afterwit backtest` all run this, one tool at a time."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from itertools import chain, islice

from afterwit.lessons import evidence
from afterwit.lessons.contrast import mostly_fails
from afterwit.lessons.findings import Finding
from afterwit.lessons.history import Call, attempts
from afterwit.lessons.lesson import Lesson
from afterwit.lessons.sampling import draw
from afterwit.lessons.selection import select
from afterwit.lessons.wording import lesson_from

MAX_HELD_CALLS = 3_000  # a shorter history is read only once


def mine(tool: str, calls: Callable[[], Iterable[Call]], settled: Collection[Lesson] = ()) -> list[Finding]:
    """Find a tool's lessons, best first, in memory that does not grow with its history.

    `calls` streams that history by session and member, then in order. It is read once to find lessons and once to
    check them. A lesson that is `settled` still explains its failures, so their cause is not proposed in other words.
    """
    stream = iter(calls())
    held = list(islice(stream, MAX_HELD_CALLS))
    sample = draw(tool, attempts(chain(held, stream)))
    unexplained = [
        failure
        for failure in sample.failures
        if not any(lesson.broken_by(failure.call.shape, failure.call.earlier) for lesson in settled)
    ]
    sample = replace(sample, failures=unexplained)
    taken = {lesson.key for lesson in settled}
    lessons = []
    for candidate in select(sample):
        lesson = lesson_from(candidate, sample)
        if lesson.key not in taken:
            taken.add(lesson.key)
            lessons.append(lesson)
    if not lessons:
        return []
    history = attempts(held if len(held) < MAX_HELD_CALLS else calls())
    return [
        Finding(tool=tool, lesson=lesson, evidence=found)
        for lesson, found in zip(lessons, evidence.gather(lessons, history), strict=True)
        if mostly_fails(found.times, found.successes_flagged)
    ]
