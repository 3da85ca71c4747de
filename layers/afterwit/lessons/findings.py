"""A lesson with its tool and its evidence, and the text of the skill that carries it."""

from pydantic import BaseModel

from afterwit.lessons import paths
from afterwit.lessons.evidence import Evidence
from afterwit.lessons.lesson import Kind, Lesson
from afterwit.lessons.phrases import counted, either

MAX_TITLE = 120

_TITLES = {
    Kind.MISSING: "send {}",
    Kind.UNKNOWN: "leave out {}",
    Kind.EMPTY: "do not leave {} empty",
    Kind.TYPE: "the type of {}",
    Kind.FORMAT: "the format of {}",
    Kind.GUESSED: "do not guess {}",
    Kind.ONE_OF: "the values of {}",
    Kind.AT_MOST: "the upper limit of {}",
    Kind.AT_LEAST: "the lower limit of {}",
    Kind.PREREQUISITE: "call {} first",
    Kind.UNUSABLE: "every call fails",
}


class Finding(BaseModel, frozen=True):
    tool: str
    lesson: Lesson
    evidence: Evidence

    @property
    def title(self) -> str:
        rule = self.lesson.rule
        subject = rule.terms[0] if self.lesson.kind is Kind.PREREQUISITE else paths.plain(rule.path) or "other keys"
        return f"{self.tool}: {_TITLES[self.lesson.kind].format(subject)}"[:MAX_TITLE]

    @property
    def when_to_use(self) -> str:
        return f"Before calling the tool `{self.tool}`, or after a call of it has failed."

    @property
    def instruction(self) -> str:
        return f"For `{self.tool}`: {self.lesson.sentence} {self.history}"

    @property
    def history(self) -> str:
        evidence = self.evidence
        error = f" with {either(evidence.error_codes)}" if evidence.error_codes else ""
        people = counted(evidence.people, "person", "people")
        return f"This went wrong {counted(evidence.times, 'time')}{error}, for {people}."
