"""A relation between sympy expressions as goals for search and proof."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import sympy
from flint import arb

from harness.checks.judging.rationals import as_fraction
from harness.checks.relations import Relation
from harness.checks.symbols.confirming import confirmed
from harness.domains.boxes import Box, Integers
from harness.formulas import vocabulary
from harness.formulas.expression import ZERO, Expression, apply, number, variable
from harness.formulas.from_sympy import from_sympy, name_of
from harness.mistakes import ClaimError
from harness.proofs.goal import Condition, Goal

_SIGNS = {"positive": (1, ">"), "negative": (-1, ">"), "nonnegative": (1, ">=")}
_SIGNS |= {"nonpositive": (-1, ">="), "nonzero": (1, "!=")}


def symbol_for(name: str, box: Box) -> sympy.Symbol:
    """A symbol that knows as much about its domain as sympy's assumptions can say."""
    facts = {
        "real": True,
        "integer": isinstance(box, Integers),
        "positive": box.low > 0,
        "nonnegative": box.low >= 0,
        "negative": box.high < 0,
        "nonpositive": box.high <= 0,
    }
    return sympy.Symbol(name, **{fact: True for fact, holds in facts.items() if holds})


def symbols_in(expressions: Iterable[Any], ranges: Mapping[str, Box]) -> dict[str, sympy.Symbol]:
    """By name, so that a Symbol("x") from a helper is the check's x, which knows its domain."""
    symbols: dict[str, sympy.Symbol] = {}
    for symbol in sorted({s for e in expressions for s in e.free_symbols}, key=sympy.srepr):
        if not (symbol.is_Symbol and isinstance(symbol, sympy.Symbol)):
            continue  # such as a[1], which is opaque
        name = name_of(symbol)
        if not symbol.is_commutative or symbol.is_real is False:
            raise ClaimError("symbols stand for real numbers here, so they must commute")
        if name not in ranges and symbols.get(name, symbol) != symbol:
            raise ClaimError(f"two symbols with different assumptions are both named {name}")
        symbols[name] = symbol_for(name, ranges[name]) if name in ranges else symbol
    return symbols


def goals_of(
    relation: Relation,
    a: sympy.Expr,
    b: sympy.Expr,
    given: Iterable[Any],
    symbols: Mapping[str, sympy.Symbol],
    ranges: Mapping[str, Box],
) -> tuple[Goal, Goal | None]:
    """The goal for the real parts, and if it is needed one that says the imaginary parts agree."""
    hypotheses = [c for name in symbols for c in _range(variable(name), symbols[name], ranges)]
    hypotheses += [c for fact in given for c in conditions(fact)]
    integers = frozenset(name for name, symbol in symbols.items() if symbol.is_integer)
    context = Goal(Condition(ZERO, "="), tuple(hypotheses), integers)
    known = confirmed([a, b], context)
    (p, q), (r, s) = from_sympy(a, known), from_sympy(b, known)
    imaginary = None if q is ZERO and s is ZERO else context.showing(q - s, "=")
    allowed = number(as_fraction(relation.atol))
    if relation.stated_rtol:
        sizes = (
            vocabulary.absolute(x) if y is ZERO else (x**2 + y**2) ** vocabulary.HALF
            for x, y in ((p, q), (r, s))
        )
        allowed += apply("max", *sizes) * as_fraction(relation.rtol)
    if relation.symbol != "=":
        gap = p - r if relation.symbol == "≥" else r - p
        return context.showing(gap + allowed, ">" if relation.symbol == "<" else ">="), imaginary
    if allowed is ZERO:
        return context.showing(p - r, "="), imaginary
    if imaginary is None:
        return context.showing(allowed - vocabulary.absolute(p - r), ">="), None
    return context.showing(allowed**2 - (p - r) ** 2 - (q - s) ** 2, ">="), None


def _range(x: Expression, symbol: sympy.Symbol, ranges: Mapping[str, Box]) -> Iterator[Condition]:
    if box := ranges.get(x.name):
        for side, end in zip((1, -1), box.exact_bounds, strict=True):
            if end.is_finite:
                yield Condition((x - from_sympy(end).real) * side, ">=")
        return
    known = (sign for fact, sign in _SIGNS.items() if getattr(symbol, f"is_{fact}"))
    if strongest := next(known, None):
        yield Condition(x * strongest[0], strongest[1])  # type: ignore[arg-type]
    if symbol.is_even or symbol.is_odd:
        yield Condition(x - 2 * vocabulary.floor(x / 2) - int(bool(symbol.is_odd)), "=")


def conditions(fact: Any) -> Iterator[Condition]:
    """Of something that was given to `assume`."""
    if isinstance(fact, sympy.And):
        yield from (condition for part in fact.args for condition in conditions(part))
    elif getattr(fact, "is_Relational", False) and not fact.has(sympy.I):
        gap, sign = from_sympy(fact.lhs).real - from_sympy(fact.rhs).real, fact.rel_op
        yield Condition(-gap if "<" in sign else gap, sign.replace("<", ">").replace("==", "="))
    else:
        truth = from_sympy(fact).real
        yield Condition(truth, ">" if isinstance(fact, sympy.logic.boolalg.Boolean) else "!=")


def as_sympy(x: Expression | arb) -> sympy.Expr | None:
    """A coordinate of a counterexample, unless it is known only as a ball or is too large."""
    if isinstance(x, arb):
        return None
    if x.rational is not None:
        return sympy.Rational(Fraction(int(x.rational.p), int(x.rational.q)))
    args: list[Any] = [as_sympy(arg) for arg in x.args]
    if None in args or (x.op == "power" and abs(args[1]) > 10_000):
        return None
    if x.op == "root":
        whole = [int(c) for c in x.polynomial.numer().coeffs()[::-1]]
        return sympy.CRootOf(sympy.Poly(whole, sympy.Symbol("x")), int(args[0]), radicals=True)
    names = {"add": "Add", "mul": "Mul", "power": "Pow", "exp": "exp", "log": "log"}
    return (
        sympy.pi if x.op == "pi" else getattr(sympy, names[x.op])(*args) if x.op in names else None
    )
