"""Each side condition stands between the checker and a false statement."""

import pytest
from flint import fmpq

from harness.proofs import certificate
from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import check, remaining
from harness.proofs.provers.algebraic.moves import equations
from harness.proofs.provers.algebraic.search import refute
from harness.proofs.provers.attempt import Budget, Witness
from harness.proofs.rules import algebraic
from harness.proofs.rules.algebraic.polynomials import ring_of
from harness.proofs.rules.algebraic.signs import NONZERO
from harness.proofs.rules.algebraic.squares import Square
from tests.proofs.algebraic.goals import outcome
from tests.proofs.reading import goal as read

ONE = fmpq(1)


def at(system, p):
    """The position of the constraint that has this factor."""
    return max(k for k, c in enumerate(system.constraints) if p in c.factors or -p in c.factors)


def every(system):
    return tuple(range(len(system.constraints)))


# The side condition; a false goal; the rule; its arguments, given the system and its variables.
CASES = [
    (
        "the constraint is not an equation",
        "x + y <= 0 | x - y > 0; y < 0",
        "solve_linear",
        lambda s, x, y: (at(s, x - y), 0),
    ),
    (
        "a variable is not free to move",
        "x + y < 0 | sqrt(x^2 + y^2) <= 0",
        "leave_boundary",
        lambda s, x, y, r: (at(s, x + y), (0,)),
    ),
    (
        "an equation lacks the variable",
        "z > 0 | x = 1; y = 2",
        "add_resultant",
        lambda s, x, y, z: (at(s, x - 1), at(s, y - 2), 2),
    ),
    (
        "the map is not invertible",
        "x <= y",
        "affine_coordinates",
        lambda s, x, y: ({0: x + y, 1: x + y},),
    ),
    ("the map is not affine", "x >= -1", "affine_coordinates", lambda s, x: ({0: x**2 + x},)),
    ("a variable is not free", "sqrt(x) <= 1", "affine_coordinates", lambda s, x, r: ({1: -r},)),
    ("it may be negative", "x >= 0", "power_coordinates", lambda s, x: ({0: 2},)),
    (
        "the exponent is not a positive integer",
        "x <= 2 | x > 0",
        "power_coordinates",
        lambda s, x: ({0: 0},),
    ),
    ("it is not homogeneous", "x <= 2", "fix_scale", lambda s, x: (0,)),
    ("it is not homogeneous", "sqrt(x - 2) <= 0", "fix_scale", lambda s, x, r: (0,)),
    (
        "the sign of a coefficient is unknown",
        "y*sqrt(x) <= 2 | 0 < x; y < 1; y > -1",
        "tangent_bound",
        lambda s, x, y, r: (at(s, y * r - 2), (2,), x**0, x**0),
    ),
    ("a variable may be negative", "x + 1 >= 0", "difference_substitution", lambda s, x: (-1, 0)),
    (
        "the origin is a solution",
        "x^2 - x*y + y^2 > 0 | x >= 0; y >= 0",
        "difference_substitution",
        lambda s, x, y: (-1, 3),
    ),
    (
        "a cone is left",
        "x^2 + y^2 >= 3*x*y | x > 0; y > 0",
        "difference_substitution",
        lambda s, x, y: (-1, 0),
    ),
    (
        "the point is not inside",
        "x + y > 2 | x >= 1; y >= 1",
        "open_cells",
        lambda s, x, y: (every(s), {0: 1, 1: 1}, False),
    ),
    (
        "a constraint is not strict",
        "y < 1 | x^2 + y^2 = 1",
        "cells_on_surface",
        lambda s, x, y: ((at(s, y - 1),), at(s, x**2 + y**2 - 1), 1),
    ),
    (
        "a weight is not positive",
        "x^2 <= 2*y^2",
        "sum_of_squares",
        lambda s, x, y: ((Square(ONE, x**0, (0,)), Square(-ONE, x), Square(2 * ONE, y)), (), 1),
    ),
    (
        "the terms do not add up to zero",
        "x <= 1",
        "sum_of_squares",
        lambda s, x: ((Square(ONE, x**0),), (), 1),
    ),
    (
        "the constraint is not an inequality",
        "x = y | x < 1; y > 1",
        "leave_boundary",
        lambda s, x, y: (at(s, x - y), ()),
    ),
    (
        "it is not in one variable",
        "x > 1 | sqrt(x^2 + 1)*sqrt(2) = sqrt(2*x^2 + 2)",
        "by_root",
        lambda s, *_: (*equations(s),),
    ),
    (
        "the radical stands in several powers",
        "x^(2/3) + x^(1/3) <= 3 | x < 5",
        "raise_to_power",
        lambda s, *_: (-1, min(s.defined)),
    ),
    (
        "the radicals have different indices",
        "sqrt(x) + y^(1/3) <= 1 + (x + y)/2",
        "tangent_bound",
        lambda s, x, *_: (len(s.constraints) - 1, (2, 3), x**0, x**0),
    ),
    (
        "a sign is unknown",
        "sqrt(x) <= 1 | x > 4",
        "tangent_bound",
        lambda s, x, r: (at(s, r - 1), (1,), -(x**0), -(x**0)),
    ),
    (
        "it holds on an edge of a cone",
        "x^2 + y^2 + z^2 > x*y + y*z + z*x | x, y, z > 0",
        "difference_substitution",
        lambda s, *_: (-1, 1),
    ),
    (
        "a weak constraint is not linear",
        "x >= 1 | x^3 - x^2 >= y^2",
        "open_cells",
        lambda s, x, y: (every(s), {0: 2, 1: 0}, False),
    ),
]

