"""What one pass over an expression works with, and what it leaves for the next."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field

from flint import fmpq, fmpq_mpoly

from harness.formulas.expression import Expression, apply
from harness.proofs.rules.analytic.normal_form.quotients import Factors, Quotient, Ring
from harness.proofs.rules.analytic.regions import Region
from harness.proofs.rules.analytic.signs import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    SignSet,
    sign_of,
    signs_on,
)


@dataclass
class Notes:
    """They let a later pass choose atoms that serve the whole expression. Every pass is sound."""

    signs: dict[Expression, SignSet] = field(default_factory=dict)  # wherever the whole is defined
    units: dict[Hashable, list[tuple[fmpq, fmpq]]] = field(default_factory=dict)
    shifts: dict[Hashable, int] = field(default_factory=dict)
    nested: set[str] = field(default_factory=set)  # variables within the base of a root or a log
    has_news: bool = False

    def unit(self, key: Hashable, c: fmpq, most: int) -> fmpq:
        """A positive rational that divides c, and others with this key, at most `most` times."""
        groups = self.units.setdefault(key, [])
        for i, (unit, largest) in enumerate(groups):
            finer, largest = unit.gcd(c), max(largest, abs(c))
            if largest <= most * finer:
                groups[i] = finer, largest
                self.has_news |= finer != unit
                return finer
        groups.append((abs(c), abs(c)))
        return abs(c)

    def least(self, key: Hashable, shift: int) -> int:
        """The least shift that has been offered with this key."""
        if shift < self.shifts.setdefault(key, shift):
            self.shifts[key], self.has_news = shift, True
        return self.shifts[key]


class Rewriting:
    """The state of a pass. `Pass` supplies `of`."""

    def __init__(self, goal: Region, ring: Ring, notes: Notes) -> None:
        self.goal, self.ring, self.notes = goal, ring, notes
        self.integers = set(goal.integers)
        self.is_evaluated = True  # not inside a branch or a sum, which may be undefined
        self.undecided: set[Expression] = set()

    def of(self, f: Expression) -> Quotient:
        raise NotImplementedError

    def signs(self, f: Expression) -> SignSet:
        return signs_on(self.goal).of(f) & self.notes.signs.get(f, ANY)

    def weak_sign(self, p: fmpq_mpoly) -> int:
        """s = ±1 such that s·p ≥ 0, or 0 if neither is known."""
        signs = self.signs(self.ring.write(p))
        return 1 if signs <= NONNEGATIVE else -1 if signs <= NONPOSITIVE else 0

    def is_nonzero(self, p: fmpq_mpoly) -> bool:
        return 0 not in self.signs(self.ring.write(p))

    def is_integer(self, a: Quotient) -> bool:
        atoms = self.ring.atoms_of(a.top)
        return (
            a.bottom.is_one()
            and all(atom.op == "polynomial" and atom.name in self.integers for atom in atoms)
            and all(c.q == 1 for c in a.top.coeffs())
        )

    def magnitude(self, p: fmpq_mpoly) -> fmpq_mpoly:
        """|p|."""
        if sign := self.weak_sign(p):
            return p * sign
        written = self.ring.write(p)
        self.undecided.add(written)
        square = self.ring.power(self.ring.whole(p), 2).top
        return self.ring.atom(apply("abs", written), 2, square).top

    def nonnegative_factors(self, a: Quotient, is_strict: bool) -> tuple[fmpq, Factors]:
        """Of an a that is known to be at least 0, or above 0 if `is_strict`.

        If just one factor has an open sign, it follows, unless another factor can vanish:
        x²y ≥ 0 does not give y ≥ 0.
        """
        c, factors = self.ring.factors(a)
        odd = [(p, self.weak_sign(p)) for p, k in factors if k % 2]
        open_signs = [p for p, s in odd if not s]
        deduced: fmpq_mpoly = None
        if len(open_signs) == 1:
            (last,) = open_signs
            if is_strict or all(k < 0 or p is last or self.is_nonzero(p) for p, k in factors):
                sign = sign_of(c) * math.prod(s for _, s in odd if s)
                deduced = last
                self._note(last, frozenset({0, sign}))
        if is_strict:
            for p, _ in factors:
                self._note(p, frozenset({-1, 1}))
        return abs(c), [(p * sign if p is deduced else self.magnitude(p), k) for p, k in factors]

    def _note(self, p: fmpq_mpoly, signs: SignSet) -> None:
        written = self.ring.write(p)
        if self.is_evaluated and not self.signs(written) <= signs:
            self.notes.signs[written] = self.signs(written) & signs
            self.notes.has_news |= bool(self.undecided)
