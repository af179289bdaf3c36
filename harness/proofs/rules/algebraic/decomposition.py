"""Open cylindrical decomposition: a point in each region that some polynomials cut out.

A cell is a connected open set on which none of the polynomials vanishes. The cells are finitely
many, and together they are dense. Over a cell where the leading coefficients, discriminants and
resultants in x do not vanish, the real roots in x are continuous and never meet. So the bands
between them are cells of one more dimension.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations

from flint import fmpq

from harness.formulas.roots import RealRoot, between_roots, isolated_roots
from harness.proofs.certificate import require
from harness.proofs.rules.algebraic.polynomials import (
    Meter,
    Polynomial,
    coefficients,
    degree,
    elimination_cost,
    factored,
    is_homogeneous,
    univariate,
    variables,
    words,
)
from harness.proofs.rules.algebraic.signs import NONZERO, POSITIVE, evident

Sample = dict[int, fmpq]


def real_roots_at(
    polynomials: Iterable[Polynomial], sample: Sample, spend: Meter, *, positive: bool = False
) -> list[RealRoot]:
    """The roots in the one variable that the sample leaves."""
    lines = []
    for p in polynomials:
        spend(0.03 + len(p) * words(p) / 2000)
        p = p.subs(sample) if sample else p
        size = int(p.total_degree())
        spend(0.05 + size / 25 + size**2 * words(p) ** 0.7 / 2500)
        require(p, "a polynomial vanishes on a whole line")
        lines.append(univariate(p))
    return isolated_roots(lines, positive=positive)


class Decomposition:
    """Of the space of some variables, or of its part where those in `positive` are positive."""

    def __init__(self, space: Iterable[int], positive: set[int], spend: Meter) -> None:
        self.space, self.positive, self.spend = sorted(space), positive, spend

    def samples(
        self,
        polynomials: Sequence[Polynomial],
        skip: Callable[[Sample], bool] = lambda sample: False,
        scale: int | None = None,
    ) -> Iterator[Sample]:
        """One in each cell, but for those above a partial sample that is to be skipped.

        If the polynomials are homogeneous, with any positive weights, the cells can be taken to
        be cones. Then the variable `scale` need only be ±1.
        """
        cuts = self._cuts(polynomials)
        if scale is None and self.space and all(map(is_homogeneous, cuts)):
            scale = max(self.space, key=lambda v: _difficulty(cuts, v))
        starts: list[Sample] = [{}]
        if scale is not None:
            starts = [{scale: fmpq(s)} for s in ((1,) if scale in self.positive else (1, -1))]
        for start in starts:
            section = self._cuts(p.subs(start) for p in cuts) if start else cuts
            levels = self._projected(section, [v for v in self.space if v not in start])
            yield from self._lifted(start, levels, skip)

    def _cuts(self, polynomials: Iterable[Polynomial]) -> list[Polynomial]:
        """The factors that may vanish off the coordinate hyperplanes, which always cut."""
        found: list[Polynomial] = []
        for p in polynomials:
            require(p, "a polynomial of the projection is zero")
            size = p.context().nvars()
            signs = [POSITIVE if v in self.positive else NONZERO for v in range(size)]
            if 0 in evident(p, signs):
                factors = (f for f, _ in factored(p, self.spend)[1])
                found += [f for f in factors if f not in found and 0 in evident(f, signs)]
        return found

    def _projected(
        self, cuts: list[Polynomial], left: list[int]
    ) -> list[tuple[int, list[Polynomial]]]:
        """Each variable with the polynomials that have no later one."""
        if not left:
            return []
        v = min(left, key=lambda v: _difficulty(cuts, v))
        level = [p for p in cuts if degree(p, v) > 0]
        below = [p for p in cuts if degree(p, v) == 0]
        if left == [v]:
            return [(v, level)]
        curved, pairs = [p for p in level if degree(p, v) > 1], list(combinations(level, 2))
        self.spend(len(pairs) / 20)
        self.spend(
            sum(elimination_cost(p, p.derivative(v), v) for p in curved)
            + sum(elimination_cost(p, q, v) for p, q in pairs)
        )
        below += [coefficients(p, v)[end] for p in level for end in (0, -1)]
        below += [p.discriminant(v) for p in curved]
        below += [p.resultant(q, v) for p, q in pairs]
        return [*self._projected(self._cuts(below), [u for u in left if u != v]), (v, level)]

    def _lifted(
        self,
        sample: Sample,
        levels: list[tuple[int, list[Polynomial]]],
        skip: Callable[[Sample], bool],
    ) -> Iterator[Sample]:
        if not levels:
            yield sample
        elif not skip(sample):
            v, level = levels[0]
            positive = v in self.positive
            axis = [level[0].context().gen(v)] if level else []
            roots = real_roots_at([*level, *axis], sample, self.spend, positive=positive)
            values = between_roots(roots, positive=positive)
            for x in values if level or positive else [fmpq(1), fmpq(-1)]:
                self.spend(0.05)
                yield from self._lifted(sample | {v: x}, levels[1:], skip)


def _difficulty(cuts: Sequence[Polynomial], v: int) -> tuple[int, int]:
    having = [p for p in cuts if v in variables(p)]
    return sum(degree(p, v) for p in having), sum(map(len, having))
