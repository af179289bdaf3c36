"""An expression as a quotient of polynomials in atoms, so that identities become cancellation.

The promise: at each point of the region where the expression is defined, so is every atom of its
normal form, the bottom is not zero, and the two have the same value. The normal form may be
defined in more places. Equal functions need not have the same normal form.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from flint import fmpq

from harness.formulas.expression import Expression
from harness.proofs.rules.analytic.normal_form.passes import Pass
from harness.proofs.rules.analytic.normal_form.quotients import Crowded, Factors, Quotient, Ring
from harness.proofs.rules.analytic.normal_form.rewriting import Notes
from harness.proofs.rules.analytic.regions import Region

USUAL_WORK = 25_000
MOST_WORK = 2_000_000
_MOST_PASSES = 4


@dataclass(frozen=True)
class Form:
    state: Pass
    value: Quotient
    constant: fmpq  # the value is the constant times the factors
    factors: Factors
    work: float

    @property
    def ring(self) -> Ring:
        return self.state.ring

    @cached_property
    def expression(self) -> Expression:
        return self.ring.expression(self.value)


def normal_form(goal: Region, limit: float = USUAL_WORK) -> Form:
    """Of the goal's expression. It raises `Undefined` only if that is defined nowhere there."""
    return _normal_form(goal.about(goal.expression, "="), min(limit, MOST_WORK))


@lru_cache(maxsize=2048)
def _normal_form(goal: Region, limit: float) -> Form:
    notes, room, work, passes = Notes(), 6 + len(goal.expression.variables), 0.0, 0
    while True:
        state = Pass(goal, Ring(room, limit), notes)
        state.ring.work, notes.has_news = work, False
        try:
            value = state.of(goal.expression)
            if not value.top.is_zero():
                _learn_from_hypotheses(state)
            passes += 1
            if value.top.is_zero() or not notes.has_news or passes == _MOST_PASSES:
                break
        except Crowded:
            room *= 2
        work = state.ring.work
    constant, factors = state.ring.factors(value)
    for p, _ in factors:
        state.ring.write(p)
    state.ring.limit = float("inf")  # what is read off later must not depend on who read first
    return Form(state, value, constant, factors, state.ring.work)


def _learn_from_hypotheses(state: Pass) -> None:
    for h in state.goal.hypotheses:
        if h.sign in (">", ">=") and h.expression.variables <= state.goal.expression.variables:
            state.nonnegative_factors(state.of(h.expression), h.sign == ">")


def simplified(goal: Region, f: Expression) -> Expression:
    return f if f.op == "polynomial" else normal_form(goal.about(f, "=")).expression
