"""Cuts a long text down to the part that a query is about."""

from afterwit.text.terms import fold


def excerpt(text: str, terms: list[str], length: int) -> str:
    """The stretch of at most `length` characters that holds the most of these terms."""
    if len(text) <= length:
        return text
    # A stem may end in a letter that its word lacks, as `happi` does.
    starts = [term[:-1] if len(term) > 4 else term for term in terms]

    def held(start: int) -> int:
        stretch = fold(text[start : start + length])
        return sum(each in stretch for each in starts)

    start = max(range(0, len(text) - length // 2, length // 2), key=held)
    end = start + length
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
