"""A statement's verdict as a check's record."""

import dataclasses
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from flint import arb, ctx, fmpq
from msgspec.structs import replace

from harness.formulas.balls import PRECISIONS, Undefined, Value, is_finite, sign_of, value
from harness.formulas.expression import ZERO, Expression
from harness.formulas.printing import printed
from harness.formulas.terms import Term
from harness.profiles import Effort
from harness.proofs.bounds import bounds
from harness.proofs.certificate import Step
from harness.proofs.goal import Goal
from harness.proofs.provers.outline import outline
from harness.proofs.provers.portfolio import prove
from harness.results import (
    CheckResult,
    Comparison,
    Counterexample,
    Evidence,
    HypothesisResult,
    Scope,
    Verdict,
)
from harness.statements.assumptions import assumptions
from harness.statements.decision import Decision
from harness.statements.gaussian_tails import through_erfc
from harness.statements.long_sums import with_enclosures
from harness.statements.numerals import read_number, shown, written
from harness.statements.reading import read_statement
from harness.statements.resolving import QUICK_PROOF, Resolution, resolve
from harness.statements.searching import Search, on_zero
from harness.statements.statement import Statement
from harness.statements.witnesses import Exact

MOST_HYPOTHESES_DROPPED = 24
_SYMBOLS = {"<=": "≤", ">=": "≥", "!=": "≠"}
_BY_EVALUATION = "By ball arithmetic, with Liouville's bound for a tie and Taylor's for a long sum."
_POINTS_WITHOUT = 192  # of the search that drops one hypothesis


def decide(
    statement: str, given: str | Iterable[str] = (), *, seed: int = 0, profile: str = "full"
) -> CheckResult:
    """Prove or refute a statement, typed as plain text, Unicode or LaTeX.

    Raises a ValueError, with the place and the cause, for text that cannot be read.
    """
    return decide_statement(read_statement(statement, given), seed, Effort(profile, seed).scale)


def decide_statement(
    statement: Statement,
    seed: int,
    scale: float,
    on_failure: Callable[[tuple[int, Exact]], None] = lambda found: None,
) -> CheckResult:
    """`on_failure` is given the position of the comparison that fails, and the point."""
    started, resolutions = time.perf_counter(), []
    with np.errstate(all="ignore"):
        for comparison, goal in zip(statement.comparisons, statement.goals, strict=True):
            resolutions.append(resolve(goal, seed, scale / len(statement.goals)))
            if (point := resolutions[-1].counterexample) is not None:
                on_failure((len(resolutions) - 1, point))
                result = refuted(statement, comparison, point)
                break
        else:
            result = _unrefuted(statement, resolutions, seed)
    assumed = ", ".join(assumptions(statement))
    return replace(
        result,
        cases=sum(resolution.search.count for resolution in resolutions),
        notes=[f"meant where the sides are defined: {assumed}"] * bool(assumed) + result.notes,
        seconds=round(time.perf_counter() - started, 4),
    )


def refute(statement: Statement, seed: int, scale: float) -> CheckResult | None:
    for comparison, goal in zip(statement.comparisons, statement.goals, strict=True):
        if (point := resolve(goal, seed, scale).counterexample) is not None:
            return refuted(statement, comparison, point)
    return None


def decide_at(statement: Statement, stored: Mapping[str, str]) -> CheckResult:
    """The verdict at one stored counterexample."""
    point = {name: read_number(stored[name]) for name in statement.variables}
    for comparison, goal in zip(statement.comparisons, statement.goals, strict=True):
        for variant in (on_zero(goal), goal):
            exact = dataclasses.replace(Search(variant, 0).exact, encloses_long_sums=True)
            with np.errstate(all="ignore"):
                there = exact.on_equations({name: point[name] for name in goal.variables})
            truth = "outside" if there is None else exact.truth(there)
            if truth == "fails" and there is not None:
                return refuted(statement, comparison, there)
        if truth != "holds":
            reasons = {
                "outside": "it does not meet the hypotheses",
                "undefined": "a side is undefined",
            }
            verdict = Verdict.UNDECIDED if truth == "unknown" else Verdict.WEAK
            return blank(
                statement,
                verdict,
                f"not tried: {reasons.get(truth, 'the sides cannot be told apart')}",
            )
    return replace(blank(statement, Verdict.PASS), cases=1)


def blank(statement: Statement, verdict: Verdict, message: str = "") -> CheckResult:
    return Decision(
        name=str(statement),
        verdict=verdict,
        kind="states",
        description=statement.latex(),
        coverage=", ".join(statement.given()) or "all real values",
        message=message,
    )


def refuted(statement: Statement, comparison: Term, point: Exact) -> CheckResult:
    point = _completed(statement, point)
    sides = _comparison(statement, comparison, point)
    solved = [name for name, x in point.items() if isinstance(x, arb)]
    notes = [f"{', '.join(solved)}: rounded here, from an exact solution of the equations"]
    return replace(
        blank(statement, Verdict.FAIL, f"{printed(comparison)} is false"),
        evidence=sides.evidence,
        counterexample=Counterexample(comparison=sides, values=dict(sides.case)),
        notes=notes * bool(solved),
    )


def _completed(statement: Statement, point: Exact) -> Exact:
    """A variable that only another part of the statement has can take any value."""
    return {name: point.get(name, ZERO) for name in statement.variables}


