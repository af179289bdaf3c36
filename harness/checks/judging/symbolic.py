"""The rule for sympy expressions: a proof, an exact witness inside the domain, or undecided.

Sympy's own answers are trusted only when they are a definite yes. A relation is refuted only by a
point at which its sides are compared in rationals or in Arb.
"""

import cmath
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy
from flint import arb, ctx

from harness.checks.domains import Domain, exactly
from harness.checks.judging import proofs, witnesses
from harness.checks.judging.balls import PRECISIONS, NotEnclosable, enclose
from harness.checks.judging.floats import judge_floats
from harness.checks.judging.judgement import Judgement, Status, gap_of, status_of
from harness.checks.judging.rationals import as_fraction, judge_rationals
from harness.checks.judging.witnesses import Point, Ranges
from harness.checks.mistakes import ClaimError
from harness.checks.relations import Relation
from harness.results import Evidence


def judge_expressions(
    relation: Relation, left: Any, right: Any, domains: Mapping[str, Domain]
) -> Judgement:
    if isinstance(left, arb) or isinstance(right, arb):
        raise ClaimError("cannot compare a ball with an expression that has free symbols")
    a, b = sympy.sympify(left, strict=True), sympy.sympify(right, strict=True)
    a, b = _with_one_symbol_a_name(a, b, domains)
    ranges = witnesses.ranges_of(a.free_symbols | b.free_symbols, domains)
    a, b = proofs.carried_out(a, ranges), proofs.carried_out(b, ranges)
    if a.has(sympy.nan, sympy.zoo) or b.has(sympy.nan, sympy.zoo):
        raise ClaimError(f"a side is not a number: {a} {relation.symbol} {b}")
    if a.has(sympy.Float) or b.has(sympy.Float):
        return _judge_sampled(relation, a, b, ranges)
    if not ranges:
        return _judge_constants(relation, a, b)

    holds = Judgement(Status.HOLDS, Evidence.EXACT, a, b)
    if _proved(relation, a, b, ranges, thorough=False):
        return holds
    gap = _gap(relation, a, b)
    deciding = witnesses.deciding_points(gap, ranges, strict=relation.symbol == "<")
    points = witnesses.promising_points(gap, ranges) if deciding is None else deciding
    worst = _first_violation(relation, a, b, points, thorough=deciding is not None)
    if worst.status is Status.VIOLATED:
        return worst
    if deciding is not None and worst.status is Status.HOLDS:
        return holds
    if _proved(relation, a, b, ranges, thorough=True):
        return holds
    advice = "sympy found no proof and search found no witness: try for_all for evidence"
    return replace(holds, status=Status.UNDECIDED, advice=advice)


def _with_one_symbol_a_name(
    a: sympy.Expr, b: sympy.Expr, domains: Mapping[str, Domain]
) -> tuple[sympy.Expr, sympy.Expr]:
    """To sympy, a Symbol("x") from a helper is not the check's x, which knows its domain."""
    symbols = a.free_symbols | b.free_symbols
    if not all(symbol.is_commutative for symbol in symbols):
        raise ClaimError("symbols stand for real numbers here, so they must commute")
    declared = {s: domains[str(s)].symbol(str(s)) for s in symbols if str(s) in domains}
    names = [str(symbol) for symbol in {declared.get(s, s) for s in symbols}]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ClaimError(f"two symbols with different assumptions are both named {twice[0]}")
    return a.xreplace(declared), b.xreplace(declared)


def _is_identity(relation: Relation) -> bool:
    return relation.symbol == "=" and not relation.atol and not relation.stated_rtol


