"""On polynomials of one Hermite degree, differentiation preserves inner products up to a factor.

One gradient multiplies the inner product by the degree k, and leaves parts of pure degree k − 1.
Repeat. The source calls such polynomials harmonic, which here does not mean Δp = 0.
"""

import math
from collections.abc import Iterator
from itertools import product

import sympy
from hypothesis import strategies as st

from harness import Claim, Relation, equal, integers
from harness.gaussian.polynomials import (
    expectation,
    from_hermite,
    symbolic_expectation,
    symbolic_hermite,
)

claim = Claim(
    "harmonic-derivative-isometry",
    statement=r"If $p$ and $q$ are combinations of Hermite products of degree exactly $k$, and "
    r"$l \le k$, then $E[\nabla^l p \cdot \nabla^l q] = \frac{k!}{(k - l)!} E[pq]$. For $l = k$ "
    r"the tensors are constant and the factor is $k!$.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Fact A.5",
    uses=["hermite-gradient"],
    unchecked="Every degree and dimension. The checks reach degree 5 in three variables.",
)

COEFFICIENTS = st.lists(integers(-9, 9), min_size=1, max_size=21)


@claim.for_each(*({"k": k, "order": order} for k in (1, 2, 3) for order in range(1, k + 1)))
@claim.mutant("the degree does not fall", {"math.perm": "pow"})
def holds_for_unknown_coefficients(k: int, order: int) -> Relation:
    """For all p = Σ a_J·H_J and q = Σ b_J·H_J of degree k ≤ 3 in two variables."""
    x = sympy.symbols("x:2")
    a, b = (sympy.Matrix(sympy.symbols(f"{name}:{k + 1}", real=True)) for name in "ab")
    basis = sympy.Matrix([symbolic_hermite((j, k - j), x) for j in range(k + 1)])
    derivatives = [basis.diff(*path) for path in product(x, repeat=order)]
    tensors = sum(a.dot(derivative) * b.dot(derivative) for derivative in derivatives)
    return equal(symbolic_expectation(tensors, over=x), math.perm(k, order) * a.dot(b))


@claim.for_all(k=st.integers(1, 5), a=COEFFICIENTS, b=COEFFICIENTS)
@claim.budget(cases=60)
@claim.mutant("the degree does not fall", {"math.perm": "pow"}, at={"k": 2, "a": [1], "b": [1]})
@claim.mutant(
    "homogeneous for harmonic",
    {"from_hermite": "from_hermite({(0, 0, 0): 1}).context().from_dict"},
    at={"k": 2, "a": [1], "b": [1]},
)
def holds_for_each_number_of_derivatives(k: int, a: list[int], b: list[int]) -> Iterator[Relation]:
    """For k ≤ 5 in three variables, summing over all ordered tuples of axes."""
    indices = [index for index in product(range(k + 1), repeat=3) if sum(index) == k]
    p, q = (from_hermite(dict(zip(indices, c, strict=False))) for c in (a, b))
    pairs = [(p, q)]
    for order in range(1, k + 1):
        pairs = [(f.derivative(i), g.derivative(i)) for f, g in pairs for i in range(3)]
        tensors = expectation(sum(f * g for f, g in pairs))
        yield equal(tensors, math.perm(k, order) * expectation(p * q))
