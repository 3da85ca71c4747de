"""The shortest way to make a call, given which tools feed which of its arguments."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

MAX_DEPTH = 6
_MAX_ORDERS = 4

# Costs, in calls. Asking the user for a key is worse than any few reads, and better than changing their data.
_CALL = 1.0
_UNKNOWN_KEY = 6.0
_OTHER_ARGUMENT = 0.3
_WRITING = {False: 0.0, None: 2.0, True: 10.0}
_DOUBT = 1.0


class Needs(NamedTuple):
    """What it takes to call a tool."""

    required: list[str]
    keys: frozenset[str]
    """The required arguments that identify something, and so cannot be made up."""
    writes: bool | None


class Feed(NamedTuple):
    producer: str
    consumer: str
    argument: str
    confidence: float


@dataclass(frozen=True)
class Chain:
    steps: dict[str, dict[str, Feed | None]]
    """The tools in calling order, each with where its keys come from. None is a key that no read provides."""
    cost: float


def shortest(tools: Mapping[str, Needs], feeds: Iterable[Feed]) -> dict[str, Chain]:
    """The cheapest chain that ends in each tool. Each round lets a chain be one call deeper."""
    feeders: defaultdict[tuple[str, str], list[Feed]] = defaultdict(list)
    for feed in feeds:
        if feed.producer in tools:
            feeders[feed.consumer, feed.argument].append(feed)
    best: dict[str, Chain] = {}
    for _ in range(MAX_DEPTH):
        deeper = {
            tool: min((_extend(tool, keys, tools, feeders, best) for keys in _orders(needs)), key=attrgetter("cost"))
            for tool, needs in tools.items()
        }
        better = {tool: chain for tool, chain in deeper.items() if tool not in best or chain.cost < best[tool].cost}
        if not better:
            break
        best |= better
    return best


def _orders(needs: Needs) -> list[list[str]]:
    """The call chosen for one key may bring the others along, so each key gets a turn at being first."""
    keys = [argument for argument in needs.required if argument in needs.keys]
    return [keys[first:] + keys[:first] for first in range(min(len(keys), _MAX_ORDERS) or 1)]


def _extend(
    tool: str,
    keys: list[str],
    tools: Mapping[str, Needs],
    feeders: Mapping[tuple[str, str], list[Feed]],
    best: Mapping[str, Chain],
) -> Chain:
    steps: dict[str, dict[str, Feed | None]] = {}
    inputs: dict[str, Feed | None] = {}
    for argument in keys:
        # Calls already in the chain are free, so two keys come from one list where they can.
        options = [
            ({**best[feed.producer].steps, **steps}, feed)
            for feed in feeders.get((tool, argument), [])
            if feed.producer in best and tool not in best[feed.producer].steps
        ]
        costed = [(_cost(tools, merged) + _doubt(feed), at) for at, (merged, feed) in enumerate(options)]
        inputs[argument] = None
        if costed and min(costed)[0] < _cost(tools, steps) + _UNKNOWN_KEY:
            merged, inputs[argument] = options[min(costed)[1]]
            steps |= merged
    steps[tool] = inputs
    return Chain(steps, _cost(tools, steps))


def _cost(tools: Mapping[str, Needs], steps: Mapping[str, Mapping[str, Feed | None]]) -> float:
    return sum(
        _CALL
        + _WRITING[tools[tool].writes]
        + _OTHER_ARGUMENT * (len(tools[tool].required) - len(inputs))
        + sum(_doubt(feed) if feed else _UNKNOWN_KEY for feed in inputs.values())
        for tool, inputs in steps.items()
    )


def _doubt(feed: Feed) -> float:
    return _DOUBT * (1 - feed.confidence)
