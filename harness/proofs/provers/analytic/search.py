"""The state of one search: its budget, what it has proved, and how it tries a rule."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from math import inf
from typing import Any

from harness.formulas.expression import Expression, TooLarge, parts
from harness.proofs.certificate import Rejected, Step
from harness.proofs.provers.analytic.samples import Point, is_plausible
from harness.proofs.provers.attempt import Budget, Exhausted
from harness.proofs.rules.analytic.normal_form import USUAL_WORK, Form, normal_form
from harness.proofs.rules.analytic.regions import Region

Plan = Callable[[], Step | None]
Tactic = Callable[[Region], Step | None]

INAPPLICABLE = (Rejected, ArithmeticError, LookupError, ValueError)

# In units of the budget: for a call, and for each node of the expression.
_CALL, _NODE = 0.025, 0.004
_WEIGHTS = {"taylor_form": 6, "mean_value_form": 6, "monotone": 4, "valley": 8, "concave": 8}
_WEIGHTS |= {"cut": 0, "forget": 0, "raise_sides": 8, "take_logarithms": 8, "solve_for": 8}
_REPEAT = 0.25
_ROUNDS = (25, 80, 250)
_LEADER_SHARE = 0.6


@lru_cache(maxsize=4096)
def _nodes(f: Expression) -> int:
    """The number of distinct parts, of which a polynomial of high degree counts as many."""
    lengths = (part.polynomial.length() for part in parts(f))
    return sum(1 + n // 4 + n * n // 500 for n in lengths)


class Refuted(Exception):
    """The goal seems to be false at a point."""

    def __init__(self, point: Point) -> None:
        self.point = point


class Search:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.proved: dict[Region, Step] = {}
        self.failed: dict[Region, int] = {}  # chains, with the depth that they were allowed
        self.interruptions = 0  # how often a share of the budget ran out
        self.cutoffs = 0  # how often a chain reached its depth
        self.progress = 0.0  # the part of its box that the latest bisection has closed
        self.done: set[Hashable] = set()
        self.handed_over: set[Region] = set()
        self.forms: dict[Region, Form | None] = {}
        self.left_over: Region | None = None

    def charge(self, goal: Region, weight: float = 1, task: Hashable = None) -> None:
        """A task that is repeated costs less, since its derivatives and values have been kept."""
        size = _nodes(goal.expression) + sum(_nodes(h.expression) for h in goal.hypotheses)
        cost = _NODE * (weight * size + 4 * len(goal.box))
        key = goal, weight, task
        self.budget.spend(_CALL + (cost * _REPEAT if key in self.done else cost))
        self.done.add(key)

    def goals(self, rule: Callable[..., Any], goal: Region, *arguments: Any) -> list[Region] | None:
        self.charge(goal, _WEIGHTS.get(rule.__name__, 1), (rule, arguments))
        try:
            return rule(goal, *arguments)
        except INAPPLICABLE:
            return None

    def by(
        self,
        rule: Callable[..., Any],
        goal: Region,
        *arguments: Any,
        then: Tactic | None = None,
        last: Tactic | None = None,
    ) -> Step | None:
        """Apply a rule, unless samples deny a goal that it leaves, and prove each by `then`."""
        goals = self.goals(rule, goal, *arguments)
        if goals is None or not all(map(is_plausible, goals)):
            return None
        tactics = [then] * len(goals)
        if last and goals:
            tactics[-1] = last
        return assembled(rule, arguments, goals, tactics)

    def form(self, goal: Region) -> Form | None:
        """The normal form, whose work is bounded, and is known only afterwards."""
        if goal not in self.forms:
            self.charge(goal, 2)
            try:
                form = normal_form(goal)
                work = form.work
            except INAPPLICABLE as error:
                form, work = None, USUAL_WORK * 1.5 if isinstance(error, TooLarge) else 0
            self.budget.spend(work / 1200)
            self.forms[goal] = form
        return self.forms[goal]

    def within(self, units: float, plan: Plan) -> Step | None:
        """The plan's outcome, or None if it needs more than its share."""
        whole = self.budget
        self.budget = whole.share(units)
        try:
            return plan()
        except Exhausted:
            self.interruptions += 1
            return None
        except TooLarge:
            return None
        finally:
            self.budget = whole

    def rivals(self, plans: Sequence[Plan]) -> Step | None:
        """Each plan gets a little, then more. Those that got furthest then get most of the rest.

        Pieces that are proved are kept from one round to the next.
        """
        alive = dict.fromkeys(plans, 0.0)
        for units in (*_ROUNDS, None):
            for plan in list(alive) if units else sorted(alive, key=lambda plan: -alive[plan]):
                if len(alive) == 1:
                    return plan()
                before, self.progress = self.interruptions, 0.0
                part = _LEADER_SHARE if units or alive[plan] > 0 else 1 / len(alive)
                if step := self.within(min(units or inf, self.budget.left * part), plan):
                    return step
                alive[plan] = self.progress
                self.progress = max(alive.values())
                if units is None or self.interruptions == before:
                    del alive[plan]
        return None


def assembled(
    rule: Callable[..., Any],
    arguments: tuple[Any, ...],
    goals: list[Region],
    tactics: Iterable[Any],
) -> Step | None:
    premises = []
    for goal, tactic in zip(goals, tactics, strict=False):
        if (step := tactic(goal)) is None:
            return None
        premises.append(step)
    return Step(rule.__name__, arguments, tuple(premises))


def first(steps: Iterable[Step | None]) -> Step | None:
    return next(filter(None, steps), None)
