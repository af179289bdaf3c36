"""Cells in the coordinates e₁, …, eₙ, the elementary symmetric functions of the variables."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from math import prod

from harness.formulas.roots import RealRoot
from harness.proofs.certificate import require
from harness.proofs.rules.algebraic.decomposition import Decomposition, real_roots_at
from harness.proofs.rules.algebraic.polynomials import (
    Meter,
    Polynomial,
    expanded,
    is_homogeneous,
    ring_of,
)


def orbit(p: Polynomial, space: Sequence[int]) -> list[Polynomial]:
    """The images of p under permutations of these variables, up to sign."""
    gens, found = p.context().gens(), []
    for order in permutations(space):
        moved = dict(zip(space, order, strict=True))
        image = p.compose(*(gens[moved.get(v, v)] for v in range(len(gens))))
        if image not in found and -image not in found:
            found.append(image)
    return found


def symmetric_samples(
    cuts: Sequence[Polynomial], space: Sequence[int], positive: bool, spend: Meter
) -> Iterator[list[RealRoot]]:
    """Points whose permutations meet every cell of a decomposition for the polynomials.

    The variables are the roots of tⁿ − e₁tⁿ⁻¹ + … . On a cell of the e's where its discriminant
    is not 0, they are all real or not, and continuous. So each order of them maps it onto a cell.
    """
    require(cuts and len(space) > 1, "there is nothing to permute")
    ring, size = cuts[0].context(), len(space)
    wide = ring_of(ring.nvars() + 1)
    t = wide.gens()[-1]
    generic = t**size + sum(
        (-1) ** k * wide.gen(v) * t ** (size - k) for k, v in enumerate(space, 1)
    )
    rewritten = [generic.discriminant(ring.nvars()).project_to_context(ring)]
    done: list[Polynomial] = []
    for p in cuts:
        if p not in done and -p not in done:
            spend(size**size * (0.01 + len(p) / 3000))
            images = orbit(p, space)
            done += images
            whole = expanded([(image, 1) for image in images], ring, spend)
            is_alternating = exchanged(whole, *space[:2]) != whole
            whole = expanded([(whole, 1 + is_alternating)], ring, spend)
            rewritten.append(_in_elementary(whole, space, spend))
    scale = space[0] if all(map(is_homogeneous, cuts)) else None
    decomposition = Decomposition(space, set(space) if positive else set(), spend)
    for sample in decomposition.samples(rewritten, scale=scale):
        if rewritten[0].subs(sample).coefficient(0) > 0:
            roots = real_roots_at([generic], sample, spend)
            if len(roots) == size:
                spend(size / 4)
                yield [root.narrowed(64) for root in roots]


def exchanged(p: Polynomial, u: int, v: int) -> Polynomial:
    gens = p.context().gens()
    return p.compose(*(gens[{u: v, v: u}.get(k, k)] for k in range(len(gens))))


def _in_elementary(p: Polynomial, space: Sequence[int], spend: Meter) -> Polynomial:
    """Gauss's algorithm. In the result, the kth of the variables stands for eₖ."""
    ring = p.context()
    gens = [ring.gen(v) for v in space]
    elementary = [sum(map(prod, combinations(gens, k + 1))) for k in range(len(gens))]
    result = ring.constant(0)
    while p:
        leading = [int(p.monomial(0)[v]) for v in space]
        steps = [a - b for a, b in zip(leading, [*leading[1:], 0], strict=True)]
        require(min(steps) >= 0 and sum(leading) == sum(p.monomial(0)), "it is not symmetric")
        spend(0.03 + len(p) / 3000 + len(p) ** 1.5 / 60_000)
        c = p.coefficient(0)
        result += c * prod(x**n for x, n in zip(gens, steps, strict=True))
        p = p - c * prod(e**n for e, n in zip(elementary, steps, strict=True))
    return result
