"""A lesson: one checkable rule about the calls of one tool."""

from collections.abc import Container

from pydantic import BaseModel

from afterwit.lessons import paths
from afterwit.lessons.shapes import Shape


class Lesson(BaseModel, frozen=True):
    kind: str
    path: str = paths.ROOT
    sentence: str

    @property
    def key(self) -> str:
        """Names the cause among one tool's lessons. It stays the same when the evidence or the wording changes."""
        return f"{self.kind}:{self.path}"

    @property
    def argument(self) -> str | None:
        """The top-level argument whose description should carry the lesson, if there is one."""
        return paths.argument(self.path)

    def broken_by(self, shape: Shape, earlier: Container[str]) -> bool:
        """Whether a call breaks the lesson. `earlier` names the tools that have succeeded in its session."""
        return self.kind == "missing" and self.path not in shape["paths"]
