"""Two sympy expressions without symbols. Only a rigorous comparison can make them fail."""

import cmath
from dataclasses import replace
from fractions import Fraction

import sympy
from flint import acb, arb, ctx, fmpq

from harness.checks.judging.balls import judge_balls
from harness.checks.judging.floats import judge_floats
from harness.checks.judging.judgement import Judgement, Status, judge_infinite
from harness.checks.judging.rationals import judge_rationals
from harness.checks.relations import Relation
from harness.checks.symbols.closed_forms import CALCULUS, estimate
from harness.checks.symbols.goals import goals_of
from harness.formulas.balls import PRECISIONS, Undefined, value
from harness.formulas.from_sympy import from_sympy
from harness.proofs.certificate import Step
from harness.proofs.goal import Goal
from harness.proofs.provers.portfolio import prove
from harness.results import Evidence
from harness.statements.ties import is_zero

PROOF_UNITS = 300
_INFINITIES = {sympy.oo: 1, -sympy.oo: -1}
_UNSETTLED = "these constants could neither be shown equal nor told apart"


def judge_constants(relation: Relation, a: sympy.Expr, b: sympy.Expr) -> Judgement:
    undefined = Judgement(Status.UNDEFINED, Evidence.EXACT, a, b)
    if a.has(sympy.nan, sympy.zoo, sympy.AccumBounds) or b.has(
        sympy.nan, sympy.zoo, sympy.AccumBounds
    ):
        return replace(undefined, advice=f"a side is not a number: {a} {relation.symbol} {b}")
    if a in _INFINITIES or b in _INFINITIES:
        return _against_infinity(relation, a, b)
    try:
        judgement = _in_balls(relation, a, b)
    except Undefined as cause:
        if relation.symbol != "=" or not (a.is_finite and b.is_finite):
            return replace(undefined, advice=f"a side is not defined: {cause}")
        judgement = None
    if judgement and judgement.status is not Status.UNDECIDED:
        return judgement
    return (
        _by_proof(relation, a, b)
        or _as_tie(relation, a, b)
        or _by_sympy(relation, a, b, overlap=judgement is not None)
    )


def _in_balls(relation: Relation, a: sympy.Expr, b: sympy.Expr) -> Judgement | None:
    """None if a side cannot be enclosed."""
    sides, judgement = [from_sympy(a), from_sympy(b)], None
    for precision in PRECISIONS[: 1 if a.has(sympy.Integral) or b.has(sympy.Integral) else None]:
        with ctx.workprec(precision):
            (p, q), (r, s) = ([value(part, {}) for part in side] for side in sides)
            if isinstance(p, fmpq) and isinstance(r, fmpq) and q == s == 0:
                return judge_rationals(relation, *(Fraction(int(x.p), int(x.q)) for x in (p, r)))
            x, y = acb(arb(p), arb(q)), acb(arb(r), arb(s))
            if not (x.is_finite() and y.is_finite()):
                continue
            if relation.symbol != "=" and not (x.imag.contains(0) and y.imag.contains(0)):
                raise Undefined(f"complex numbers have no order: {a} {relation.symbol} {b}")
            judgement = judge_balls(
                relation, *((x, y) if relation.symbol == "=" else (x.real, y.real))
            )
        left, right = (
            side if not side.has(*CALCULUS) else z.real if z.imag.is_zero() else z
            for side, z in ((a, x), (b, y))
        )
        judgement = replace(
            judgement, evidence=Evidence.EXACT, left=left, right=right, wants_precision=False
        )
        if judgement.status is not Status.UNDECIDED:
            break
    return judgement


def _by_proof(relation: Relation, a: sympy.Expr, b: sympy.Expr) -> Judgement | None:
    def is_proved(goal: Goal | None) -> bool:
        return goal is None or isinstance(prove(goal, PROOF_UNITS), Step)

    real, imaginary = goals_of(relation, a, b, (), {}, {})
    holds, fails = is_proved(real), is_proved(replace(real, conclusion=real.conclusion.negated()))
    # A goal speaks only of where it is defined, so both are proved if it is not.
    if holds == fails or not (is_proved(imaginary) or (fails and relation.symbol == "=")):
        return None
    return Judgement(Status.HOLDS if holds else Status.VIOLATED, Evidence.EXACT, a, b)


def _as_tie(relation: Relation, a: sympy.Expr, b: sympy.Expr) -> Judgement | None:
    (p, q), (r, s) = from_sympy(a), from_sympy(b)
    imaginary = [q - s] if relation.symbol == "=" else [q, s]
    if not all(map(is_zero, [p - r, *imaginary])):
        return None
    if relation.symbol == "<":  # with a tolerance, balls would have settled it
        is_bare = not (relation.atol or relation.stated_rtol)
        return Judgement(Status.VIOLATED, Evidence.EXACT, a, b) if is_bare else None
    return Judgement(Status.HOLDS, Evidence.EXACT, a, b)


def _by_sympy(relation: Relation, a: sympy.Expr, b: sympy.Expr, *, overlap: bool) -> Judgement:
    """Sympy's word lets a relation hold if numbers agree with it. It never makes one fail."""
    undecided = Judgement(Status.UNDECIDED, Evidence.EXACT, a, b, advice=_UNSETTLED)
    if overlap and not (a.has(*CALCULUS) or b.has(*CALCULUS)):
        return undecided  # the balls agree to some 600 digits, and floats can add nothing
    x, y = estimate(a), estimate(b)
    if x is None or y is None or not (cmath.isfinite(x) and cmath.isfinite(y)):
        return undecided
    judgement = judge_floats(relation, *((x, y) if x.imag or y.imag else (x.real, y.real)))
    if judgement.status is Status.HOLDS:
        return judgement
    advice = (
        f"numerically the sides are about {judgement.left} and {judgement.right}, which is no proof"
    )
    return replace(undecided, gap=judgement.gap, advice=advice)


def _against_infinity(relation: Relation, a: sympy.Expr, b: sympy.Expr) -> Judgement:
    signs = []
    for side in (a, b):
        if side in _INFINITIES:
            signs.append(_INFINITIES[side])
        elif side.has(*CALCULUS) and _in_balls(relation, side, side) is None:
            advice = "a limit, series or improper integral cannot be compared with infinity"
            return Judgement(Status.UNDECIDED, Evidence.EXACT, a, b, advice=advice)
        else:
            signs.append(0)
    judgement = judge_infinite(relation, a, b, (signs[0], signs[1]), Evidence.EXACT)
    return replace(judgement, is_blind=False)
