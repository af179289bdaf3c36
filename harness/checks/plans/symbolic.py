"""`check` with domains: a proof for symbols, and calls with numbers beside it.

Python and sympy both act on a symbol's form, as in `1 if n % 2 else 0`, so what the check gives for
symbols may not be what it means. With numbers it cannot differ.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from flint import ctx

from harness.checks.calling import Call, Case, call
from harness.checks.check import Check
from harness.checks.evaluation import Attempt, Finding, evaluate
from harness.checks.judging import Status
from harness.checks.plans.inquiry import Inquiry, Stage
from harness.checks.plans.plan import Plan
from harness.checks.plans.tally import Tally
from harness.checks.relations import Relation
from harness.checks.symbols.closed_forms import agree, numerically
from harness.checks.symbols.goals import symbol_for
from harness.checks.symbols.variables import Uses, watching_symbols
from harness.domains.boxes import Box, exactly
from harness.mistakes import ClaimError
from harness.results import Scope

MOST_ENUMERATED = 2000
SIMPLE_POINTS = 24
_LARGEST_SIMPLE = 1000
_NUMERALS = "0 1 -1 2 -2 3 1/2 -1/2 4 5 6 5/7 -7/3 7 8 11 12"
_SIMPLE = [sympy.Rational(text) for text in _NUMERALS.split()]
_FORM = (
    "the check may give other sides for symbols than for numbers, and a proof would be of something else: "
    "`==`, `if`, isinstance, .is_even, gcd and their like see only a symbol's form. Use sympy.Piecewise, or for_all"
)


@dataclass(frozen=True)
class Symbolic(Plan):
    _calls: dict[int, tuple[Call, Uses]] = field(default_factory=dict, init=False, repr=False)

    @property
    def ranges(self) -> Mapping[str, Box]:
        return self.axes

    @cached_property
    def symbols(self) -> dict[str, sympy.Symbol]:
        return {name: symbol_for(name, box) for name, box in self.ranges.items()}

    @cached_property
    def _every_point(self) -> list[dict[str, Any]] | None:
        axes = [box.every(MOST_ENUMERATED) or [] for box in self.ranges.values()]
        if not 0 < math.prod(map(len, axes)) <= MOST_ENUMERATED:
            return None
        points = itertools.product(*(map(sympy.Integer, axis) for axis in axes))
        return [dict(zip(self.ranges, point, strict=True)) for point in points]

    def validated_names(self) -> Iterator[Iterable[str]]:
        for axis in self.axes.values():
            if not isinstance(axis, Box) or axis.shape or axis.steps:
                raise ClaimError(f"a symbol ranges over reals, integers or rationals, not {axis!r}")
        yield self.axes

    def given(self, values: Mapping[str, Any], seed: int) -> Case:
        witness = {name: exactly(values[name]) for name in self.ranges}
        return Case(
            {n: value for n, value in values.items() if n not in witness}, seed, {}, witness
        )

    def neighbour(self, case: Case, rng: np.random.Generator, reach: float) -> Case | None:
        if not case.witness:
            return None
        moved = {
            name: exactly(box.neighbour(box.given(case.witness[name]), rng, reach))
            for name, box in self.ranges.items()
        }
        return replace(case, witness={**case.witness, **moved})

    def evaluate(self, check: Check, case: Case) -> Attempt:
        """With as many symbols replaced by numbers as the check will take."""
        at = case.witness or {}
        uses = self._call(check)[1]
        numbers = {n: at[n] for n in self.ranges if n in at and n not in uses.as_variables}
        choices = [numbers, *({n: x for n, x in numbers.items() if n != kept} for kept in numbers)]
        for choice in filter(None, choices):
            attempt = evaluate(check, case, {**self.symbols, **choice})
            if not attempt.error or attempt.having(Status.VIOLATED):
                return attempt
            if choice is numbers and self._call(check)[0].error:
                return attempt
        attempt = _with_advice(evaluate(check, case, self.symbols))
        asked = next((name for name in uses.by_form if name in self.ranges), None)
        if asked is None:
            return attempt
        cause = f"line {uses.by_form[asked]} asks about the form of {asked}, so "
        findings = [
            _doubted(f, cause) if f.judgement.status is Status.HOLDS else f
            for f in attempt.findings
        ]
        return replace(attempt, findings=findings)

    def _call(self, check: Check) -> tuple[Call, Uses]:
        """What the check gives for symbols, and how it uses them."""
        if id(check) not in self._calls:
            with watching_symbols(self.symbols.values()) as uses, ctx.workprec(128):
                ended = call(check.function, check.arguments(Case({}), self.symbols), 0)
            self._calls[id(check)] = ended, uses
        return self._calls[id(check)]

    def stages(self, inquiry: Inquiry) -> Iterable[Stage]:
        if self._every_point is not None:
            return [self._enumerate]
        return self._try_simple_points, self._prove, self._follow_leads

    def _cases(self, inquiry: Inquiry, points: Iterable[Mapping[str, Any]]) -> Iterator[Case]:
        return (Case({}, inquiry.new_seed(), {}, point) for point in points)

    def _enumerate(self, inquiry: Inquiry, _: Tally) -> Tally:
        return inquiry.score_each("enumerated", self._cases(inquiry, self._every_point or []))

    def _try_simple_points(self, inquiry: Inquiry, _: Tally) -> Tally:
        cases, doubts = list(self._cases(inquiry, self._simple_points(inquiry.rng))), []
        relations = self._call(inquiry.check)[0].relations

        def propose(attempt: Any) -> None:
            for case in cases:
                findings = attempt(case)
                for finding, relation in zip(findings, relations, strict=False):
                    if finding.relation.origin == relation.origin and not _is_instance(
                        finding.relation, relation, case
                    ):
                        doubts.append(_doubted(finding))

        tally = inquiry.score("concrete", propose)
        # What numbers leave open, a proof may still settle.
        kept = tally.tightest if tally.violation else {}
        return replace(
            tally,
            tightest=kept,
            doubt=next(iter(doubts), None),
            evidence=tally.evidence if tally.violation else set(),
        )

    def _prove(self, inquiry: Inquiry, _: Tally) -> Tally:
        tally = inquiry.score_each("symbolic", [Case({}, inquiry.new_seed())])
        if tally.cases or tally.error:
            return tally
        return replace(
            tally,
            weakness="no point meets the hypotheses; write an equation as sympy.Eq, not with ==",
        )

    def _follow_leads(self, inquiry: Inquiry, so_far: Tally) -> Tally:
        fill = next(self._simple_points(inquiry.rng), {})
        points = ({**fill, **lead} for lead in so_far.leads)
        tally = inquiry.score_each("concrete", self._cases(inquiry, points))
        return tally if tally.violation else replace(tally, tightest={}, doubt=None, evidence=set())

    def _simple_points(self, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
        """Small numbers and the ends of the domains, first side by side and then at random."""
        choices = {name: _simple_values(box) for name, box in self.ranges.items()}
        if not all(choices.values()):
            return
        longest = max(map(len, choices.values()))
        for step in range(longest if len(choices) == 1 else SIMPLE_POINTS):
            is_aligned = len(choices) == 1 or step < SIMPLE_POINTS // 4
            yield {
                name: values[step % len(values) if is_aligned else rng.integers(len(values))]
                for name, values in choices.items()
            }

    def scope(self, check: Check, tally: Tally) -> Scope:
        scope = super().scope(check, tally)
        return Scope.PROVED if scope is Scope.LISTED and self._every_point is None else scope

    def coverage(self, tally: Tally) -> str:
        if self._every_point is not None:
            return super().coverage(tally)
        how = (
            "sampled points, as nothing could be proved"
            if Scope.SAMPLED in tally.scopes
            else "symbolic"
        )
        return f"{how}, for {self.described_ranges()}"


def _doubted(finding: Finding, cause: str = "") -> Finding:
    judgement = replace(finding.judgement, status=Status.UNDECIDED, advice=cause + _FORM)
    return replace(finding, judgement=judgement)


def _simple_values(box: Box) -> list[sympy.Expr]:
    lo, hi = box.exact_bounds
    near = [lo, hi, (lo + hi) / 2, lo + 1, hi - 1, lo + 2, lo + 3]
    values = dict.fromkeys(value for value in (*_SIMPLE, *near) if value.is_finite)
    inside = [value for value in values if box.contains(value)]
    return [value for value in inside if abs(value) <= _LARGEST_SIMPLE] or inside[:2] * (
        abs(box.origin) < 1e4
    )


def _is_instance(concrete: Relation, symbolic: Relation, case: Case) -> bool:
    """False if the sides for numbers plainly differ from those for symbols at the same point."""
    for got, form in ((concrete.left, symbolic.left), (concrete.right, symbolic.right)):
        if isinstance(got, int | sympy.Expr) and isinstance(form, int | sympy.Expr):
            got, form = sympy.sympify(got), sympy.sympify(form)
            if form.has(sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit):
                continue
            pinned = {
                s: (case.witness or {}).get(str(s), s) for s in got.free_symbols | form.free_symbols
            }
            x, y = (numerically(side.subs(pinned)) for side in (got, form))
            if (
                x is not None
                and y is not None
                and np.isfinite([x, y]).all()
                and not agree(x, y, 1e-6)
            ):
                return False
    return True


def _with_advice(attempt: Attempt) -> Attempt:
    if isinstance(attempt.error, TypeError) and "truth value" in str(attempt.error):
        advice = (
            "give harness.assume one comparison at a time, and write cases with sympy.Piecewise"
        )
        return replace(attempt, message=f"{attempt.message}\n{advice}")
    return attempt
