"""The checkable part of a lesson. The miner, the backtest and the gateway all judge a call with this code."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from afterwit.lessons import paths
from afterwit.lessons.shapes import Shape
from afterwit.lessons.values import Value
from afterwit.lessons.views import View, read


class Demand(StrEnum):
    ONLY = "only"  # every reading is one of the terms
    NEVER = "never"  # no reading is
    INCLUDES = "includes"  # some reading is
    AT_MOST = "at_most"
    AT_LEAST = "at_least"
    AFTER = "after"  # one of the terms names a tool that has succeeded earlier in the session
    AVOID = "avoid"  # no call is right


@dataclass(frozen=True)
class Condition:
    view: View
    path: str
    reading: Value

    def holds(self, shape: Shape) -> bool:
        return self.reading in read(self.view, shape, self.path)


@dataclass(frozen=True)
class Rule:
    demand: Demand
    terms: tuple[Value, ...] = ()
    view: View | None = None
    path: str = paths.ROOT
    when: Condition | None = None
    text_only: bool = False  # a value that is no string breaks it too

    def broken_by(self, shape: Shape, earlier: Collection[str]) -> bool:
        if self.when and not self.when.holds(shape):
            return False
        if self.text_only and any(kind != "string" for kind in read(View.TYPE, shape, self.path)):
            return True
        return self.refuses(read(self.view, shape, self.path) if self.view else earlier)

    def refuses(self, readings: Collection[Value]) -> bool:
        match self.demand:
            case Demand.ONLY:
                return any(reading not in self.terms for reading in readings)
            case Demand.NEVER:
                return any(reading in self.terms for reading in readings)
            case Demand.INCLUDES:
                return bool(readings) and not any(term in readings for term in self.terms)
            case Demand.AT_MOST:
                return any(float(reading) > float(self.terms[0]) for reading in readings)
            case Demand.AT_LEAST:
                return any(float(reading) < float(self.terms[0]) for reading in readings)
            case Demand.AFTER:
                return not any(term in readings for term in self.terms)
            case Demand.AVOID:
                return True
