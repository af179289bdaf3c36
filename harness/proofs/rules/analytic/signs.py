"""The signs that an expression can take, as far as intervals and its shape show.

Unlike intervals alone, this knows that x > 0 on (0, 1) and that exp(x) > 0 on the whole line.
"""

from functools import lru_cache

from flint import fmpq, fmpq_poly

from harness.formulas.expression import Expression
from harness.formulas.ranges import EVERYTHING, Interval, NotRealError, Ranges
from harness.proofs.goal import ALLOWED, Condition
from harness.proofs.rules.analytic.regions import HIGH, LOW, Box, Region, Span

SignSet = frozenset[int]
ANY, POSITIVE, NONNEGATIVE = frozenset({-1, 0, 1}), ALLOWED[">"], ALLOWED[">="]
NEGATIVE, NONPOSITIVE = frozenset({-1}), frozenset({-1, 0})

_MOST_DEGREE = 100
_MOST_BITS = 1000


def sign_of(x: fmpq) -> int:
    return (x > 0) - (x < 0)


def signs_within(values: Interval) -> SignSet:
    low, high = values
    if low > 0 or high < 0:
        return POSITIVE if low > 0 else NEGATIVE
    return (NONNEGATIVE if low >= 0 else ANY) & (NONPOSITIVE if high <= 0 else ANY)


class Signs:
    """Over the points of a box at which the hypotheses hold and the expression is defined."""

    def __init__(self, box: Box, hypotheses: tuple[Condition, ...]) -> None:
        self.spans = {span.name: span for span in box}
        self.ranges = Ranges({span.name: span.hull for span in box})
        self.given: dict[Expression, SignSet] = {}
        for h in hypotheses:
            self.given[h.expression] = self.given.get(h.expression, ANY) & ALLOWED[h.sign]
        self.known: dict[Expression, SignSet] = {}

    def range(self, f: Expression) -> Interval:
        try:
            return self.ranges.of(f)
        except NotRealError:
            return EVERYTHING

    def of(self, f: Expression) -> SignSet:
        if f not in self.known:
            signs = signs_within(self.range(f))
            if len(signs) > 1:
                signs &= self._by_shape(f)
            self.known[f] = signs & self.given.get(f, ANY)
        return self.known[f]

    def _by_shape(self, f: Expression) -> SignSet:
        match f.op:
            case "polynomial" if f.name in self.spans:
                return _by_descartes(f.polynomial, self.spans[f.name])
            case "add" if len(first := self.of(f.args[0])) < 3:
                pairs = [(a, b) for a in first for b in self.of(f.args[1])]
                return (
                    ANY if any(a * b < 0 for a, b in pairs) else frozenset(a or b for a, b in pairs)
                )
            case "mul":
                return frozenset(a * b for a in self.of(f.args[0]) for b in self.of(f.args[1]))
            case "power":
                return self._of_power(*f.args)
            case "exp":
                return POSITIVE
            case "log" if f.args[0].op == "polynomial":
                return self.of(f.args[0] - 1)
            case "abs":
                return frozenset(map(abs, self.of(f.args[0])))
            case "atan" | "asin" | "erf":
                return self.of(f.args[0])
            case "sin" if self.range(f.args[0]).magnitude <= 3:
                return self.of(f.args[0])
            case "rgamma" if self.of(f.args[0]) <= POSITIVE:
                return POSITIVE
        return ANY

    def _of_power(self, u: Expression, v: Expression) -> SignSet:
        base, n = self.of(u), v.integer
        if n is not None:
            return frozenset(s ** abs(n) for s in base if s or n >= 0)
        if base <= POSITIVE or (v.rational is not None and v.rational < 0):
            return POSITIVE
        return NONNEGATIVE if base <= NONNEGATIVE or v.rational is not None else ANY


def _by_descartes(p: fmpq_poly, span: Span) -> SignSet:
    """Map the span onto t > 0. If the coefficients then agree in sign, p has that sign inside."""
    ends = [_rational_end(span, side) for side in (LOW, HIGH)]
    low, high = ends
    start = high if low is None else low
    if start is None or p.degree() > _MOST_DEGREE:
        return ANY
    if low is None or high is None:
        moved = p(fmpq_poly([start, 1 if high is None else -1]))
    else:
        moved = fmpq_poly(p(fmpq_poly([low, high - low])).coeffs()[::-1])(fmpq_poly([1, 1]))
    inside = {sign_of(c) for c in moved.numer().coeffs() if c}
    at_ends = {
        sign_of(p(x)) for x, has in zip(ends, span.closed, strict=True) if has and x is not None
    }
    return frozenset(inside | at_ends) if len(inside) == 1 else ANY


def _rational_end(span: Span, side: int) -> fmpq | None:
    """The end itself, or a rational beyond it. None is infinity."""
    end = span.ends[side]
    if end is None or end.rational is not None:
        return None if end is None else end.rational
    bound = span.hull[side]
    return bound.fmpq() if bound.is_finite() and abs(bound.man_exp()[1]) < _MOST_BITS else None


_signs = lru_cache(maxsize=512)(Signs)


def signs_on(goal: Region) -> Signs:
    return _signs(goal.box, goal.hypotheses)


def is_evident(goal: Region) -> bool:
    return signs_on(goal).of(goal.expression) <= ALLOWED[goal.sign]


def is_vacuous(goal: Region) -> bool:
    """Whether some hypothesis evidently fails on the whole box."""
    return any(not signs_on(goal).of(h.expression) for h in goal.hypotheses)
