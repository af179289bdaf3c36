"""The rule for sympy expressions: a checked proof, a confirmed witness, or undecided."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import sympy
from flint import arb

from harness.checks.judging import Judgement, Status
from harness.checks.judging.dispatch import Decide
from harness.checks.judging.rounded import Rounded, judge_widely
from harness.checks.relations import RTOL, Relation
from harness.checks.symbols.constants import judge_constants
from harness.checks.symbols.goals import as_sympy, conditions, goals_of, symbols_in
from harness.domains.boxes import Box
from harness.formulas.balls import Undefined, sign
from harness.formulas.expression import TooLarge, parts
from harness.mistakes import ClaimError
from harness.proofs.certificate import Step
from harness.proofs.goal import ALLOWED, Goal
from harness.proofs.provers.outline import outline
from harness.proofs.provers.portfolio import prove
from harness.results import Evidence, Scope
from harness.statements.numerals import written
from harness.statements.resolving import QUICK_PROOF, Resolution, resolve
from harness.statements.searching import FIRST_POINTS, Search
from harness.statements.witnesses import Exact

# Sympy would work out 2**n for any n.
LARGEST_CONCRETE = 10_000


class Unmet(Exception):
    """No point was found that meets the hypotheses of a relation."""


def decide_sides(
    relation: Relation,
    left: Any,
    right: Any,
    ranges: Mapping[str, Box],
    at: Mapping[str, Any] | None,
    seed: int,
) -> Judgement:
    """`ranges` holds the domains of symbols by name, and `at` pins symbols to numbers."""
    if isinstance(left, arb) or isinstance(right, arb):
        raise ClaimError("cannot compare a ball with an expression that has free symbols")
    parts = [sympy.sympify(part, strict=True) for part in (left, right, *relation.given)]
    pinned = {s: at[str(s)] for part in parts for s in part.free_symbols if at and str(s) in at}
    a, b, *given = (part.subs(pinned, simultaneous=len(pinned) > 1) for part in parts)
    try:
        if not all(_holds(fact) for fact in given if not fact.free_symbols):
            raise Unmet
        if a.free_symbols or b.free_symbols:
            return _with_symbols(relation, a, b, [f for f in given if f.free_symbols], ranges, seed)
        if a.has(sympy.Float) or b.has(sympy.Float):
            return judge_widely(relation, Rounded.of(a), Rounded.of(b))
        return judge_constants(relation, a, b)
    except TooLarge as error:
        return Judgement(Status.UNDECIDED, Evidence.EXACT, a, b, advice=str(error))


def _holds(fact: Any) -> bool:
    try:
        return all(sign(c.expression, {}) in ALLOWED[c.sign] for c in conditions(fact))
    except Undefined:
        return False


def _with_symbols(
    relation: Relation,
    a: sympy.Expr,
    b: sympy.Expr,
    given: list[Any],
    ranges: Mapping[str, Box],
    seed: int,
) -> Judgement:
    symbols = symbols_in([a, b, *given], ranges)
    has_floats = a.has(sympy.Float) or b.has(sympy.Float)
    # With a float nothing can be proved, and the default `rtol` allows for its rounding.
    rule = (
        replace(relation, rtol=float(relation.rtol))
        if has_floats and relation.symbol != "<"
        else relation
    )
    result = Judgement(Status.HOLDS, Evidence.NUMERIC if has_floats else Evidence.EXACT, a, b)
    proof: list[str] = []
    for goal in filter(None, goals_of(rule, a, b, given, symbols, ranges)):
        resolution = _resolved(goal, seed, proves=not has_floats)
        if (point := resolution.counterexample) is not None:
            return _at_witness(relation, result, point, symbols, ranges)
        if resolution.certificate:
            proof += outline(goal, resolution.certificate)
        elif not (has_floats and resolution.search.count):
            is_opaque = any(part.op == "opaque" for part in parts(goal.conclusion.expression))
            reason = "a part has no rigorous value here" if is_opaque else resolution.reason
            reason = f" ({reason})" if reason else ""
            advice = f"no proof was found{reason}, and no counterexample: try for_all for evidence"
            result = replace(result, status=Status.UNDECIDED, advice=advice)
        with np.errstate(all="ignore"):
            if given and next(_inhabitants(resolution.search), None) is None:
                raise Unmet
            if ranges and goal.conclusion.sign != "=" and not result.leads:
                resolution.search.spread(4 * FIRST_POINTS)
            holes = (_concrete(point, symbols) for point in resolution.search.holes() if ranges)
            result = replace(result, leads=[*result.leads, *filter(None, holes)])
    return replace(result, scope=Scope.SAMPLED if has_floats else Scope.PROVED, proof=proof)


def _resolved(goal: Goal, seed: int, *, proves: bool) -> Resolution:
    """An identity is most often true, and proving it is then quicker than any search."""
    is_identity = proves and goal.conclusion.sign == "=" and not goal.hypotheses
    if is_identity and isinstance(step := prove(goal, QUICK_PROOF), Step):
        return Resolution(Search(goal, seed), certificate=step)
    return resolve(goal, seed, proves=proves)


def _inhabitants(search: Search) -> Iterator[Exact]:
    yield from search.tight_points(1)
    search.spread(4000)
    yield from search.tight_points(1)


def _concrete(point: Exact, symbols: Mapping[str, sympy.Symbol]) -> dict[str, Any] | None:
    """The point in sympy's numbers, if sympy can work with them."""
    values: dict[str, Any] = {name: as_sympy(x) for name, x in point.items() if name in symbols}
    if not values or None in values.values():
        return None
    if any(abs(x) > LARGEST_CONCRETE or 0 < abs(x) < LARGEST_CONCRETE**-4 for x in values.values()):
        return None
    return {str(symbols[name]): x for name, x in values.items()}


