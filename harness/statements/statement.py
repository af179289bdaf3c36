"""A statement: comparisons that hold wherever some hypotheses do."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from harness.formulas.expression import combined
from harness.formulas.printing import Notation, printed
from harness.formulas.terms import RANGED, Term, exact
from harness.proofs.goal import Condition, Goal


@dataclass(frozen=True)
class Statement:
    conclusion: Term
    hypotheses: tuple[Term, ...] = ()  # each is one comparison, or an `or` or `not` of several
    declared_integers: tuple[str, ...] = ()

    @cached_property
    def variables(self) -> list[str]:
        return sorted(self.conclusion.variables.union(*(h.variables for h in self.hypotheses)))

    @cached_property
    def integers(self) -> frozenset[str]:
        """A variable that ends a sum is an integer, or the sum would not be defined."""
        terms = (part for term in (self.conclusion, *self.hypotheses) for part in term.parts())
        ends = [end for term in terms if term.op in RANGED for end in term.args[2:]]
        shifts = [f for f in (end.expression for end in ends) if f.op == "polynomial" and f.varies]
        implied = [f.name for f in shifts if (f - _named(f.name).expression).integer is not None]
        return frozenset([*self.declared_integers, *implied]) & frozenset(self.variables)

    @cached_property
    def comparisons(self) -> list[Term]:
        """The parts of the conclusion, each of which must hold."""
        return list(conjuncts(self.conclusion))

    @cached_property
    def goals(self) -> list[Goal]:
        """One for each comparison."""
        hypotheses = tuple(map(condition, self.hypotheses))
        return [_goal(term, hypotheses, self.integers) for term in self.comparisons]

    def at(self, name: str, value: Fraction) -> "Statement":
        """With a number in place of one variable."""
        integers = tuple(other for other in self.declared_integers if other != name)
        conclusion, *hypotheses = (
            t.replaced(name, exact(value)) for t in (self.conclusion, *self.hypotheses)
        )
        return Statement(conclusion, tuple(hypotheses), integers)

    def given(self, notation: Notation = "unicode") -> list[str]:
        names = (printed(_named(name), notation) for name in self.declared_integers)
        forms = {"plain": "{} integer", "unicode": "{} ∈ ℤ", "latex": r"{} \in \mathbb{{Z}}"}
        return [
            *map(forms[notation].format, names),
            *(printed(h, notation) for h in self.hypotheses),
        ]

    def __str__(self) -> str:
        given = ", ".join(self.given())
        return printed(self.conclusion) + f" for {given}" * bool(given)

    def latex(self) -> str:
        """Text, with LaTeX between dollar signs."""
        given = ", ".join(f"${text}$" for text in self.given("latex"))
        return f"${printed(self.conclusion, 'latex')}$" + f" for {given}" * bool(given) + "."


def _named(name: str) -> Term:
    return Term("variable", text=name)


def conjuncts(term: Term) -> Iterator[Term]:
    if term.op == "and":
        yield from (part for arg in term.args for part in conjuncts(arg))
    else:
        yield from term.links() if term.op == "chain" else [term]


@lru_cache(maxsize=256)
def condition(term: Term) -> Condition:
    if term.op == "chain" and len(term.args) == 2:
        left, right = (side.expression for side in term.args)
        if term.text in ("<", "<="):
            return Condition(right - left, ">" if term.text == "<" else ">=")
        return Condition(left - right, term.text)  # type: ignore[arg-type]
    if term.op == "not":
        return condition(term.args[0]).negated()
    if term.op == "or" and all(arg.text == "=" for arg in term.args):
        return Condition(combined("mul", [condition(arg).expression for arg in term.args]), "=")
    return Condition(term.expression, ">")


def _goal(term: Term, hypotheses: tuple[Condition, ...], integers: frozenset[str]) -> Goal:
    """A or B is B where A fails."""
    *others, last = term.args if term.op == "or" else [term]
    return Goal(condition(last), (*hypotheses, *(condition(t).negated() for t in others)), integers)
