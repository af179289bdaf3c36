"""The best value of one unknown in a statement, to six digits.

Each value is tried by the search for counterexamples, which starts from those found for other
values. Only the last two values are reported, and nothing is claimed of any other.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
from flint import fmpq

from harness.formulas.balls import Undefined, sign
from harness.formulas.expression import ZERO, Expression, number, variable
from harness.formulas.reader import read
from harness.formulas.roots import simplest_between
from harness.formulas.terms import Term
from harness.profiles import Effort
from harness.proofs.certificate import Step
from harness.proofs.goal import ALLOWED, Condition, Goal
from harness.proofs.provers.portfolio import prove
from harness.proofs.rules.definedness import definedness
from harness.results import CheckResult, Scope, Verdict
from harness.statements.deciding import decide_statement, refuted
from harness.statements.reading import read_statement
from harness.statements.resolving import QUICK_PROOF
from harness.statements.scale import Scale
from harness.statements.searching import Search
from harness.statements.statement import Statement
from harness.statements.witnesses import Exact, as_float

GENERATIONS = 14  # of the search at one value
RESTARTS = 6  # after the full search refutes a value that the short one let pass
_KEPT_POINTS = 12
_SIMPLE_BITS = 7
_PROBES = (
    "1",
    "10",
    "0",
    "-1",
    "2",
    "0.5",
    "3",
    "4",
    "5",
    "100",
    "-10",
    "1e-6",
    "1e6",
    "-1e6",
    "1e300",
    "-1e300",
)


@dataclass(frozen=True)
class BestConstant:
    """The statement holds if the unknown is `holds_at`, and is false if it is `fails_at`."""

    name: str
    statement: str
    holds_at: Fraction | None  # None if no value that was tried works
    fails_at: Fraction | None  # None if every value that was tried works
    value: Fraction | None = None  # the boundary between them, rounded to six digits
    is_exact: bool = False  # it is proved that every value past `holds_at` fails
    holding: CheckResult | None = None  # the records at these two values
    failing: CheckResult | None = None
    is_ratio: bool = False  # the unknown multiplies one side

    @property
    def scope(self) -> Scope | None:
        """What the pass at `holds_at` covers."""
        return self.holding.scope if self.holding else None

    def __str__(self) -> str:
        if self.holds_at is None:
            why = "the ratio grows without bound" if self.is_ratio else "no value works"
            return f"no constant: {why}, as far as was tried"
        if self.value is None:
            return f"no best {self.name}: every value that was tried works"
        return f"{self.name} = {'exactly ' * self.is_exact}{decimal(self.value)}"

    def _repr_latex_(self) -> str:
        record = self.holding or self.failing
        return f"{record.description if record else ''} {self}"


def decimal(x: Fraction) -> str:
    """In at most six digits, or else as a fraction."""
    text = f"{Decimal(x.numerator) / x.denominator:.6g}"
    return (
        f"{float(text):g}".replace("e+", "e").replace("e0", "e").replace("e-0", "e-")
        if Fraction(text) == x
        else str(x)
    )


def best_constant(
    statement: str,
    name: str,
    given: str | Iterable[str] = (),
    *,
    seed: int = 0,
    profile: str = "full",
) -> BestConstant:
    """The unknown `name` may stand in the statement or in a hypothesis, as in `n >= N`."""
    return best_in(read_statement(statement, given), name, seed, Effort(profile, seed).scale)


def unknown_in(statement: Statement, name: str) -> str:
    """The name as the statement has it, such as δ for `delta`."""
    unknown = read(name)
    if unknown.op != "variable" or unknown.text not in statement.variables:
        raise ValueError(f"{name!r} is not among the variables: {', '.join(statement.variables)}")
    return unknown.text


def best_in(statement: Statement, name: str, seed: int, effort: float) -> BestConstant:
    with np.errstate(all="ignore"):
        return _Hunt(statement, unknown_in(statement, name), seed, effort).best()


class _Hunt:
    def __init__(self, statement: Statement, name: str, seed: int, effort: float) -> None:
        self.statement, self.name, self.seed, self.effort = statement, name, seed, effort
        self.scale = Scale(is_whole=_counts(statement, name))
        self.failures: dict[Fraction, tuple[int, Exact]] = {}  # the comparison, and the point
        self.warm: dict[int, np.ndarray] = {}  # the most telling points, for each comparison
        self.is_bracketed = False

    def best(self) -> BestConstant:
        result = BestConstant(self.name, str(self.statement), None, None)
        holds, fails = self._bracket()
        for _ in range(RESTARTS):
            if holds is None:
                break
            farthest = holds
            if fails is not None:
                holds, fails = self._narrowed(holds, fails)
            record, found = self._record(holds)
            if found is None:
                result = replace(result, holding=record)
                result = (
                    replace(result, holds_at=holds) if record.verdict is Verdict.PASS else result
                )
                break
            self.failures[holds] = found
            holds, fails = (farthest, holds) if self._holds(farthest) else self._bracket()
        if fails is None:
            return result
        result = replace(result, fails_at=fails, failing=self._failing(fails))
        if result.holds_at is None:
            return replace(result, is_ratio=self._is_ratio() and not result.holding)
        return self._sharpened(result, result.holds_at, fails)

    def _record(self, c: Fraction) -> tuple[CheckResult, tuple[int, Exact] | None]:
        found: list[tuple[int, Exact]] = []
        record = decide_statement(
            self.statement.at(self.name, c), self.seed, self.effort, found.append
        )
        return record, next(iter(found), None)

    def _failing(self, c: Fraction) -> CheckResult:
        fixed, (position, point) = self.statement.at(self.name, c), self.failures[c]
        simple = Search(fixed.goals[position], self.seed).exact.simplified(point)
        return refuted(fixed, fixed.comparisons[position], simple)

    def _holds(self, c: Fraction) -> bool:
        """Whether a short search finds no counterexample."""
        if c in self.failures:
            return False
        for position, goal in enumerate(self.statement.at(self.name, c).goals):
            search = Search(goal, self.seed + len(self.failures))
            found = next(
                (point for point in self._stages(search, position) if point is not None), None
            )
            if len(best := search.lowest(_KEPT_POINTS)):
                self.warm[position] = best
            if found is not None:
                self.failures[c] = position, found
                return False
        return True

    def _stages(self, search: Search, position: int) -> Iterator[Exact | None]:
        known = [point for p, point in self.failures.values() if p == position][-2:]
        yield search.first_failing(known)
        if position in self.warm:
            yield search.revisit(self.warm[position])
        yield search.spread()
        yield search.descend(GENERATIONS)
        if not self.is_bracketed or any(map(_is_beyond_floats, known)):
            yield search.beyond_floats()

    def _bracket(self) -> tuple[Fraction | None, Fraction | None]:
        """A value that holds and one that fails, as far as there are any."""
        holds = fails = None
        self.is_bracketed = False
        for c in map(Fraction, _PROBES):
            if self.scale.has(c) and self._is_allowed(c):
                if self._holds(c):
                    holds = c if holds is None else holds
                elif fails is None or holds is not None or c >= fails or not self._is_ratio():
                    fails = c
            if holds is not None and fails is not None:
                self.is_bracketed = True
                break
        return holds, fails

    def _is_allowed(self, c: Fraction) -> bool:
        """By the hypotheses on the unknown alone, such as C > 0."""
        own = [
            h for h in self.statement.goals[0].hypotheses if h.expression.variables == {self.name}
        ]
        with suppress(Undefined):
            return all(sign(h.expression, {self.name: number(c)}) in ALLOWED[h.sign] for h in own)
        return False

    def _narrowed(self, holds: Fraction, fails: Fraction) -> tuple[Fraction, Fraction]:
        """Neighbours on the scale. A round number is often the answer, so its neighbour goes first."""
        good, bad = self.scale.index(holds), self.scale.index(fails)
        is_round = True
        while abs(good - bad) > 1:
            middle = good + (1 if bad > good else -1) if is_round else self.scale.between(good, bad)
            c = self.scale.value(middle)
            if self._holds(c):
                good, is_round = middle, not is_round and self.scale.is_round(middle)
            else:
                bad, is_round = middle, False
        return self.scale.value(good), self.scale.value(bad)

    def _sharpened(self, result: BestConstant, holds: Fraction, fails: Fraction) -> BestConstant:
        if self.scale.is_whole and abs(holds - fails) == 1:
            return replace(result, value=holds)
        simple = simplest_between(*sorted(fmpq(c.numerator, c.denominator) for c in (holds, fails)))
        c = Fraction(int(simple.p), int(simple.q))
        if c != fails and simple.height_bits() <= _SIMPLE_BITS and self._is_limit(c, fails):
            record = result.holding if c == holds else self._record(c)[0]
            if record and record.scope in (Scope.PROVED, Scope.LISTED):
                return replace(result, holds_at=c, value=c, is_exact=True, holding=record)
        is_nearer_failing = holds and self._holds((holds + fails) / 2)
        return replace(result, value=fails if is_nearer_failing else holds)

    def _is_limit(self, c: Fraction, fails: Fraction) -> bool:
        """Whether one point is proved to be a counterexample for every value past c."""
        beyond = Condition((variable(self.name) - c) * (1 if fails > c else -1), ">")
        position = self.failures[fails][0]
        search = Search(self.statement.at(self.name, c).goals[position], self.seed)
        search.spread()
        search.revisit(self.warm.get(position, np.empty((0, len(search.land.names)))))
        for point in (self.failures[fails][1], *search.tight_points(3)):
            exact = {name: x for name, x in point.items() if isinstance(x, Expression)}
            goal = self.statement.goals[position].at(exact)
            others = [h for h in goal.hypotheses if h.expression.varies]
            needs = [goal.conclusion.negated(), *others]
            context = Goal(goal.conclusion, (beyond,))
            goals = [replace(context, conclusion=need) for need in needs]
            goals += [g for need in needs for g in definedness(context, need.expression)]
            is_inside = len(exact) == len(point) and search.exact.truth(point) in (
                "holds",
                "outside" * bool(others),
            )
            if is_inside and all(isinstance(prove(g, QUICK_PROOF), Step) for g in goals):
                return True
        return False

    def _is_ratio(self) -> bool:
        """Whether the unknown multiplies one side, and even a huge value has failed."""
        return any(
            side.op == "*" and Term("variable", text=self.name) in side.args
            for comparison in self.statement.comparisons
            for side in comparison.args
        )


def _counts(statement: Statement, name: str) -> bool:
    """Whether the unknown is an integer, or only bounds one, as N does in n ≥ N."""
    uses = [h for h in statement.hypotheses if name in h.variables]
    bounds_integers = all(
        all(side.op == "variable" for side in h.args) and h.variables - {name} <= statement.integers
        for h in uses
    )
    return name in statement.integers or (
        name not in statement.conclusion.variables and bounds_integers
    )


def _is_beyond_floats(point: Exact) -> bool:
    sizes = [abs(as_float(x)) for x in point.values() if x is not ZERO]
    return any(not 1e-5 < size < 1e30 for size in sizes)