def _at_witness(
    relation: Relation,
    result: Judgement,
    point: Exact,
    symbols: Mapping[str, sympy.Symbol],
    ranges: Mapping[str, Box],
) -> Judgement:
    """The point refutes our reading of the sides. Sympy's own numbers must agree where they can."""
    numbers = {name: as_sympy(x) for name, x in point.items() if name in symbols}
    doubt = replace(result, status=Status.UNDECIDED)
    if any(
        x is not None and not sympy.check_assumptions(x, symbols[n]) for n, x in numbers.items()
    ):
        return replace(doubt, advice="it is false for a number that a symbol's assumptions exclude")
    shown = ", ".join(f"{name} = {written(x)}" for name, x in point.items())
    if concrete := _concrete(point, symbols):
        if concrete.keys() & ranges.keys():
            advice = f"with symbols it is false at {shown}, but not when called with those numbers"
            if result.evidence is Evidence.NUMERIC:  # that would be a float's rounding
                doubt = replace(result, scope=Scope.SAMPLED)
            return replace(doubt, advice=advice, leads=[concrete])
        there = decide_sides(relation, result.left, result.right, ranges, concrete, 0)
        return replace(there if there.status is not Status.HOLDS else doubt, witness=concrete)
    witness = {str(symbols[n]): written(point[n]) if x is None else x for n, x in numbers.items()}
    return replace(result, status=Status.VIOLATED, witness=witness)


def trust_in(closed_forms: list[tuple[Any, Any]], like: Relation, decide: Decide) -> dict[str, Any]:
    """What must change in a judgement that rests on these results of sympy's."""
    changes: dict[str, Any] = {}
    equality = replace(like, symbol="=", atol=0, rtol=RTOL)
    for original, result in dict.fromkeys(closed_forms):
        if isinstance(original, sympy.Integral) and len(original.limits[-1]) == 1:
            original, result = sympy.Derivative(result, *original.variables), original.function
        try:
            judgement = decide(equality, original, result)
        except (Unmet, ClaimError):
            continue
        if judgement.status is not Status.HOLDS and (judgement.gap < 0 or judgement.witness):
            advice = f"the check uses sympy's {original} = {result}, which seems to be wrong"
            return {"status": Status.UNDECIDED, "advice": advice, "margin": None}
        if judgement.status is not Status.HOLDS or judgement.evidence is not Evidence.EXACT:
            changes = {"evidence": Evidence.NUMERIC}
            changes |= {"scope": Scope.SAMPLED} if original.free_symbols else {}
    return changes
