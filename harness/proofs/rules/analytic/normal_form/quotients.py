"""Quotients of rational polynomials in atoms, which are expressions that are not taken apart."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from harness.formulas.balls import Undefined
from harness.formulas.expression import Expression, TooLarge, apply, combined, number, polynomial

MOST_DEGREE = 5000
MOST_BITS = 50_000
MOST_FACTORED_TERMS = 400
MOST_FACTORED_DEGREE = 100


class Crowded(Exception):
    """A ring has no room for another atom."""


class Quotient(NamedTuple):
    """The bottom has leading coefficient 1."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly

    @property
    def rational(self) -> fmpq | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return fmpq(0) if self.top.is_zero() else self.top.leading_coefficient()

    def scaled(self, c: fmpq | int) -> "Quotient":
        return Quotient(self.top * c, self.bottom)


Factors = list[tuple[fmpq_mpoly, int]]


class Ring:
    """Arithmetic that keeps values, and keeps bottoms nonzero wherever the operands are defined.

    Work is counted in about microseconds, before it is done.
    """

    def __init__(self, room: int, limit: float) -> None:
        self.context = fmpq_mpoly_ctx.get(("a", room), "lex")
        self.room, self.limit, self.work = room, limit, 0.0
        self.unit = self.context.constant(1)
        self.atoms: dict[int, Expression] = {}
        self.places: dict[Expression, int] = {}
        self.relations: dict[int, tuple[int, fmpq_mpoly]] = {}
        self.written: dict[str, Expression] = {}

    def spend(self, work: float) -> None:
        self.work += work
        if self.work > self.limit:
            raise TooLarge("the normal form is too large")

    def constant(self, c: fmpq | int) -> Quotient:
        return Quotient(self.unit * c, self.unit)

    def whole(self, p: fmpq_mpoly) -> Quotient:
        return Quotient(p, self.unit)

    def atom(self, f: Expression, degree: int = 0, power: fmpq_mpoly | None = None) -> Quotient:
        """The generator for f. Wherever f is defined, f^degree must equal `power` if it is given."""
        if f not in self.places:
            if len(self.atoms) == self.room:
                raise Crowded
            place = (
                self.room - 1 - len(self.atoms)
            )  # a later atom leads, so that relations reduce it
            self.atoms[place], self.places[f] = f, place
            if power is not None:
                self.relations[place] = degree, self.context.gen(place) ** degree - power
        return self.whole(self.context.gen(self.places[f]))

    def atoms_of(self, p: fmpq_mpoly) -> dict[Expression, int]:
        """With their degrees."""
        return {self.atoms[i]: int(d) for i, d in enumerate(p.degrees()) if d > 0}

    def coefficients(self, p: fmpq_mpoly, atom: Expression) -> dict[int, fmpq_mpoly]:
        """Of the powers of one atom."""
        place, groups = self.places[atom], dict[int, dict[tuple[int, ...], fmpq]]()
        for powers, c in p.terms():
            rest = (*powers[:place], 0, *powers[place + 1 :])
            groups.setdefault(int(powers[place]), {})[rest] = c
        return {k: self.context.from_dict(terms) for k, terms in groups.items()}

    def _product(self, p: fmpq_mpoly, q: fmpq_mpoly) -> fmpq_mpoly:
        if p.is_one() or q.is_one() or p.is_zero() or q.is_zero():
            return p * q
        bits = p.leading_coefficient().height_bits() + q.leading_coefficient().height_bits()
        if bits > MOST_BITS or p.total_degree() + q.total_degree() > MOST_DEGREE:
            raise TooLarge("the normal form is too large")
        self.spend(4 + len(p) * len(q) * (1 + bits / 100) / 5)
        result = p * q
        for place, (degree, relation) in reversed(self.relations.items()):
            if (excess := int(result.degrees()[place]) // degree) > 0:
                self.spend(len(result) * len(relation) ** min(excess, 3) / 5)
                result %= relation
        return result

    def quotient(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Quotient:
        if bottom.is_one():
            return Quotient(top, bottom)
        if bottom.is_zero():
            raise Undefined("a division by zero")
        self.spend(
            10
            + (len(top) + len(bottom)) * (2 + min(len(bottom) - 1, 1) * int(bottom.total_degree()))
        )
        shared = top.gcd(bottom)
        shared *= bottom.leading_coefficient() / shared.leading_coefficient()
        return Quotient(top / shared, bottom / shared)

    def add(self, a: Quotient, b: Quotient) -> Quotient:
        self.spend((len(a.top) + len(b.top)) / 10)
        if a.bottom == b.bottom:
            return self.quotient(a.top + b.top, a.bottom)
        left, right = self.quotient(a.bottom, b.bottom)  # a.bottom·right = b.bottom·left
        top = self._product(a.top, right) + self._product(b.top, left)
        return self.quotient(top, self._product(a.bottom, right))

    def multiply(self, a: Quotient, b: Quotient) -> Quotient:
        return self.quotient(self._product(a.top, b.top), self._product(a.bottom, b.bottom))

    def power(self, a: Quotient, n: int) -> Quotient:
        if n < 0:
            return self.power(self.quotient(a.bottom, a.top), -n)
        if n <= 1:
            return a if n else self.constant(1)
        if n > MOST_BITS:
            raise TooLarge("the normal form is too large")
        half = self.power(a, n // 2)
        square = self.multiply(half, half)
        return self.multiply(square, a) if n % 2 else square

    def terms(self, a: Quotient) -> Iterator[tuple[fmpq, Quotient]]:
        """a as a rational combination of monomials, and of monomials over its bottom."""
        self.spend(10 * len(a.top) * len(a.bottom))
        for p, bottom in zip(divmod(a.top, a.bottom), (self.unit, a.bottom), strict=True):
            for powers, c in p.terms():
                yield c, self.quotient(self.context.term(1, powers), bottom)

    def factors(self, a: Quotient) -> tuple[fmpq, Factors]:
        """A constant, and polynomials with their exponents. A long polynomial stays in one piece."""
        (c, above), (d, below) = map(self._factors, a)
        return c / d, above + [(p, -k) for p, k in below]

    def _factors(self, p: fmpq_mpoly) -> tuple[fmpq, Factors]:
        if p.is_constant():
            return self.whole(p).rational, []
        monomial = p.term_content()
        found = [(self.context.gen(i), int(k)) for i, k in enumerate(monomial.degrees()) if k]
        p = p / monomial
        if p.is_constant():
            return p.leading_coefficient(), found
        if len(p) > MOST_FACTORED_TERMS or p.total_degree() > MOST_FACTORED_DEGREE:
            c = p.leading_coefficient()
            return c, [*found, (p / c, 1)]
        self.spend(30 + len(p) * (5 + int(p.total_degree()) * 2))
        for place, (_, relation) in self.relations.items():
            if self.atoms[place].op == "cos":  # take 1 − sin² back as cos²
                cosine = self.context.gen(place)
                while (division := divmod(p, cosine**2 - relation))[1].is_zero():
                    p = division[0]
                    found.append((cosine, 2))
        c, others = p.factor()
        return c, found + [(q, int(k)) for q, k in others]

    def expression(self, a: Quotient) -> Expression:
        top = self.write(a.top)
        return top if a.bottom.is_one() else top / self.write(a.bottom)

    def write(self, p: fmpq_mpoly) -> Expression:
        """As a sum of monomials, each with a polynomial in one variable for its coefficient."""
        if p.is_constant():
            return number(self.whole(p).rational)
        if (key := str(p)) not in self.written:
            self.spend(50 * len(p))
            self.written[key] = self._write(p)
        return self.written[key]

    def _write(self, p: fmpq_mpoly) -> Expression:
        degrees = p.degrees()
        used = [i for i in self.atoms if degrees[i] > 0]
        variables = [i for i in used if self.atoms[i].op == "polynomial"]
        main = max(variables, key=lambda i: degrees[i], default=None)
        groups: dict[tuple[tuple[int, int], ...], fmpq_poly] = {}
        for powers, c in p.terms():
            rest = tuple((i, int(powers[i])) for i in used if powers[i] and i != main)
            groups.setdefault(rest, fmpq_poly())[0 if main is None else int(powers[main])] = c
        name = "" if main is None else self.atoms[main].name
        terms = [
            combined("mul", [polynomial(c, name), *(_raised(self.atoms[i], k) for i, k in rest)])
            for rest, c in groups.items()
        ]
        return combined("add", terms)


def _raised(atom: Expression, k: int) -> Expression:
    if k == 1:
        return atom
    if atom.op == "exp":
        return apply("exp", atom.args[0] * k)
    return atom.args[0] ** (atom.args[1] * k) if is_radical(atom) else atom**k


def is_radical(atom: Expression) -> bool:
    return atom.op == "power" and (r := atom.args[1].rational) is not None and r.q > 1
