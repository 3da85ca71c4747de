"""A lesson: one checkable rule about the calls of one tool, and the sentence that tells it to an agent."""

import hashlib
from collections.abc import Collection
from enum import StrEnum

from pydantic import BaseModel

from afterwit.lessons import paths
from afterwit.lessons.rules import Rule
from afterwit.lessons.shapes import Shape
from afterwit.lessons.views import View


class Kind(StrEnum):
    MISSING = "missing"
    UNKNOWN = "unknown"
    EMPTY = "empty"
    TYPE = "type"
    FORMAT = "format"
    GUESSED = "guessed"
    ONE_OF = "one_of"
    AT_MOST = "at_most"
    AT_LEAST = "at_least"
    PREREQUISITE = "prerequisite"
    UNUSABLE = "unusable"


class Lesson(BaseModel, frozen=True):
    kind: Kind
    rule: Rule
    sentence: str
    renamed: str | None = None  # the other name of a missing or unknown argument

    @property
    def key(self) -> str:
        """Names the cause among one tool's lessons. It stays the same when the evidence or the wording changes."""
        key = f"{self.kind}:{self.rule.path}"
        if self.kind is Kind.PREREQUISITE:
            key += str(self.rule.terms[0])
        if when := self.rule.when:  # as a digest, since it may hold a kept value
            key += ":" + hashlib.sha256(f"{when.path}={when.reading}".encode()).hexdigest()[:8]
        return key

    @property
    def argument(self) -> str | None:
        """The top-level argument whose description should carry the lesson, if there is one."""
        return paths.argument(self.renamed if self.kind is Kind.UNKNOWN and self.renamed else self.rule.path)

    @property
    def holds_values(self) -> bool:
        views = {self.rule.view, self.rule.when and self.rule.when.view}
        return View.VALUE in views or View.NUMBER in views

    def broken_by(self, shape: Shape, earlier: Collection[str]) -> bool:
        """Whether a call breaks the lesson. `earlier` names the tools that have succeeded in its session."""
        return self.rule.broken_by(shape, earlier)
