"""What a benchmark reports, and the stopwatch that it reports from."""

import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median, quantiles

TIMES = "times"


@dataclass(frozen=True)
class Figure:
    """One run's figure. The scorecard takes the median of those with the same name."""

    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def misses(self):
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)


class Stopwatch(defaultdict):
    def __init__(self):
        super().__init__(list)

    @contextmanager
    def timing(self, name):
        start = time.perf_counter()
        yield
        self[name].append(time.perf_counter() - start)

    def median_ms(self, name):
        return 1000 * median(self[name])

    def p95_ms(self, name):
        return 1000 * quantiles(self[name], n=20, method="inclusive")[-1]

    def per_second(self, name):
        return len(self[name]) / sum(self[name])
