"""Cut an interval at the places where an expression switches from one formula to another."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import arb, ctx

from harness.formulas.expression import Expression, apply, fold, number
from harness.formulas.ranges import Interval, around, value_at, value_range
from harness.formulas.roots import real_roots
from harness.formulas.series import taylor

MAX_PIECES = 20_000
MAX_ROOT_STEPS = 10_000
_EXCLUSION_ORDER = 8
_FEW_LEVELS = 64


class Piece(NamedTuple):
    """A formula without switches that holds inside an interval.

    It is None on the slivers in which a switch was located, since Arb cannot place one exactly.
    """

    domain: Interval
    formula: Expression | None


def pieces(f: Expression, domain: Interval) -> list[Piece]:
    """Consecutive pieces that cover the domain."""
    if f.op == "undefined":
        raise ValueError(f"the function is not defined at x = {float(domain.middle):.4g}")
    if not f.switches:
        return [Piece(domain, f)]
    found = _each(pieces(f.args[0], domain), lambda part, u: _given_first(f, part, u))
    if len(found) > MAX_PIECES:
        raise ValueError(f"the function has more than the limit of {MAX_PIECES} pieces")
    return found


def _each(parts: list[Piece], cut: Callable[[Interval, Expression], list[Piece]]) -> list[Piece]:
    return [
        piece
        for domain, formula in parts
        for piece in ([Piece(domain, None)] if formula is None else cut(domain, formula))
    ]


def _given_first(f: Expression, domain: Interval, u: Expression) -> list[Piece]:
    """The pieces of f on a domain where its first argument is u."""
    if f.op == "where":
        return _by_sign(u, domain, *f.args[1:])
    if f.op == "floor":
        return _by_integer_part(u, domain)
    if f.op == "abs":
        return _by_sign(u, domain, u, -u)
    if len(f.args) == 1:
        return [Piece(domain, f.with_args([u]))]
    divides = f.op == "power" and value_at(f.args[1], domain.middle) < 0
    if divides and value_range(u, domain).magnitude.is_zero():
        raise ValueError(f"the function divides by zero at x = {float(domain.middle):.4g}")
    second = pieces(f.args[1], domain)
    if f.op == "max":
        return _each(second, lambda part, v: _by_sign(u - v, part, u, v))
    return _each(second, lambda part, v: [Piece(part, _multiplied_out(f.op, u, v))])


def _multiplied_out(op: str, u: Expression, v: Expression) -> Expression:
    return fold(op, u, v, expand=True) or apply(op, u, v)


def _by_sign(
    u: Expression, domain: Interval, positive: Expression, otherwise: Expression
) -> list[Piece]:
    if u.rational is not None:
        return pieces(positive if u.rational > 0 else otherwise, domain)

    def choose(gap: Interval) -> list[Piece]:
        value = value_at(u, gap.middle)
        if value > 0 or value <= 0:
            return pieces(positive if value > 0 else otherwise, gap)
        return [Piece(gap, None)]

    return _between(zeros(u, domain), domain, choose)


def _by_integer_part(u: Expression, domain: Interval) -> list[Piece]:
    low, high = value_range(u, domain)
    if not high - low < _FEW_LEVELS:  # the range may be overstated, and is less so on each half
        rise = abs(value_at(u, domain.high) - value_at(u, domain.low))
        if rise > MAX_PIECES or domain.high - domain.low < 1 / MAX_PIECES:
            raise ValueError(f"the function has more than the limit of {MAX_PIECES} pieces")
        return [piece for half in domain.halves for piece in _by_integer_part(u, half)]
    levels = range(int(low.floor().unique_fmpz()), int(high.floor().unique_fmpz()) + 1)

    def choose(gap: Interval) -> list[Piece]:
        level = value_at(u, gap.middle).floor().unique_fmpz()
        return [Piece(gap, None if level is None else number(int(level)))]

    return _between([zero for k in levels for zero in zeros(u - k, domain)], domain, choose)


def _between(
    slivers: list[Interval], domain: Interval, choose: Callable[[Interval], list[Piece]]
) -> list[Piece]:
    found, start = [], domain.low
    for low, high in [*sorted(slivers), Interval(domain.high, domain.high)]:
        low, high = min(low, domain.high), min(high, domain.high)
        if low > start:
            found += choose(Interval(start, low))
            start = low
        if high > start:
            found.append(Piece(Interval(start, high), None))
            start = high
    return found


def zeros(u: Expression, domain: Interval) -> list[Interval]:
    """Narrow intervals that together hold every zero of u in the domain."""
    if not u.varies:
        return []
    if u.op != "polynomial":
        return list(_isolated_zeros(u, domain))
    return [around(root) for root in real_roots(u.polynomial)]


def _isolated_zeros(u: Expression, domain: Interval) -> Iterator[Interval]:
    """Discard what a Taylor bound shows to be free of zeros; contract or bisect the rest."""
    pending, narrow = [domain], arb((1, 8 - ctx.prec // 2))  # a double root shows no finer
    for _ in range(MAX_ROOT_STEPS):
        if not pending:
            return
        part = pending.pop()
        low, high = value_range(u, part)
        if low > 0 or high < 0:
            continue
        offsets = part.ball - part.middle
        central = taylor(u, part.middle, _EXCLUSION_ORDER)
        uniform = taylor(u, part.ball, _EXCLUSION_ORDER + 1)
        terms = enumerate([*central[1:], uniform[-1]], start=1)
        spread = sum(term.abs_upper() * offsets.abs_upper() ** k for k, term in terms)
        if abs(central[0]) > spread:
            continue
        if spread <= 4 * central[0].rad() or part.high - part.low < narrow**2:
            yield part
            continue
        newton = around(part.middle - central[0] / uniform[1])
        low, high = max(newton.low, part.low), min(newton.high, part.high)
        if high - low < offsets.rad():
            pending += [Interval(low, high)] if low <= high else []
        elif part.high - part.low < narrow:
            yield part
        else:
            pending += part.halves
    raise ValueError("cannot locate the function's breakpoints: too many, or not isolated")
