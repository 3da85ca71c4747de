"""Strategies that damage sound input, which reaches deeper into a parser than random input does."""

import copy

from hypothesis import strategies as st

ODD_TEXTS = [
    *(
        "",
        " ",
        "\n",
        "\r",
        "\t",
        "\x00",
        "\ud83d",
        "\ufeff",
        "\u2028",
        "\u0301",
        "İ",
        "ﬃ",
        "ß",
        "²",
        "٣",
        "顧客",
        "👩‍💻",
    ),
    *("null", "true", "NaN", "-0", "1e999", "9" * 5000, "{}", "[]", '{"a": [1]}', "[" * 2000, "%s", "{0}", "\\", "'"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-02-30", "../up", "a.b[0]", "*", "_", "-", "."),
    *("---", ": ", "- ", "# ", "> ", "&a ", "*a", "!!binary ", "? ", "|", '"', '"\\ud83d"', '"\\0"', "x" * 3000),
]
odd_texts = st.sampled_from(ODD_TEXTS) | st.text(max_size=8)
_numbers = st.sampled_from([0, -1, 1, 2**31, 2**63, -(2**63) - 1, 10**30, 10**400, 0.5, 1e308, -1e308, 1e-320])
odd_values = st.recursive(
    st.none() | st.booleans() | _numbers | odd_texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(odd_texts, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def damaged(draw, sound):
    """JSON in which a few parts are replaced, removed, renamed or copied from elsewhere."""
    value = copy.deepcopy(sound)
    for _ in range(draw(st.integers(1, 3))):
        places = list(_places(value))
        if not places:
            break
        (parent, key), (other, other_key) = draw(st.sampled_from(places)), draw(st.sampled_from(places))
        match draw(st.sampled_from(["replace", "replace", "remove", "copy", "rename"])):
            case "remove":
                del parent[key]
            case "copy":
                parent[key] = copy.deepcopy(other[other_key])
            case "rename" if isinstance(parent, dict):
                parent[draw(odd_texts)] = parent.pop(key)
            case _:
                parent[key] = draw(odd_values)
    return value


@st.composite
def damaged_text(draw, text):
    """Text in which a few stretches are replaced."""
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        line_end = len(text[:start] + text[start:].partition("\n")[0])
        text = text[:start] + draw(odd_texts) + text[draw(st.sampled_from([start, start + 1, line_end])) :]
    return text


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])
