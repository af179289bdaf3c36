"""Nearly orthogonal vectors, grouped and orthonormalized, give nearly orthogonal frames.

Two groups have Gram matrices A and B and cross Gram matrix M. Their frames overlap by
‖UVᵀ‖_F² = tr(A⁻¹·M·B⁻¹·Mᵀ). Here ‖M‖_F ≤ mδ, and by Gershgorin's theorem no eigenvalue of A or B is
below 1 − (m−1)δ.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, rationals
from harness.gaussian.frames import rational_matrix
from harness.sq import (
    coherence,
    frame_overlap_bound,
    largest_overlap,
    near_orthogonal_frames,
    near_orthogonal_vectors,
)

claim = Claim(
    "near-orthogonal-frames",
    statement=r"""
    Split unit vectors with pairwise inner products at most $\delta$ in absolute value into groups
    of $m$, where $(m - 1)\delta < 1$, and orthonormalize each group. In our finite form, any two of
    these frames have $\|UV^T\|_F \le m\delta/(1 - (m - 1)\delta)$. Conversely, by Welch's bound,
    some two of any $N$ frames in dimension $n$ have $\|UV^T\|_F^2 \ge (Nm^2/n - m)/(N - 1)$.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma 2.5",
    uses=["near-orthogonal-vectors"],
    unchecked="The growth as the dimension tends to infinity.",
)

# The upper triangle of the Gram matrix of two pairs, in units of δ.
patterns = st.tuples(*[rationals(-1, 1, 4)] * 6)
deltas = rationals(Fraction(1, 100), Fraction(3, 10))
PRIME = 11
TIGHT = (-1, 1, 1, 1, 1, -1)

claim.states(
    "abs(2 a x y) <= delta (x^2 + y^2)",
    given="abs(a) <= delta",
    name="each_pair_moves_an_eigenvalue_by_at_most_delta",
    mutants={"one percent less": "abs(2 a x y) <= 0.99 delta (x^2 + y^2)"},
)
claim.states(
    "w >= (N m^2/n - m)/(N - 1)",
    given=["N m + N (N - 1) w >= (N m)^2/n", "N > 1", "m, n > 0"],
    name="the_frame_potential_gives_the_bound_of_welch",
    mutants={"0.99 m for m": "w >= (N m^2/n - 0.99 m)/(N - 1)"},
)


def gram_matrix(pattern: tuple[Fraction, ...], delta: Fraction) -> np.ndarray:
    """For δ < ⅓ it is diagonally dominant, so four such unit vectors exist."""
    upper = np.zeros((4, 4), dtype=object)
    upper[np.triu_indices(4, 1)] = pattern
    return np.eye(4, dtype=int) + delta * (upper + upper.T)


def squared_overlap(gram: np.ndarray) -> Fraction:
    a, b, cross = (rational_matrix(block) for block in (gram[:2, :2], gram[2:, 2:], gram[:2, 2:]))
    product = a.inv() * cross * b.inv() * cross.transpose()
    return Fraction(str(product[0, 0] + product[1, 1]))


@claim.for_all(pattern=patterns, delta=deltas)
@claim.example(pattern=TIGHT, delta=Fraction(1, 5))
@claim.mutant("one percent tighter", {"delta) ** 2": "delta) ** 2 * 99 / 100"})
@claim.budget(cases=40)
def overlap_is_bounded(pattern: tuple[Fraction, ...], delta: Fraction) -> Relation:
    """For m = 2. Equality holds for inner products −δ within the groups and +δ across."""
    return at_most(squared_overlap(gram_matrix(pattern, delta)), frame_overlap_bound(2, delta) ** 2)


@claim.for_each(rows=[1, 2, 3, 5])
@claim.mutant(
    "m for m − 1", {"frame_overlap_bound(rows, delta)": "rows * delta / (1 - rows * delta)"}
)
def the_bound_is_attained(rows: int) -> Relation:
    """Take inner products −δ within two groups and +δ across."""
    delta = 1 / (2 * rows + 1)
    gram = (1 + delta) * np.eye(2 * rows) + delta * np.kron(
        [[-1, 1], [1, -1]], np.ones((rows, rows))
    )
    frames = near_orthogonal_frames(np.linalg.cholesky(gram), rows)
    return equal(largest_overlap(frames), frame_overlap_bound(rows, delta))


@claim.for_all(pattern=patterns, delta=deltas)
@claim.example(pattern=TIGHT, delta=Fraction(1, 5))
@claim.mutant(
    "the groups are frames already",
    {"near_orthogonal_frames(vectors, 2)": "vectors.reshape(2, 2, 4)"},
)
@claim.budget(cases=30)
def gram_schmidt_gives_that_overlap(pattern: tuple[Fraction, ...], delta: Fraction) -> Relation:
    """Frames built in floats have the overlap of the exact trace formula."""
    gram = gram_matrix(pattern, delta)
    vectors = np.linalg.cholesky(gram.astype(float))
    frames = near_orthogonal_frames(vectors, 2)
    return equal(largest_overlap(frames) ** 2, float(squared_overlap(gram)), atol=1e-14)


@claim.for_each(rows=[1, 2, 3, 4])
@claim.mutant("one percent tighter", {"frames), bound": "frames), 0.99 * bound"})
def a_packing_gives_many_frames(rows: int, rng: np.random.Generator) -> Iterator[Relation]:
    """The p³ graphs of quadratics modulo p = 11, grouped at random, give frames within the bound."""
    vectors = rng.permutation(near_orthogonal_vectors(PRIME**3, PRIME**2))
    frames = near_orthogonal_frames(vectors, rows)
    identities = np.tile(np.eye(rows), (len(vectors) // rows, 1, 1))
    yield equal(frames @ frames.mT, identities, atol=1e-14, label="orthonormal")
    bound = frame_overlap_bound(rows, coherence(vectors))
    yield at_most(largest_overlap(frames), bound, label="overlap")


@claim.for_each(rows=[1, 2, 3], count=[3, 5, 9])
@claim.mutant("one percent larger", {"2, welch": "2, 1.01 * welch"})
def overlap_cannot_be_too_small(
    rows: int, count: int, rng: np.random.Generator
) -> Iterator[Relation]:
    """Random frames obey Welch's bound, and a regular simplex in each of m blocks attains it."""
    dimension = rows * (count - 1)
    simplex = np.linalg.svd(np.eye(count) - 1 / count).U[:, :-1]
    blocks = np.concatenate([np.kron(np.eye(rows), vertex) for vertex in simplex])
    welch = (count * rows**2 / dimension - rows) / (count - 1)
    for vectors in (blocks, rng.standard_normal(blocks.shape)):
        yield at_least(largest_overlap(near_orthogonal_frames(vectors, rows)) ** 2, welch)


@claim.for_each(rows=[1, 2, 3])
@claim.mutant("the two norms agree", {"at_most(spectral": "equal(spectral"})
def the_bound_covers_the_spectral_norm(rows: int, rng: np.random.Generator) -> Iterator[Relation]:
    """The lower bounds need ‖UVᵀ‖₂, the largest singular value, which is at most ‖UVᵀ‖_F."""
    frames = near_orthogonal_frames(rng.standard_normal((12 * rows, 8)), rows)
    spectral = max(np.linalg.norm(U @ V.T, 2) for U, V in combinations(frames, 2))
    yield equal(largest_overlap(frames, "spectral"), spectral, label="over all pairs")
    yield at_most(spectral, largest_overlap(frames), label="Frobenius")
