"""Sets of signs, and the signs that a polynomial shows on its face."""

from collections.abc import Iterable, Sequence

from flint import fmpq, fmpq_mpoly

Signs = frozenset[int]

POSITIVE, ZERO, NEGATIVE = frozenset({1}), frozenset({0}), frozenset({-1})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | ZERO, NEGATIVE | ZERO, POSITIVE | NEGATIVE
ANY = NONZERO | ZERO


def sign(x: fmpq) -> int:
    return 1 if x > 0 else -1 if x < 0 else 0


def times(signs: Signs, factor: int) -> Signs:
    return frozenset(s * factor for s in signs)


def of_product(powers: Iterable[tuple[Signs, int]]) -> Signs:
    result = {1}
    for signs, exponent in powers:
        if exponent and signs != POSITIVE:
            result = {r * s**exponent for r in result for s in signs}
    return frozenset(result)


def evident(p: fmpq_mpoly, of_variables: Sequence[Signs]) -> Signs:
    """The signs that p may have. Terms that are all ≥ 0 add up to ≥ 0, and to > 0 if one is > 0."""
    doubtful = [(v, of_variables[v]) for v, d in enumerate(p.degrees()) if d > 0]
    doubtful = [(v, signs) for v, signs in doubtful if signs != POSITIVE]
    seen: set[int] = set()
    may_vanish = True
    for k in range(len(p)):
        term, monomial = {sign(p.coefficient(k))}, p.monomial(k) if doubtful else ()
        for v, signs in doubtful:
            if n := int(monomial[v]):
                term = {t * s**n for t in term for s in signs}
        seen |= term
        may_vanish &= 0 in term
        if seen >= NONZERO and len(p) > 1:
            return ANY
    return frozenset(seen) | ZERO if may_vanish else frozenset(seen) - ZERO
