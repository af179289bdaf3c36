"""Random goals, and rules applied at random, against z3 and against planted counterexamples."""

from random import Random

from flint import fmpq

from harness.formulas.expression import variable
from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import remaining
from harness.proofs.goal import Condition, Goal
from harness.proofs.provers.algebraic import outline
from harness.proofs.provers.algebraic.moves import metered
from harness.proofs.provers.attempt import Budget, Exhausted, Witness
from harness.proofs.rules import algebraic
from harness.proofs.rules.algebraic.cells import NotExcluded
from harness.proofs.rules.algebraic.squares import Square
from tests.proofs.algebraic.goals import false_goal, outcome, random_goal
from tests.proofs.algebraic.oracle import has_counterexample, has_solution


def agrees_with_z3(seed):
    goal = random_goal(Random(seed))
    found = outcome(goal, 150)
    if isinstance(found, Step):
        assert has_counterexample(goal) is not True, (seed, goal)
        assert outline(goal, found)
    if isinstance(found, Witness):
        assert has_counterexample(goal) is not False, (seed, goal)
    return type(found)


def is_not_proved(seed):
    goal = false_goal(Random(seed))
    found = outcome(goal, 100)
    assert not isinstance(found, Step), (seed, goal)
    return type(found)


def random_step(random, system):
    """Its arguments have the right types, and no thought behind them."""
    gens, count = system.ring.gens(), len(system.constraints)
    shown = [*gens, *(f for c in system.constraints for f in c.factors), system.ring.constant(1)]

    def position():
        return random.randrange(-1, count + 1)

    def positions():
        return tuple(k for k in range(count) if random.random() < 0.8)

    def v():
        return random.randrange(len(gens))

    def some():
        return tuple(u for u in range(len(gens)) if random.random() < 0.6)

    def p():
        return random.choice(shown) * random.choice((1, 1, -1)) + random.choice((0, 0, 1, *gens))

    def square():
        return Square(fmpq(random.choice((1, 1, -1))), p(), (position(),) * random.randrange(2))

    arguments = {
        "by_sign": lambda: (p(), frozenset(random.sample((-1, 0, 1), random.randint(1, 2)))),
        "leave_boundary": lambda: (position(), some()),
        "keep_constraints": lambda: (positions(),),
        "release_definitions": lambda: (some(),),
        "solve_linear": lambda: (position(), v()),
        "by_root": lambda: (position(),),
        "add_resultant": lambda: (position(), position(), v()),
        "name_ratio": lambda: (p(), p()),
        "affine_coordinates": lambda: ({u: p() for u in some()},),
        "power_coordinates": lambda: ({v(): random.randrange(4)},),
        "homogenise": lambda: (position(), p(), random.randrange(4), some()),
        "fix_scale": lambda: (v(),),
        "raise_to_power": lambda: (position(), v()),
        "tangent_bound": lambda: (position(), (v(),), p(), random.choice((p(), shown[-1]))),
        "difference_substitution": lambda: (position(), 3),
        "on_the_line": tuple,
        "open_cells": lambda: (positions(), dict.fromkeys(some(), random.randint(-2, 2)), random.random() < 0.3),
        "cells_on_surface": lambda: (positions(), position(), v()),
        "sum_of_squares": lambda: ((square(), square()), ((p(), position()),) * random.randrange(2), 2),
    }  # fmt: skip
    assert len(arguments) == len(algebraic.RULES) - 1
    rule = random.choice(list(arguments))
    return Step(rule, arguments[rule]())


def keeps_a_solution(seed):
    """The rules that were accepted on the way."""
    random = Random(seed)
    goal = false_goal(random)
    cases = remaining(goal, Step("as_polynomials", (range(len(goal.hypotheses)),)))
    accepted = ["as_polynomials"]
    for _ in range(4):
        verdicts = [has_solution(case) for case in cases]
        assert True in verdicts or None in verdicts, (seed, accepted)
        if True not in verdicts:
            break
        system, results = cases[verdicts.index(True)], {}
        for _ in range(60):
            step = random_step(random, system)
            try:
                results[step.rule] = remaining(metered(system, Budget(10)), step)
            except (Rejected, Exhausted):
                continue
            assert results[step.rule], (seed, accepted, step)
        if not results:
            break
        accepted.append(random.choice(list(results)))
        cases = results[accepted[-1]]
    return accepted


def both_decompositions_agree(seed):
    """On a cyclic quadratic with a linear term, in the orthant or everywhere."""
    random = Random(seed)
    x, y, z = map(variable, "xyz")
    a, b, c, d = (random.randint(-3, 3) for _ in range(4))
    terms = ((u + a * v + b) ** 2 + c * u * w + d for u, v, w in ((x, y, z), (y, z, x), (z, x, y)))
    hypotheses = [Condition(u, ">") for u in (x, y, z) if seed % 2]
    hypotheses += [Condition(x - 2 * y, ">")] * (seed % 3 == 0)
    goal = Goal(Condition(sum(terms), ">="), tuple(hypotheses))
    verdicts = set()
    for system in remaining(goal, Step("as_polynomials", (range(len(hypotheses)),))):
        for symmetric in (False, True):
            try:
                remaining(
                    system, Step("open_cells", (range(len(system.constraints)), {}, symmetric))
                )
                verdicts.add(True)
            except NotExcluded:
                verdicts.add(False)
    assert len(verdicts) <= 1, seed
    return list(verdicts)


def test_symmetric_coordinates_change_no_verdict():
    seeds = (seed for seed in range(60) if seed % 3 or seed < 7)
    assert {v for seed in seeds for v in both_decompositions_agree(seed)} == {True, False}


def test_z3_contradicts_no_outcome():
    outcomes = [agrees_with_z3(seed) for seed in range(300)]
    assert outcomes.count(Step) > 100
    assert outcomes.count(Witness) > 100


def test_a_goal_with_a_planted_counterexample_is_not_proved():
    assert [is_not_proved(seed) for seed in range(700)].count(Witness) > 650


def test_a_rule_keeps_a_solution_whatever_its_arguments():
    assert len({rule for seed in range(50) for rule in keeps_a_solution(seed)}) > 10
