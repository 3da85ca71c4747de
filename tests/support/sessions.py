"""Short ways to upload a session and to recall from it."""


def upload(person, session_id, *said, expect=None, on=None, **fields):
    """Each of `said` is a text or a message's fields. The messages' ids are `<session>-0`, `<session>-1` and so on."""
    messages = [
        {"id": f"{session_id}-{position}", "role": "user", "timestamp": on and f"{on}T12:00:00Z"}
        | (each if isinstance(each, dict) else {"content": each})
        for position, each in enumerate(said)
    ]
    return person.post("/api/sessions", {"id": session_id, "messages": messages, **fields}, expect=expect)


def recall(person, query, **options):
    return person.get("/api/recall", q=query, **options)["items"]


def recalled_ids(person, query, **options):
    return [item["id"] for item in recall(person, query, **options)]
