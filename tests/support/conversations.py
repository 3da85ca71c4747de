"""Small conversations, and the steps that turn them into units."""

import pytest

from afterwit_functions.wiring import services

QUEUE = [
    "We need a queue for the invoice exports. Should we use SQS or Kafka?",
    "Kafka needs a cluster that someone must run. SQS is managed, and invoice exports do not need ordering.",
    "We decided to use SQS for invoice exports because nobody wants to operate brokers.",
    "Understood. The visibility timeout goes into `exports_stack.py`.",
]
NEW_QUEUE = [
    "Auditors want to replay a year of ledger events, and SQS keeps them for a fortnight.",
    "We decided to move from SQS to Kafka, since retention there can be unlimited.",
]
CRASH = [
    "The login page crashes on Safari with a blank screen.",
    "The root cause is a lookbehind regex in validators.ts, which old Safari cannot parse. I split it in two.",
]
BAKING = [
    "How do sourdough starters stay alive?",
    "A sourdough starter is a culture of yeast and bacteria. Feed the starter flour and water daily.",
]
UNITS = "/api/knowledge/units"


def upload(person, session_id, texts, *, at=None, start=0, **fields):
    """Turns alternate between the user and the assistant. `at` is a day, such as 2026-03-01."""
    messages = [
        {"id": f"m{number}", "role": ("user", "assistant")[number % 2], "content": text}
        | ({"timestamp": f"{at}T09:00:00Z"} if at else {})
        for number, text in enumerate(texts, start)
    ]
    return person.post("/api/sessions", {"id": session_id, "messages": messages, **fields})


def consolidate(admin, **options):
    """These conversations are short, so any density will do unless a test says otherwise."""
    started = admin.post("/api/knowledge/consolidate", {"min_density": 0, **options}, expect=202)
    services().platform.workers.wait_until_idle()
    run = admin.wait(started)
    assert run["status"] == "succeeded", run
    return run["result"]


def unit_of(person, session_id):
    (unit,) = (unit for unit in person.items(UNITS) if unit["session_id"] == session_id)
    return person.get(f"{UNITS}/{unit['id']}")


def recalled(person, query, **filters):
    return person.get("/api/recall", q=query, **filters)["items"]


def supersede(admin, **fields):
    """Two documents, of which the newer is said to supersede the older. Gives the older first."""
    upload(admin, "old", QUEUE, at="2026-01-10", **fields)
    upload(admin, "new", NEW_QUEUE, at="2026-06-10", **fields)
    consolidate(admin)
    old, new = unit_of(admin, "old"), unit_of(admin, "new")
    admin.post(f"{UNITS}/{new['id']}/relations", {"relation": "supersedes", "other_id": old["id"]})
    return old, new


class Distiller:
    """A model that makes one unit of each window, writes it up, and gives every pair the same relation."""

    def __init__(self, server):
        self.server, self.relation, self.relevance, self.asked = server, "none", 9, []
        server.default = self.answer

    def answer(self, data):
        step = "relate" if "others" in data else "write" if "summary" in data else "segment"
        self.asked.append((step, data))
        return getattr(self, step)(data)

    def segment(self, data):
        first, last = data["messages"][0], data["messages"][-1]
        span = {"first_message": first["number"], "last_message": last["number"]}
        words = {"topic": first["text"][:60], "summary": last["text"], "category": "decision/tooling"}
        return {"units": [span | words | {"relevance": self.relevance, "entities": ["Queues"]}]}

    def write(self, data):
        return {"markdown": f"## Conclusion\n\n{data['summary']}"}

    def relate(self, data):
        return {"judgements": [{"ref": other["ref"], "relation": self.relation} for other in data["others"]]}

    def steps(self):
        return [step for step, _ in self.asked]


@pytest.fixture
def distiller(afterwit, scripted_model):
    afterwit.configure(model="scripted")
    return Distiller(scripted_model)
