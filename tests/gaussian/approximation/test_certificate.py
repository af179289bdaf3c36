import dataclasses
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from flint import arb, arb_poly, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.bench.suites.approximation.reference import REFERENCES
from harness.gaussian import StepFunction, best_approximation, enclose_l1_error
from harness.gaussian.approximation import best as best_module
from harness.gaussian.approximation import certificate
from harness.gaussian.approximation.local_series import Span, local_expansions
from harness.gaussian.approximation.solver import (
    basis,
    cells,
    descent,
    refinement,
    search,
    threshold,
)

CASES = [case for case in REFERENCES if case.degree in (1, 3, 5, 10, 50)]
solved = cache(best_approximation)


def holds(case, lower, upper):
    return case.within(Fraction(lower), Fraction(min(upper, 1e300)))


@settings(max_examples=60)
@given(
    st.sampled_from(CASES),
    st.sampled_from([0, 1e-13, 1e-9, 1e-5, 1e-2, 1]),
    st.sampled_from([0, 1e-13, 1e-9, 1e-5, 1e-2, 1]),
    st.booleans(),
    st.integers(0, 2**32),
)
def test_perturbed_inputs_never_enclose_a_wrong_value(case, bend, move, shrink, seed):
    best, rng = solved(case.f, case.degree), np.random.default_rng(seed)
    polynomial = best.polynomial.plus(rng.standard_normal(case.degree + 1), arb(bend))
    edges = np.array(best.witness.edges, dtype=float)
    edges = np.sort(edges + move * rng.standard_normal(len(edges)))
    values = np.array(best.witness.values) * (1 - shrink * move * rng.random(len(edges) + 1))
    lower, upper = certificate.l1_bounds(
        case.f, case.degree, polynomial.exact, StepFunction(edges, values)
    )
    assert case.within(*(Fraction(int(end.fmpq().p), int(end.fmpq().q)) for end in (lower, upper)))


def test_the_checker_finds_the_roots_of_a_perturbed_polynomial():
    best = solved("relu", 10)
    bent = best.polynomial.plus(np.ones(11), arb(1e-6))
    ball = enclose_l1_error("relu", 10, bent.exact, best.witness)
    assert ball.overlaps(best.enclosure) and ball.rad() < 1e-8


def test_a_witness_of_too_low_an_order_proves_too_little():
    low, high = solved("sign", 3), solved("sign", 5)
    ball = enclose_l1_error("sign", 5, low.polynomial.exact, low.witness)
    assert ball.contains(high.enclosure) and ball.overlaps(low.enclosure)


def test_what_the_proof_assumes_is_checked():
    sign = StepFunction([0], [-1, 1])
    with pytest.raises(ValueError, match="witness leaves"):
        enclose_l1_error("sign", 1, arb_poly([0, 1]), StepFunction([0], [-1, 1 + 1e-15]))
    with pytest.raises(ValueError, match="degree 2"):
        enclose_l1_error("sign", 1, arb_poly([0, 0, 1]), sign)
    with pytest.raises(ValueError, match="not finite"):
        enclose_l1_error("sign", 1, arb_poly([arb.nan()]), sign)


def test_the_upper_bound_counts_the_far_tails():
    # This polynomial is below 1e-20 on [−12, 12], and has its weight near ±20.
    with ctx.workprec(200):
        p = arb_poly([0] * 400 + [arb(10) ** -452])
        size = p[400] * arb.fac_ui(400) / (2**200 * arb.fac_ui(200))
        assert certificate.l1_bounds("0", 400, p, StepFunction([], [0]))[1] >= size > 1e-20


def test_local_expansions_enclose_the_polynomial():
    p = solved("sign", 100).polynomial.exact
    with ctx.workprec(500):
        spans = [Span(arb(k / 4), arb(k / 4 + 0.25), arb(k / 4), arb(0.25)) for k in range(-40, 40)]
        expansions = local_expansions(p, spans, arb(1e-6))
        assert max(local.degree() for local in expansions) < 50
        for span, local in zip(spans, expansions, strict=True):
            assert local(arb(1)).contains(p(span.high))


def plant_in_recurrence(patch):
    true = basis._damping
    patch.setattr(basis, "_damping", lambda count: true(count) * 1.001 ** (np.arange(count) == 3))


def plant_in_basis(patch):
    true = basis.basis_values
    for module in cells, descent, refinement, search, threshold:
        patch.setattr(module, "basis_values", lambda x, degree: true(1.01 * x, degree))


def plant_in_witness(patch):
    def misplace(*arguments):
        solution = refinement.refine(*arguments)
        return dataclasses.replace(
            solution, edges=((solution.edges[0] - 0.01).mid(), *solution.edges[1:])
        )

    patch.setattr(best_module, "refine", misplace)


def plant_in_sign(patch):
    def flip(*arguments):
        solution = refinement.refine(*arguments)
        return dataclasses.replace(solution, values=tuple(-v for v in solution.values))

    patch.setattr(best_module, "refine", flip)


@pytest.mark.parametrize(
    "plant", [plant_in_recurrence, plant_in_basis, plant_in_witness, plant_in_sign]
)
def test_a_bug_in_the_solver_cannot_certify_a_wrong_value(plant, monkeypatch):
    plant(monkeypatch)
    verdicts = []
    for case in (case for case in REFERENCES if case.degree == 5):
        best = best_approximation(case.f, 5)
        assert holds(case, best.lower, best.upper)
        assert not best.certified or best.error == pytest.approx(float(case.value), 1e-6)
        verdicts.append(best.certified)
    assert not all(verdicts)
