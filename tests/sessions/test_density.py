import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.sessions import density
from tests.support.sessions import upload

PROSE = "The nightly export walks every order, joins it to its invoice, and writes one file for each region. "


def test_small_talk_stays_under_the_bar(admin):
    assert upload(admin, "s", "hi", "Hello! How can I help?", "nothing, thanks")["density"] < 0.1


def test_a_substantial_conversation_passes_without_any_tool_call(admin):
    assert upload(admin, "s", *[PROSE * 3] * 10)["density"] > 0.5


@pytest.mark.parametrize(
    ("message", "signal"),
    [
        ({"content": "We decided on Redis"}, "decisions"),
        ({"content": "It raised an error"}, "errors"),
        ({"tool_calls": [{"name": "Read", "ok": False}]}, "errors"),
        ({"tool_calls": [{"name": "Read"}]}, "tool_calls"),
        ({"tool_calls": [{"name": "Edit", "arguments": {"file_path": "a.py"}}]}, "file_writes"),
        ({"tool_calls": [{"function": {"name": "shell", "arguments": '{"cmd": "git commit"}'}}]}, "git_operations"),
    ],
)
def test_each_sign_of_work_raises_the_density(admin, message, signal):
    idle = upload(admin, "idle", "x" * len(message.get("content", "")))
    busy = upload(admin, "busy", message)

    assert (idle["signals"][signal], busy["signals"][signal]) == (0, 1)
    assert busy["density"] > idle["density"]


def test_a_session_scores_the_same_in_pieces_as_whole(admin):
    said = [PROSE, "We decided to fix the crash", PROSE]
    upload(admin, "pieces", said[0])

    assert upload(admin, "pieces", *said)["density"] == upload(admin, "whole", *said)["density"]


_SIGNALS = st.sampled_from(list(density.count_signals([], [])))


@given(st.dictionaries(_SIGNALS, st.integers(0, 10**9)), _SIGNALS)
def test_more_of_any_signal_never_lowers_the_score(signals, grown):
    assert 0 <= density.score(signals) <= density.score(signals | {grown: signals.get(grown, 0) + 1}) <= 1
