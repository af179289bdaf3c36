"""Turns a point in floats into an exact one, at which rationals and Arb decide the goal."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from flint import arb, ctx, fmpq

from harness.formulas.balls import PRECISIONS, Allowance, Undefined, is_finite, sign, sign_of, value
from harness.formulas.expression import Expression, number, parts, substituted
from harness.formulas.roots import simplest_between
from harness.proofs.certificate import Step
from harness.proofs.goal import ALLOWED, Condition, Goal
from harness.proofs.provers.portfolio import prove
from harness.proofs.rules.definedness import is_whole
from harness.statements.equations import solved
from harness.statements.gaussian_tails import through_erfc
from harness.statements.landscape import Landscape
from harness.statements.long_sums import with_enclosures
from harness.statements.numerals import named_numbers, short_number, written
from harness.statements.ties import is_zero

# An exact constant for each variable, or a ball that provably holds a solution of the equations.
Exact = Mapping[str, Expression | arb]
Truth = Literal["holds", "fails", "undefined", "outside", "unknown"]

TOLERANCES = (0.3, 0.03, 3e-3, 1e-4, 1e-6, 1e-9, 1e-13, 0.0)  # as shares of a coordinate's room
TIE_UNITS = 30  # for proving that a value is exactly zero
_SIMPLEST = [
    number(fmpq(*q))
    for q in ((0, 1), (1, 1), (-1, 1), (2, 1), (-2, 1), (1, 2), (3, 1), (4, 1), (5, 1), (10, 1))
]
_MOST_PIVOT_CHOICES = 30


@dataclass(frozen=True)
class Witnesses:
    land: Landscape
    allowance: Allowance = field(default_factory=Allowance)  # for the whole search
    encloses_long_sums: bool = False  # which is slow, so a search leaves it to the end

    @property
    def equations(self) -> list[Expression]:
        return [c.expression for c in self.land.constraints if c.sign == "="]

    def truth(self, point: Exact, *, ties: bool = True) -> Truth:
        """Of the conclusion. A point with balls is known to meet the equations."""
        goal, is_solved = self.land.goal, any(isinstance(x, arb) for x in point.values())
        if not all(_is_integer(point[name]) for name in goal.integers & point.keys()):
            return "outside"
        try:
            for hypothesis in goal.hypotheses:
                is_known = (
                    is_solved and hypothesis.sign == "=" and hypothesis in self.land.constraints
                )
                if not is_known and not self._meets(hypothesis, point, ties=True):
                    return "outside"
        except Undefined:
            return "outside"
        try:
            met = self._meets(goal.conclusion, point, ties=ties)
        except Undefined:
            return "undefined"
        return "unknown" if met is None else "holds" if met else "fails"

    def _meets(self, condition: Condition, point: Exact, *, ties: bool) -> bool | None:
        """None if that cannot be told. With `ties`, a value that looks like zero goes to the provers."""
        f = condition.expression
        with ctx.workprec(PRECISIONS[0]):
            first = value(f, point, self.allowance)
        if self.encloses_long_sums and not is_finite(first):
            f, point = with_enclosures(f, point)
        found = sign_of(first)
        exact = {name: x for name, x in point.items() if isinstance(x, Expression)}
        if found is None:
            found = sign(through_erfc(f, point), point, self.allowance)
        if found is None and ties and is_finite(first) and f.variables <= exact.keys():
            tie = Condition(substituted(f, exact), "=")
            is_tie = isinstance(prove(Goal(tie), TIE_UNITS), Step) or is_zero(tie.expression)
            found = 0 if is_tie else None
        return None if found is None else found in ALLOWED[condition.sign]

    def near(self, x: np.ndarray) -> Iterator[Exact]:
        """Exact points ever closer to x, the simplest first, that may meet the hypotheses."""
        seen, pivots = [], self._pivots(x)
        for point in self._roundings(x):
            if point not in seen:
                seen.append(point)
                if completed := self.completed(point, pivots, x):
                    yield completed

    def _roundings(self, x: np.ndarray) -> Iterator[dict[str, Expression]]:
        coordinates = dict(zip(self.land.names, x.tolist(), strict=True))
        for tolerance in TOLERANCES:
            point = {name: self._rounded(name, c, tolerance) for name, c in coordinates.items()}
            yield point
            if tolerance == TOLERANCES[3]:
                named = {
                    name: next(named_numbers(c), point[name]) for name, c in coordinates.items()
                }
                yield {name: named[name] if len(written(q)) > 4 else q for name, q in point.items()}

    def _rounded(self, name: str, x: float, tolerance: float) -> Expression:
        """Near an end it is the distance from that end which is rounded."""
        ends = [end for end in vars(self.land.bounds[name]).values() if end]
        end = min(ends, key=lambda end: abs(float(end.ball) - x), default=None)
        if name in self.land.goal.integers:
            return number(short_number(x, abs(x) * tolerance * (abs(x) > 1e3)).round())
        if end and abs(offset := x - float(end.ball)) < abs(x) / 100:
            if not end.is_open and abs(offset) <= abs(x) * tolerance / 100:
                return end.at
            return end.at + short_number(offset, abs(offset) * tolerance)
        is_tiny = abs(x) < tolerance**2 / 100 and not (end and end.is_open and end.ball == 0)
        return number(0 if is_tiny else short_number(x, abs(x) * tolerance))

    def _pivots(self, x: np.ndarray) -> tuple[str, ...]:
        """The variables to solve for: where they can, those that give a rational solution."""
        land, equations = self.land, self.equations
        if not equations:
            return ()
        rates = land.slopes(
            x[None], lambda rows: np.array([land.batch(rows)(f) for f in equations])
        )[1][0]
        rates /= np.abs(rates).max(axis=1, keepdims=True) + 1e-300
        curved = {
            name
            for part in itertools.chain(*map(parts, equations))
            if part.op not in ("add", "mul") and part.polynomial.degree() != 1
            for name in part.variables
        }
        weights = [
            1e-3 if name in curved or name in land.goal.integers else 1 for name in land.names
        ]
        best = np.argsort(-np.abs(rates * weights).sum(axis=0), kind="stable")
        choices = itertools.islice(
            itertools.combinations(best, len(equations)), _MOST_PIVOT_CHOICES
        )
        chosen = max(choices, key=lambda c: abs(np.linalg.det((rates * weights)[:, c])), default=())
        return tuple(land.names[i] for i in chosen)

    def completed(
        self, point: Exact, pivots: tuple[str, ...], x: np.ndarray | None = None
    ) -> Exact | None:
        """The point with the pivots moved onto the equations. `x` gives them a better start."""
        if self._is_on_equations(point):
            return point
        starts = {} if x is None else dict(zip(self.land.names, map(arb, x.tolist()), strict=True))
        start = {**point, **{name: starts.get(name, point[name]) for name in pivots}}
        with ctx.workprec(PRECISIONS[1]):
            balls = solved(self.equations, start, pivots) if pivots else None
            if balls is None:
                return None
            guesses = {
                n: simplest_between(b.lower().fmpq(), b.upper().fmpq())
                for n, b in balls.items()
                if abs(b.mid()).is_zero() or abs(abs(b).mid().log()) < 5000
            }
        rational = {**point, **{name: number(q) for name, q in guesses.items()}}
        is_short = len(guesses) == len(balls) and all(
            q.height_bits() < 150 for q in guesses.values()
        )
        return rational if is_short and self._is_on_equations(rational) else {**point, **balls}

    def on_equations(self, point: Exact) -> Exact | None:
        if not self.equations:
            return point
        x = np.array([as_float(point[name]) for name in self.land.names])
        return self.completed(point, self._pivots(x) if np.isfinite(x).all() else ())

    def is_inside(self, point: Exact) -> bool:
        """Whether it meets the hypotheses, with the conclusion not known to be undefined."""
        return self.truth(point, ties=False) not in ("outside", "undefined")

    def _is_on_equations(self, point: Exact) -> bool:
        try:
            with ctx.workprec(PRECISIONS[0]):
                is_exact = not any(isinstance(x, arb) for x in point.values())
                return is_exact and all(sign_of(value(f, point)) == 0 for f in self.equations)
        except Undefined:
            return False

    def first(self, x: np.ndarray, wanted: Callable[[Exact], bool]) -> Exact | None:
        return next(filter(wanted, self.near(x)), None)

    def fails(self, point: Exact) -> bool:
        return self.truth(point, ties=self.land.goal.conclusion.sign in (">", "!=")) == "fails"

    def simplified(self, point: Exact) -> Exact:
        """A counterexample with as many coordinates made as simple as stays one."""
        x = np.array([as_float(point[name]) for name in self.land.names])
        pivots = self._pivots(x) if np.isfinite(x).all() else ()
        for name in [name for name in self.land.names if name not in pivots] * min(2, len(point)):
            for simpler in self._simpler(name, point[name]):
                candidate = self.completed({**point, name: simpler}, pivots)
                if candidate and _length(candidate) <= _length(point) + 1 and self.fails(candidate):
                    point = candidate
                    break
        return self._least_integers(point) if not pivots else point

    def _simpler(self, name: str, current: Expression | arb) -> Iterator[Expression]:
        x, position = as_float(current), self.land.names.index(name)
        low, high = self.land.low[position], self.land.high[position]
        inside = [n for n in _SIMPLEST if low <= as_float(n) <= high]
        ends = [end.at for end in vars(self.land.bounds[name]).values() if end and not end.is_open]
        rounded = (self._rounded(name, x, t) for t in TOLERANCES[:-1] if math.isfinite(x) and x)
        for candidate in dict.fromkeys([*inside, *ends, *rounded]):
            if candidate is current:
                return
            if len(written(candidate)) <= len(written(current)) + 1:
                yield candidate

    def _least_integers(self, point: Exact) -> Exact:
        """Bisect each integer towards the origin, as long as it is small enough to matter."""
        for name in sorted(self.land.goal.integers & point.keys()):
            position, failing = self.land.names.index(name), getattr(point[name], "integer", None)
            if failing is not None and abs(failing) < 10**7:
                passing = int(min(max(0, self.land.low[position]), self.land.high[position]))
                while abs(failing - passing) > 1:
                    middle = (failing + passing) // 2
                    is_failing = self.fails({**point, name: number(middle)})
                    passing, failing = (passing, middle) if is_failing else (middle, failing)
                point = {**point, name: number(failing)}
        return point


def as_float(x: Expression | arb) -> float:
    with ctx.workprec(PRECISIONS[0]):
        return float(x if isinstance(x, arb) else arb(value(x, {})))


def _length(point: Exact) -> int:
    return sum(len(written(x)) for x in point.values())


def _is_integer(x: Expression | arb) -> bool:
    if isinstance(x, arb):
        return False
    is_power = (
        x.op == "power" and all(_is_integer(arg) for arg in x.args) and as_float(x.args[1]) >= 0
    )
    return is_power or is_whole(x, ()) or (x.op in ("add", "mul") and all(map(_is_integer, x.args)))
