"""Ingest and recall over HTTP, beside SQLite FTS5 in this process, on the same generated text.

python -m tests.benchmarks.recall_speed --messages 100000

The two take turns, session by session and query by query, and both commit each session to disk. The asker may see
three quarters of the sessions, and every other query names a project. FTS5 has no filter and matches any word.
"""

import json
import sqlite3
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import quantiles

import click

from afterwit.text.terms import STOP_WORDS
from tests.benchmarks.generated_text import PROJECTS, Text
from tests.benchmarks.installations import new_workspace, served

SMALL_WORKSPACE_MESSAGES = 1000


class Fts5:
    def __init__(self, path):
        self._db = sqlite3.connect(path)
        self._db.executescript(
            """pragma journal_mode = wal; pragma synchronous = full;
               create virtual table messages using fts5(content, tokenize = 'porter unicode61')"""
        )

    def add(self, session):
        with self._db:
            self._db.executemany("insert into messages values (:content)", session["messages"])

    def search(self, words):
        query = " OR ".join(f'"{word}"' for word in words)
        return self._db.execute("select content from messages(?) order by rank limit 10", [query]).fetchall()

    def close(self):
        self._db.close()


class Stopwatch(defaultdict):
    def __init__(self):
        super().__init__(list)

    @contextmanager
    def timing(self, name):
        start = time.perf_counter()
        yield
        self[name].append(time.perf_counter() - start)

    def p95_ms(self, name):
        return round(1000 * quantiles(self[name], n=20, method="inclusive")[-1], 2)


def measure_ingest(asker, other, fts5, text, messages, batch):
    watch = Stopwatch()
    for number in range(messages // batch):
        session = text.session(number, batch)
        uploader, scope = [(asker, "personal"), (other, "personal"), (other, "workspace"), (asker, "workspace")][
            number % 4
        ]
        with watch.timing("afterwit"):
            uploader.post("/api/sessions", session | {"scope": scope})
        with watch.timing("fts5"):
            fts5.add(session)
    last_tenth = watch["afterwit"][-max(1, len(watch["afterwit"]) // 10) :]
    return {
        "ingest_per_second": round(batch * len(watch["afterwit"]) / sum(watch["afterwit"])),
        "ingest_per_second_in_last_tenth": round(batch * len(last_tenth) / sum(last_tenth)),
        "ingest_p95_ms": watch.p95_ms("afterwit"),
        "fts5_ingest_per_second": round(batch * len(watch["fts5"]) / sum(watch["fts5"])),
    }


def measure_recall(asker, fts5, questions):
    watch = Stopwatch()
    asker.get("/api/recall", q=questions[0])
    for number, question in enumerate(questions):
        project = {"project": f"project{number // 2 % PROJECTS}"} if number % 2 else {}
        with watch.timing("recall"):
            asker.get("/api/recall", q=question, **project)
        with watch.timing("fts5"):
            fts5.search(question.split())
        with watch.timing("fts5_without_stop_words"):
            fts5.search(set(question.split()) - STOP_WORDS or question.split())
    return {f"{name}_p95_ms": watch.p95_ms(name) for name in watch}


def measure_neighbour(alone, beside, questions):
    """The same small workspace on an empty installation, and on the one that has the large workspace."""
    watch, text = Stopwatch(), Text(seed=1)
    for number in range(SMALL_WORKSPACE_MESSAGES // 25):
        session = text.session(number, 25)
        alone.post("/api/sessions", session)
        beside.post("/api/sessions", session)
    for question in questions:
        for name, person in (("alone", alone), ("beside_large", beside)):
            with watch.timing(name):
                person.get("/api/recall", q=question)
    return {f"small_{name}_p95_ms": watch.p95_ms(name) for name in watch}


def peak_memory_mb(installation):
    """Of the process that runs the handlers. None where there is no /proc."""
    status = Path(f"/proc/{installation.process.pid}/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) // 1024 if status.exists() else None


def measure(messages, batch=100, queries=200):
    text = Text()
    with served() as large, tempfile.TemporaryDirectory() as folder, closing(Fts5(f"{folder}/fts5.db")) as fts5:
        asker = new_workspace(large)
        figures = {"messages": messages, "batch": batch}
        figures |= measure_ingest(asker, asker.add_member("editor"), fts5, text, messages, batch)
        questions = [text.question() for _ in range(queries)]
        figures |= measure_recall(asker, fts5, questions)
        with served() as empty:
            figures |= measure_neighbour(new_workspace(empty), new_workspace(large), questions)
        return figures | {"peak_memory_mb": peak_memory_mb(large)}


@click.command(help=__doc__)
@click.option("--messages", default=100_000, show_default=True, help="In the large workspace.")
@click.option("--batch", default=100, show_default=True, help="Messages in a session, which is one upload.")
@click.option("--queries", default=200, show_default=True)
def main(messages, batch, queries):
    print(json.dumps(measure(messages, batch, queries), indent=2))


if __name__ == "__main__":
    main()
