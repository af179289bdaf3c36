"""The polynomials and constraints of a system, as a person would write them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from flint import fmpq

from harness.formulas.expression import TooLarge, number
from harness.formulas.printing import as_term, printed
from harness.formulas.terms import Term, whole
from harness.proofs.rules.algebraic.definitions import Radical
from harness.proofs.rules.algebraic.polynomials import Polynomial, factored
from harness.proofs.rules.algebraic.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
)
from harness.proofs.rules.algebraic.system import Constraint, System

MOST_TERMS = 14
SYMBOLS = {
    POSITIVE: ">",
    NONNEGATIVE: "≥",
    ZERO: "=",
    NONZERO: "≠",
    NEGATIVE: "<",
    NONPOSITIVE: "≤",
}


class Wording:
    """It raises `TooLarge` for what is too long to read."""

    def __init__(self, system: System, names: Sequence[str]) -> None:
        self.system, self.names = system, names

    def name(self, v: int) -> str:
        if v < len(self.names):
            return self.names[v]
        stem = next(s for s in (*"tuvws", *"τξζ") if not any(n.startswith(s) for n in self.names))
        return f"{stem}_{v - len(self.names) + 1}"

    def text(self, p: Polynomial) -> str:
        return printed(self._polynomial(p))

    def ratio(self, top: Polynomial, bottom: Polynomial) -> str:
        return printed(self._ratio(top, bottom))

    def condition(self, p: Polynomial, signs: Signs) -> str:
        return f"{self.text(p)} {SYMBOLS[signs]} 0"

    def constraint(self, c: Constraint) -> str:
        if not c.powers:
            return "1 = 0"
        return f"{printed(self._product(fmpq(1), c.powers))} {SYMBOLS[c.signs]} 0"

    def sum(self, products: Iterable[tuple[fmpq, Sequence[tuple[Polynomial, int]]]]) -> str:
        return printed(_sum([self._product(c, powers) for c, powers in products]))

    def _ratio(self, top: Polynomial, bottom: Polynomial) -> Term:
        (a, above), (b, below) = (factored(p, self.system.spend) for p in (top, bottom))
        return self._product(a / b, above, below)

    def _product(
        self,
        c: fmpq,
        above: Iterable[tuple[Polynomial, int]],
        below: Iterable[tuple[Polynomial, int]] = (),
    ) -> Term:
        sides = []
        for scale, powers in ((abs(c.p), above), (c.q, below)):
            bases: Counter[Term] = Counter()
            for f, n in sorted(powers, key=_length):
                bases.update({self._polynomial(f): n} if f != 1 else {})
            factors = [whole(int(scale))] * (scale != 1 or not bases)
            factors += [
                base if n == 1 else Term("^", (base, whole(n))) for base, n in bases.items()
            ]
            sides.append(Term("*", tuple(factors)) if factors[1:] else factors[0])
        term = sides[0] if sides[1] == whole(1) else Term("/", tuple(sides))
        return Term("-", (term,)) if c < 0 else term

    def _polynomial(self, p: Polynomial) -> Term:
        if len(p) > MOST_TERMS:
            raise TooLarge("the polynomial is too long to show")
        gens = p.context().gens()
        if p in gens:
            return self._variable(gens.index(p))
        terms = sorted(p.terms(), key=lambda term: -sum(term[0]))
        powers = ([(x, int(n)) for x, n in zip(gens, m, strict=True) if n] for m, _ in terms)
        return _sum([self._product(c, each) for (_, c), each in zip(terms, powers, strict=True)])

    def _variable(self, v: int) -> Term:
        for r in self.system.definitions:
            if isinstance(r, Radical) and r.variable == v:
                if r.exact_root:
                    (c, above), (_, below) = r.exact_root
                    return Term("abs", (self._product(c, above, below),))
                radicand = self._ratio(r.top, r.bottom)
                power = Term("^", (radicand, as_term(number(fmpq(1, r.index)))))
                return Term("sqrt", (radicand,)) if r.index == 2 else power
        return Term("variable", text=self.name(v))


def _length(power: tuple[Polynomial, int]) -> int:
    return len(power[0])


def _sum(terms: list[Term]) -> Term:
    if terms[1:] and terms[0].op == "-" and terms[-1].op != "-":
        terms.insert(0, terms.pop())
    return Term("+", tuple(terms)) if terms[1:] else terms[0] if terms else whole(0)