def _unrefuted(statement: Statement, resolutions: Sequence[Resolution], seed: int) -> CheckResult:
    points = [_tight_point(resolution.search) for resolution in resolutions]
    for resolution, point in zip(resolutions, points, strict=True):
        if point is None:
            return blank(statement, Verdict.WEAK, _why_empty(resolution.search))
    pairs = zip(statement.comparisons, points, strict=True)
    tightest = [_comparison(statement, c, _completed(statement, p or {})) for c, p in pairs]
    result = replace(
        blank(statement, Verdict.PASS),
        tightest=tightest,
        hypotheses=_hypotheses(statement, seed),
    )
    if not (unproved := [r for r in resolutions if not (r.certificate or r.is_evaluated)]):
        scope = Scope.LISTED if all(map(_is_finite, statement.goals)) else Scope.PROVED
        return replace(
            result, scope=scope, evidence=Evidence.EXACT, proof=_proof(statement, resolutions)
        )
    reason = f" ({unproved[0].reason})" if unproved[0].reason else ""
    if not all(resolution.search.count for resolution in unproved) or not statement.variables:
        message = f"the sides could neither be told apart nor shown to be equal{reason}"
        return blank(statement, Verdict.UNDECIDED, message)
    message = f"not proved{reason}; search found no counterexample"
    return replace(result, scope=Scope.SAMPLED, evidence=Evidence.NUMERIC, message=message)


def _tight_point(search: Search) -> Exact | None:
    for attempt in range(3):
        if (point := next(search.tight_points(1), None)) is not None:
            return point
        if attempt:
            search.spread(4000)
        elif lead := getattr(prove(search.goal.showing(ZERO, ">"), QUICK_PROOF), "point", None):
            search.follow(lead)
            exact = {name: ZERO + lead.get(name, 1) for name in search.land.names}
            if search.exact.is_inside(exact):
                return exact
    return next(search.far_points(), None)


def _why_empty(search: Search) -> str:
    if next(search.holes(), None) is not None:
        return "nothing was compared: no point was found at which both sides are defined"
    if isinstance(prove(search.goal.showing(ZERO, ">"), QUICK_PROOF), Step):
        return "nothing was compared: no point meets the hypotheses"
    return "nothing was compared: no point was found that meets the hypotheses"


def _is_finite(goal: Goal) -> bool:
    ranges = bounds(goal)
    return all(name in goal.integers and None not in b.whole() for name, b in ranges.items())


def _proof(statement: Statement, resolutions: Sequence[Resolution]) -> list[str]:
    lines = []
    for comparison, resolution in zip(statement.comparisons, resolutions, strict=True):
        proof = resolution.certificate
        steps = outline(resolution.search.goal, proof) if proof else [_BY_EVALUATION]
        is_alone = len(resolutions) == 1
        lines += steps if is_alone else [f"{printed(comparison)}:", *(f"  {s}" for s in steps)]
    return lines


def _hypotheses(statement: Statement, seed: int) -> list[HypothesisResult]:
    """Whether a short search refutes the statement without each."""
    integers, others = statement.declared_integers, statement.hypotheses
    variants = [
        *(
            dataclasses.replace(statement, declared_integers=_without(integers, n))
            for n in integers
        ),
        *(dataclasses.replace(statement, hypotheses=_without(others, h)) for h in others),
    ]
    pairs = zip(statement.given(), variants[:MOST_HYPOTHESES_DROPPED], strict=False)
    return [HypothesisResult(text=text, fails_without=_failure(v, seed)) for text, v in pairs]


def _without(items: tuple, item: object) -> tuple:
    return tuple(other for other in items if other != item)


def _failure(statement: Statement, seed: int) -> dict[str, str] | None:
    for goal in statement.goals:
        search = Search(goal, seed)
        point = search.spread(_POINTS_WITHOUT)
        if (
            point := search.descend(min(len(goal.variables) - 1, 3)) if point is None else point
        ) is not None:
            return _case(_completed(statement, point))
    return None


def _case(point: Exact) -> dict[str, str]:
    return {name: written(x) for name, x in point.items()}


def _comparison(statement: Statement, term: Term, point: Exact) -> Comparison:
    label = printed(term) if len(statement.comparisons) > 1 else ""
    if term.op != "chain":  # an `or` has no two sides
        return Comparison(
            label="",
            left=printed(term),
            symbol="",
            right="",
            evidence=Evidence.CERTIFIED,
            case=_case(point),
        )
    left, right = sides_at(term, point)
    is_exact = isinstance(left, fmpq) and isinstance(right, fmpq)
    with ctx.workprec(PRECISIONS[-1]):
        gap = right - left if term.text in ("<", "<=") else left - right
        size = arb(abs(left)).max(arb(abs(right)))
        slack = float(arb(gap) / size) if sign_of(gap) else 0.0
    slack = {"=": -abs(slack), "!=": abs(slack)}.get(term.text, slack) + 0.0
    return Comparison(
        label=label,
        left=shown(left),
        symbol=_SYMBOLS.get(term.text, term.text),
        right=shown(right),
        evidence=Evidence.EXACT if is_exact else Evidence.CERTIFIED,
        case=_case(point),
        slack=slack if math.isfinite(slack) and (is_exact or arb(gap).is_finite()) else None,
    )


def sides_at(term: Term, point: Mapping) -> tuple[Value, Value]:
    """At the least precision that parts them, or else at a good one."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            try:
                left, right = (_side_at(side.expression, point) for side in term.args)
            except Undefined:
                return arb.nan(), arb.nan()
            gap = left - right
            if isinstance(gap, fmpq) or gap.rel_accuracy_bits() > 60:
                break
    return left, right


def _side_at(f: Expression, point: Mapping) -> Value:
    added_up = value(through_erfc(f, point), point)
    return added_up if is_finite(added_up) else value(*with_enclosures(f, point))