# These keep a system well formed. Without them a rule would be circular or meaningless.
MALFORMED = [
    (
        "the coefficients depend on the variable",
        "x < 1 | x = 2 - sqrt(x)",
        "solve_linear",
        lambda s, x, r: (*equations(s), 0),
    ),
    (
        "the variable is not free",
        "x > 1/2 | sqrt(x) = 1/2",
        "solve_linear",
        lambda s, x, r: (*equations(s), 1),
    ),
    (
        "an image has another variable",
        "x > 0 | sqrt(x^2 + 1) > 2",
        "affine_coordinates",
        lambda s, x, r: ({0: x + r},),
    ),
    (
        "a variable is not free",
        "x != sqrt(y)",
        "homogenise",
        lambda s, x, y, r: (*equations(s), x, 1, (2,)),
    ),
    (
        "the equation has a radical",
        "x != sqrt(y)",
        "homogenise",
        lambda s, x, y, r: (*equations(s), x, 1, (0, 1)),
    ),
    (
        "the index is not a positive integer",
        "x != y",
        "homogenise",
        lambda s, x, y: (0, x, 0, (0, 1)),
    ),
    ("there are several variables", "x != y", "on_the_line", lambda *_: ()),
    (
        "it is not a surface",
        "x != sqrt(y)",
        "cells_on_surface",
        lambda s, *_: ((), *equations(s), 0),
    ),
]


def forged(goal, rule, arguments):
    """The step, with honest proofs of whatever it leaves."""
    start = Step("as_polynomials", (tuple(range(len(goal.hypotheses))),))
    (system,) = remaining(goal, start)
    step = Step(rule, arguments(system, *system.ring.gens()))
    premises = tuple(refute(case, Budget(500)) for case in remaining(system, step))
    return Step(start.rule, start.arguments, (Step(rule, step.arguments, premises),))


@pytest.mark.parametrize(("condition", "text", "rule", "arguments"), CASES)
def test_a_false_goal_is_proved_without(condition, text, rule, arguments, monkeypatch):
    goal = read(text)
    assert isinstance(outcome(goal), Witness)

    def lenient(holds, what):
        certificate.require(holds or what == condition, what)

    with monkeypatch.context() as patch:
        for module in filter(lambda m: hasattr(m, "require"), vars(algebraic).values()):
            patch.setattr(module, "require", lenient)
        proof = forged(goal, rule, arguments)
        check(goal, proof)
    with pytest.raises(Rejected, match=condition):
        check(goal, proof)


@pytest.mark.parametrize(("condition", "text", "rule", "arguments"), MALFORMED)
def test_a_malformed_step_is_rejected(condition, text, rule, arguments):
    with pytest.raises(Rejected, match=condition):
        forged(read(text), rule, arguments)


def test_an_argument_cannot_name_a_variable_that_is_yet_to_come():
    (system,) = remaining(read("x > 0"), Step("as_polynomials", ((),)))
    stranger = ring_of(2).gen(1)
    for step in (
        Step("name_ratio", (stranger + 1, stranger**0)),
        Step("by_sign", (stranger, NONZERO)),
    ):
        with pytest.raises(Rejected, match="not a polynomial in the system's variables"):
            remaining(system, step)
