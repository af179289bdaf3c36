"""Rules that compare a goal with simpler ones about the same points."""

from harness.formulas.balls import Undefined
from harness.formulas.expression import Expression, apply
from harness.proofs.certificate import require
from harness.proofs.goal import ALLOWED
from harness.proofs.rules.analytic.normal_form import USUAL_WORK, normal_form, simplified
from harness.proofs.rules.analytic.regions import Region, is_inequality
from harness.proofs.rules.analytic.regularity import existence
from harness.proofs.rules.analytic.signs import sign_of, signs_on


def cancel(goal: Region, work: float = USUAL_WORK) -> list[Region]:
    """The normal form is a constant of the right sign, or shows that nothing is defined."""
    try:
        value = normal_form(goal, work).value.rational
    except Undefined:
        return []
    require(value is not None and sign_of(value) in ALLOWED[goal.sign], "everything cancels")
    return []


def small_angle(goal: Region, multiple: int) -> list[Region]:
    """If |kf| ≤ 3 and sin(kf) = 0 for a k ≥ 1, then f = 0."""
    require(multiple >= 1 and 0 in ALLOWED[goal.sign], "zero meets the goal")
    angle = goal.expression * multiple
    require(signs_on(goal).range(angle).magnitude <= 3, "the angle is small")
    return cancel(goal.about(apply("sin", angle), "="))


def sign_factors(goal: Region, signs: tuple[int, ...]) -> list[Region]:
    """The sign of a product is the product of the signs, here of the normal form's factors.

    A factor of the bottom is never zero. An even power needs no sign, but may have to be nonzero.
    """
    require(is_inequality(goal), "the goal is an inequality")
    form, goals = normal_form(goal), []
    total = sign_of(form.constant)
    for (p, k), sign in zip(form.factors, signs, strict=True):
        require(sign in (1, -1), "a sign is 1 or −1")
        total *= sign ** (k % 2)
        is_strict = goal.sign == ">" and k > 0
        if k % 2 == 0:
            factor = goal.about(form.ring.write(p), "!=") if is_strict else None
        else:
            factor = goal.about(form.ring.write(p * sign), ">" if is_strict else ">=")
        if factor:
            known = {s * sign for s in form.state.signs(form.ring.write(p))}
            goals += [] if known <= ALLOWED[factor.sign] else [factor]
    require(total > 0, "the signs multiply to 1")
    return goals


def divide_by(goal: Region, divisor: Expression) -> list[Region]:
    """If d > 0, then f has the sign of f/d."""
    quotient = goal.about(goal.expression / divisor, goal.sign)
    return [*existence(goal, divisor), goal.about(divisor, ">"), quotient]


def add_up(goal: Region, part: Expression) -> list[Region]:
    """f = P + (f − P), where P ≥ 0."""
    require(is_inequality(goal), "the goal is an inequality")
    rest = goal.about(goal.expression - part, goal.sign)
    return [*existence(goal, part), goal.about(part, ">="), rest]


def raise_sides(goal: Region, left: Expression, power: int) -> list[Region]:
    """Write f = P − Q. If P ≥ 0 and Pⁿ ≥ Qⁿ for an n ≥ 1, then P ≥ Q; likewise strictly."""
    require(is_inequality(goal) and isinstance(power, int) and power >= 1, "the power is natural")
    right = simplified(goal, left - goal.expression)
    compared = goal.about(left**power - right**power, goal.sign)
    return [*existence(goal, left), goal.about(left, ">="), compared]


def take_logarithms(goal: Region, left: Expression) -> list[Region]:
    """Write f = P − Q. If P > 0 and Q > 0, then f has the sign of log P − log Q."""
    right = simplified(goal, left - goal.expression)
    compared = goal.about(apply("log", left) - apply("log", right), goal.sign)
    return [*existence(goal, left), goal.about(left, ">"), goal.about(right, ">"), compared]
