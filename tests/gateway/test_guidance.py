"""Lessons within what clients show. tests/lessons follows them from a failure to an agent."""

from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from afterwit.gateway.guidance import in_description


@given(st.integers(0, 5000), st.lists(st.integers(1, 400), min_size=1, max_size=60))
def test_lessons_are_in_the_part_that_clients_show_and_the_description_stays_whole(length, sentence_lengths):
    description = "d" * length
    lessons = [SimpleNamespace(sentence=f"<{number}>" + "s" * size) for number, size in enumerate(sentence_lengths)]

    served = in_description(description, lessons)

    shown = [lesson for lesson in lessons if lesson.sentence in served[:2048]]
    assert description in served
    assert shown[:1] == lessons[:1]
    assert shown == lessons or "More are in this server's skills" in served[:2048]
