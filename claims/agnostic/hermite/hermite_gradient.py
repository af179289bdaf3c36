"""Differentiating an orthonormal Hermite product lowers its index.

In one variable h_k′ = √k·h_{k−1}, and a product is differentiated one factor at a time. The lowered
products are orthonormal again, so the gradients are orthogonal, with squared norm the degree.
"""

import math
from collections.abc import Iterator

import sympy
from hypothesis import strategies as st

from harness import Claim, Relation, equal, integers
from harness.gaussian import multi_indices
from harness.gaussian.polynomials import (
    expectation,
    hermite_combination,
    hermite_parts,
    hermite_weights,
    symbolic_expectation,
    symbolic_hermite,
)

claim = Claim(
    "hermite-gradient",
    statement=r"The orthonormal Hermite products satisfy $\partial_i H_J = \sqrt{J_i} H_{J - e_i}$."
    r" Hence $E[\nabla H_J \cdot \nabla H_L]$ is $|J|$ if $J = L$, and $0$ otherwise.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Equation (4), Equation (5)",
    unchecked="Every degree and dimension. The checks reach degree 5 in three variables.",
)

X = sympy.symbols("x:3", real=True)


@claim.for_each(index=[*multi_indices(3, 3).tolist(), [5, 0, 0], [1, 4, 0]])
@claim.mutant("the factor of the monic polynomials", {"sympy.sqrt(entry)": "entry"})
def derivative_lowers_the_index(index: list[int]) -> Iterator[Relation]:
    """Each partial derivative of H_J is √J_i times the product with that entry lowered."""
    product = symbolic_hermite(index, X)
    for i, entry in enumerate(index):
        lowered = [max(j - (axis == i), 0) for axis, j in enumerate(index)]
        expected = sympy.sqrt(entry) * symbolic_hermite(lowered, X)
        yield equal(product.diff(X[i]), sympy.expand(expected))


@claim.check
@claim.mutant("the degree is squared", {"sum(index)": "sum(index) ** 2"})
@claim.mutant("the norm for its square", {"sum(index)": "sympy.sqrt(sum(index))"})
def gradients_are_orthogonal() -> Relation:
    """In two variables up to degree 3, the gradients' Gram matrix is the diagonal of degrees."""
    x, indices = X[:2], multi_indices(2, 3).tolist()
    gradients = sympy.Matrix([symbolic_hermite(index, x) for index in indices]).jacobian(x)
    gram = (gradients * gradients.T).applyfunc(lambda entry: symbolic_expectation(entry, over=x))
    degrees = sympy.diag(*(sum(index) for index in indices))
    return equal(tuple(gram), tuple(degrees))


@claim.for_all(a=st.lists(integers(-9, 9), min_size=2, max_size=56))
@claim.mutant("the degree is squared", {"t * weight": "t**2 * weight"}, at={"a": [0, 0, 0, 0, 1]})
def energy_weighs_each_part_by_its_degree(a: list[int]) -> Iterator[Relation]:
    """For p = Σ a_J·He_J of degree up to 5 in three variables, E|∇p|² = Σ t·‖p^[t]‖²."""
    p = hermite_combination(3, a)
    energy = expectation(sum(p.derivative(i) ** 2 for i in range(3)))
    terms = zip(multi_indices(3, 5).tolist(), a, strict=False)
    listed = sum(sum(J) * c**2 * math.prod(map(math.factorial, J)) for J, c in terms)
    weights = hermite_weights(p)
    yield equal(energy, sum(t * weight for t, weight in enumerate(weights)), label="by parts")
    yield equal(energy, listed, label="by coefficients")


@claim.for_each(a=[[2], [1, 0, -3], [1, 2, 0, -1, 0, 3, 1, 0, 0, 2]])
@claim.mutant("the parts have the same norm", {"expectation(part * part)": "expectation(p * p)"})
def each_degree_has_a_part_and_a_weight(a: list[int]) -> Iterator[Relation]:
    """The parts p^[t], for t up to the degree of p, sum to p. The weights are their squared norms."""
    p = hermite_combination(2, a)
    parts = hermite_parts(p)
    yield equal(len(parts), int(p.total_degree()) + 1, label="count")
    yield equal(sum(parts), p, label="sum")
    yield equal(tuple(hermite_weights(p)), tuple(expectation(part * part) for part in parts))
