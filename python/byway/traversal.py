"""Rules for crossing tagged ground, so that agents that share a mesh can differ in where they go."""

import functools
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from ._c import ffi, lib
from ._native import Callbacks, CData, whole

FORBIDDEN = math.inf
"""The cost of ground that may not be entered."""


@dataclass(frozen=True)
class Traversal:
    """A cost is a multiple of distance, from 0.000001 to 1,000,000, or `FORBIDDEN`.

    The two functions run on the calling thread, and each answer is remembered for as long as the search or profile.
    """

    costs: Mapping[int, float] = field(default_factory=dict)
    """By tag."""
    barred_steps: Collection[tuple[int, int]] = ()
    """From one tag onto another. Barring a step, and not its reverse, makes a one-way passage."""
    cost_of: Callable[[int], float] | None = None
    """The cost of a tag that `costs` does not list. Without it, that is 1."""
    may_step: Callable[[int, int, tuple[float, float, float]], bool] | None = None
    """Whether one may step from the first tag onto the second, over the edge that has this middle."""
    expected_cost: float = 0
    """What a search over uneven costs takes the rest of the way to cost. More is quicker, but less exact."""

    @property
    def _calls_back(self) -> bool:
        return self.cost_of is not None or self.may_step is not None


def c_traversal(rules: Traversal, callbacks: Callbacks) -> CData:
    """A `bw_traversal *` that lasts as long as `callbacks.kept`."""
    if not isinstance(rules, Traversal):
        raise TypeError(f"expected a Traversal, not {type(rules).__name__}")
    c = callbacks.keep(ffi.new("bw_traversal *", lib.bw_default_traversal()))
    costs = [(whole(tag, "a tag"), cost) for tag, cost in rules.costs.items()]
    steps = [(whole(old, "a tag"), whole(new, "a tag")) for old, new in rules.barred_steps]
    c.costs, c.cost_count = callbacks.keep(ffi.new("bw_tag_cost[]", costs)), len(costs)
    c.barred_steps, c.barred_step_count = callbacks.keep(ffi.new("bw_tag_step[]", steps)), len(steps)
    c.expected_cost = rules.expected_cost
    if rules.cost_of is not None:
        cost_of = functools.cache(rules.cost_of)
        callbacks.wrap_field(c, "cost_of", lambda _, tag: float(cost_of(tag)), FORBIDDEN)
    if rules.may_step is not None:
        ask = functools.cache(rules.may_step)
        callbacks.wrap_field(c, "may_step", lambda _, old, new, at: bool(ask(old, new, (at.x, at.y, at.z))), False)
    return c
