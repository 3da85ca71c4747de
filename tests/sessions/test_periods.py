from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.sessions.periods import named_in

TODAY = date(2025, 3, 12)


@given(
    st.dates(date(1990, 1, 1), date(2090, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b, %Y", "%B %d, %Y", "%b. %dth %Y", "%Y-%m-%dT10:00"]),
    st.sampled_from([str.upper, str.lower, str]),
)
def test_a_day_is_understood_in_any_usual_spelling(day, spelling, case):
    assert named_in(case(f"what broke on {day.strftime(spelling)}?"), TODAY) == [(day, day)]


@pytest.mark.parametrize(
    ("query", "first", "last"),
    [
        ("in February 2024", "2024-02-01", "2024-02-29"),
        ("in May", "2024-05-01", "2024-05-31"),
        ("on the 3rd of March", "2025-03-03", "2025-03-03"),
        ("during 2023", "2023-01-01", "2023-12-31"),
        ("yesterday", "2025-03-11", "2025-03-11"),
        ("last week", "2025-03-03", "2025-03-09"),
        ("last month", "2025-02-01", "2025-02-28"),
        ("this year", "2025-01-01", "2025-12-31"),
    ],
)
def test_a_span_or_a_relative_date_is_understood(query, first, last):
    assert named_in(query, TODAY) == [(date.fromisoformat(first), date.fromisoformat(last))]


@pytest.mark.parametrize(
    "query", ["it may fail", "port 2048", "31 February 2024", "2024-13-01", "3 marbles", "2024-1234"]
)
def test_other_words_and_numbers_name_no_date(query):
    assert named_in(query, TODAY) == []
