"""Successive difference substitution: Pólya's test on ever finer cones."""

from itertools import permutations
from math import factorial, lcm

from harness.proofs.certificate import require
from harness.proofs.rules.algebraic.polynomials import (
    Meter,
    Polynomial,
    composed,
    is_homogeneous,
    ring_of,
    variables,
)
from harness.proofs.rules.algebraic.signs import NONNEGATIVE, POSITIVE
from harness.proofs.rules.algebraic.system import System


def difference_substitution(system: System, position: int, depth: int) -> list[System]:
    """A constraint p > 0 or p ≥ 0 fails throughout the orthant.

    A point with x₁ ≥ … ≥ xₙ ≥ 0 is xᵢ = Σ_{j ≥ i} yⱼ/j for some y ≥ 0. So the orthant is covered
    by n! images of itself, one for each order, and so on to any depth. A form with no positive
    coefficient is ≤ 0 on the orthant. If it also has every pure power, it is < 0 but at 0.
    """
    p, is_strict = system.oriented(position), system.constraints[position].is_strict
    signs = [system.variable_signs[v] for v in variables(p)]
    require(all(s <= NONNEGATIVE for s in signs), "a variable may be negative")
    require(is_strict or POSITIVE in signs or not is_homogeneous(p), "the origin is a solution")
    forms = [_as_form(p)]
    for _ in range(depth):
        forms = _subdivided([f for f in forms if not _fails(f, is_strict)], system.spend)
    require(all(_fails(f, is_strict) for f in forms), "a cone is left")
    return []


def _as_form(p: Polynomial) -> Polynomial:
    """In its own variables, and one more, whose value is 1, unless it is homogeneous."""
    used, total, extra = sorted(variables(p)), p.total_degree(), not is_homogeneous(p)
    terms = {(*(m[v] for v in used), *[total - sum(m)] * extra): c for m, c in p.terms()}
    return ring_of(len(used) + extra).from_dict(terms)


def _fails(form: Polynomial, is_strict: bool) -> bool:
    size, total = form.context().nvars(), form.total_degree()
    corners = [form[tuple(total * (j == k) for j in range(size))] for k in range(size)]
    require(all(c < 0 or (is_strict and c == 0) for c in corners), "it holds on an edge of a cone")
    return max(form.coeffs()) <= 0


def _subdivided(forms: list[Polynomial], spend: Meter) -> list[Polynomial]:
    if not forms:
        return []
    ring = forms[0].context()
    y, size = ring.gens(), ring.nvars()
    scale = lcm(*range(1, size + 1))
    images = [sum(y[j] * (scale // (j + 1)) for j in range(i, size)) for i in range(size)]
    spend(factorial(min(size, 20)) * sum(0.02 + len(form) / 1000 for form in forms))
    ordered: dict[tuple[object, ...], list[Polynomial]] = {}
    for form in forms:
        for order in permutations(y):
            image = form.compose(*order)
            alike = ordered.setdefault((image.monomial(0), image(*range(1, size + 1))), [])
            alike += [image] * (image not in alike)
    return [composed(form, images, spend) for alike in ordered.values() for form in alike]
