"""Refutes a goal or proves it. Search and proof take turns, the cheap ones first."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harness.proofs.certificate import Step
from harness.proofs.goal import Goal
from harness.proofs.provers.attempt import Stuck, Witness
from harness.proofs.provers.portfolio import prove
from harness.statements.searching import FIRST_POINTS, PARENTS, Search
from harness.statements.witnesses import Exact

# Units of work for the first attempt at a proof, and for the second under the default profile.
QUICK_PROOF, LONG_PROOF = 200, 5500
QUICK_GENERATIONS, LONG_GENERATIONS = 6, 30
ROUNDS = 4  # of the long search, each from new points


@dataclass(frozen=True)
class Resolution:
    """A counterexample, or a checked certificate, or an evaluation, or none and the reason."""

    search: Search
    counterexample: Exact | None = None
    certificate: Step | None = None
    reason: str = ""
    is_evaluated: bool = False  # the goal has no variables, and holds by an exact evaluation


def resolve(goal: Goal, seed: int = 0, scale: float = 1, *, proves: bool = True) -> Resolution:
    search, stuck = Search(goal, seed), Stuck()
    with np.errstate(all="ignore"):
        for outcome in _turns(search, scale, proves):
            if isinstance(outcome, Step):
                return Resolution(search, certificate=outcome)
            if isinstance(outcome, Stuck):
                stuck = outcome
                continue
            found = search.follow(outcome.point) if isinstance(outcome, Witness) else outcome
            if found is not None:
                return Resolution(search, search.exact.simplified(found))
    is_evaluated = proves and not goal.variables and search.exact.truth({}) == "holds"
    return Resolution(search, reason=stuck.reason, is_evaluated=is_evaluated)


def _turns(
    search: Search, scale: float, proves: bool
) -> Iterator[Exact | Step | Witness | Stuck | None]:
    yield search.spread()
    if not search.has_simple_tie:
        yield search.descend(min(2 * len(search.land.names) + 1, QUICK_GENERATIONS))
    if proves:
        yield prove(search.goal, QUICK_PROOF)
    yield search.descend(LONG_GENERATIONS)
    yield search.beyond_floats()
    for _ in range(math.ceil(ROUNDS * scale)):
        yield search.spread(4 * FIRST_POINTS)
        yield search.descend(LONG_GENERATIONS, 2 * PARENTS)
    if proves:
        yield prove(search.goal, LONG_PROOF * scale)
    yield search.through_long_sums()