def _gap(relation: Relation, a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
    """An expression that is negative exactly where the relation is violated (or zero, for <)."""
    allowed = sympy.Rational(as_fraction(relation.atol))
    if relation.stated_rtol:
        allowed += sympy.Rational(as_fraction(relation.rtol)) * sympy.Max(abs(a), abs(b))
    if relation.symbol == "=" and (a - b).is_rational_function() and not (a - b).has(sympy.I):
        return allowed**2 - (a - b) ** 2
    return gap_of(relation, a, b) + allowed


def _proved(
    relation: Relation, a: sympy.Expr, b: sympy.Expr, ranges: Ranges, *, thorough: bool
) -> bool:
    strict = relation.symbol == "<"
    if not strict and proofs.is_zero(a - b, thorough=thorough):
        return True
    if _is_identity(relation):
        return False
    return proofs.has_sign(_gap(relation, a, b), ranges, strict=strict, thorough=thorough)


def _first_violation(
    relation: Relation, a: sympy.Expr, b: sympy.Expr, points: Iterable[Point], *, thorough: bool
) -> Judgement:
    """Failing that, whether the relation held at every point."""
    status = Status.HOLDS
    for point in points:
        x, y = a.subs(point), b.subs(point)
        if not _undefined(x) and not _undefined(y):
            judgement = _judge_constants(relation, x, y, thorough=thorough)
            if judgement.status is Status.VIOLATED:
                return replace(judgement, witness={str(s): value for s, value in point.items()})
            status = max(status, judgement.status)
        else:
            status = Status.UNDECIDED
    return Judgement(status, Evidence.EXACT, a, b)


def _undefined(value: sympy.Expr) -> bool:
    return value.has(sympy.nan, sympy.zoo, sympy.AccumBounds) or bool(value.is_infinite)


def _judge_constants(
    relation: Relation, a: sympy.Expr, b: sympy.Expr, *, thorough: bool = True
) -> Judgement:
    if a.is_Rational and b.is_Rational:
        return judge_rationals(relation, Fraction(a.p, a.q), Fraction(b.p, b.q))
    if a.is_infinite or b.is_infinite:
        truth = {"=": sympy.Eq, "≤": sympy.Le, "≥": sympy.Ge, "<": sympy.Lt}[relation.symbol](a, b)
        known = {sympy.true: Status.HOLDS, sympy.false: Status.VIOLATED}
        return Judgement(known.get(truth, Status.UNDECIDED), Evidence.EXACT, a, b)
    if not proofs.is_zero(a - b, thorough=False):
        judgement = _separate(relation, a, b)
        if judgement.status is not Status.UNDECIDED:
            return judgement
        if not (thorough and proofs.is_zero(a - b, thorough=True)):
            return judgement
    return replace(judge_rationals(relation, 1, 1), left=a, right=b)


def _separate(relation: Relation, a: sympy.Expr, b: sympy.Expr) -> Judgement:
    """Decide two constants by enclosing them ever more tightly."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            try:
                x, y = enclose(a), enclose(b)
            except NotEnclosable:
                break
            if relation.symbol != "=" and not (x.imag.is_zero() and y.imag.is_zero()):
                break
            size = abs(x).max(abs(y))
            gap = gap_of(relation, *((x, y) if relation.symbol == "=" else (x.real, y.real)))
            gap += enclose(as_fraction(relation.atol)).real + size * relation.stated_rtol
            status = status_of(relation, gap.lower(), gap.upper())
            if status is not Status.UNDECIDED and gap.is_finite():
                slack = float(gap / size) if size > 0 else None
                return Judgement(status, Evidence.EXACT, a, b, float(gap), float(size), slack)
    advice = "sympy could neither show these constants equal nor tell them apart"
    return Judgement(Status.UNDECIDED, Evidence.EXACT, a, b, advice=advice)


def _judge_sampled(relation: Relation, a: sympy.Expr, b: sympy.Expr, ranges: Ranges) -> Judgement:
    """A float has slipped in, so nothing can be proved: compare numbers at telling points."""
    gap = _gap(relation, a, b)
    gap = gap.xreplace({number: exactly(float(number)) for number in gap.atoms(sympy.Float)})
    points: list[Point] = [{}]
    if ranges:
        deciding = witnesses.deciding_points(gap, ranges, strict=False) or []
        points = [*deciding, *witnesses.promising_points(gap, ranges)]
    judgements = []
    for point in points:
        x, y = complex(a.subs(point)), complex(b.subs(point))
        if cmath.isfinite(x) and cmath.isfinite(y):
            judgement = judge_floats(relation, *((x, y) if x.imag or y.imag else (x.real, y.real)))
            judgements.append(replace(judgement, witness={str(s): v for s, v in point.items()}))
    if not judgements:
        raise ClaimError(f"the sides are finite at no point that was tried: {a} and {b}")
    worst = max(judgements, key=lambda judgement: judgement.severity)
    return replace(worst, largest=max(j.largest for j in judgements), sampled=len(judgements))
