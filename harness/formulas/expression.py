"""Expressions in any number of variables, as trees over a few primitives.

Equal trees are one object, so `is` compares them and they serve as keys.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq, fmpq_poly, fmpz

MAX_FOLDED_DEGREE = 1000
MAX_FOLDED_BITS = 20_000
MAX_SIZE = 50_000
MAX_DEPTH = 250

BINDERS = ("sum", "prod", "integral")
SWITCHES = ("abs", "max", "floor", "where", "undefined")

Operand: TypeAlias = "Expression | Fraction | fmpq | float"


class TooLarge(ValueError):
    """An expression, or the work on it, is past a limit."""


# Not frozen, which would double the time to make one. Nothing changes it.
@dataclass(eq=False, repr=False, slots=True, weakref_slot=True)
class Expression:
    """A primitive applied to arguments. It is a real function, which may be undefined in places.

    | `op` | Meaning |
    |---|---|
    | `polynomial` | a leaf: `polynomial` in the variable `name`, or a rational constant |
    | `pi`, `undefined` | leaves |
    | `root` | the real root of `polynomial` that has `args[0]` smaller ones |
    | `add`, `mul`, `exp`, `log`, `sin`, `cos`, `atan`, `asin`, `erf` | as usual |
    | `power(u, v)` | defined if u > 0, or u = 0 ≤ v (0⁰ = 1), or u < 0 and v is an integer |
    | `rgamma` | 1/Γ, which is defined everywhere |
    | `abs`, `max`, `floor` | as usual |
    | `where(u, a, b)` | a where u > 0, else b; the other branch need not be defined |
    | `sum`, `prod` `(term, lo, hi)` | over the integers `name` from lo to hi, which must be integers |
    | `integral(f, lo, hi)` | over `name` |
    | `special` | the method `name` of Arb's balls, of which only values are known |
    | `opaque` | a real function `name` of its arguments, of which nothing is known |

    Except in `where`, an expression is undefined wherever an argument is.
    """

    op: str
    args: tuple[Expression, ...]
    name: str
    polynomial: fmpq_poly
    variables: frozenset[str]  # the free ones
    size: int
    depth: int
    switches: bool
    rational: fmpq | None = None  # the value, if this is a rational constant
    integer: int | None = None

    @property
    def varies(self) -> bool:
        return bool(self.variables)

    def with_args(self, args: Sequence[Expression]) -> Expression:
        return self if tuple(args) == self.args else apply(self.op, *args, name=self.name)

    def __repr__(self) -> str:
        if self.op == "polynomial":
            return self.polynomial.str(var=self.name or "x")
        return f"{self.op}{f'[{self.name}]' * bool(self.name)}{self.args or ''}"

    def __add__(self, other: Operand) -> Expression:
        return apply("add", self, number(other))

    def __mul__(self, other: Operand) -> Expression:
        return apply("mul", self, number(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Expression:
        return self * -1

    def __sub__(self, other: Operand) -> Expression:
        return self + -other

    def __rsub__(self, other: Operand) -> Expression:
        return -self + other

    def __truediv__(self, other: Operand) -> Expression:
        return self * number(other) ** -1

    def __rtruediv__(self, other: Operand) -> Expression:
        return self**-1 * other

    def __pow__(self, other: Operand) -> Expression:
        return apply("exp", number(other)) if self is E else apply("power", self, number(other))


_NO_POLYNOMIAL = fmpq_poly()
_NO_VARIABLES: frozenset[str] = frozenset()
_interned: WeakValueDictionary[object, Expression] = WeakValueDictionary()


def _node(
    op: str, args: tuple[Expression, ...] = (), name: str = "", value: fmpq_poly | None = None
) -> Expression:
    key = op, args, name, None if value is None else str(value)
    if known := _interned.get(key):
        return known
    variables, size, depth, switches = _NO_VARIABLES, 1, 0, op in SWITCHES
    for arg in args:
        is_bound = size == 1 and op in BINDERS
        variables |= arg.variables - {name} if is_bound else arg.variables
        size, depth, switches = size + arg.size, max(depth, arg.depth), switches or arg.switches
    if size > MAX_SIZE or depth >= MAX_DEPTH:
        raise TooLarge(
            f"the expression is past the limit of {MAX_SIZE} operations, {MAX_DEPTH} deep"
        )
    value = _NO_POLYNOMIAL if value is None else value
    node = _interned[key] = Expression(op, args, name, value, variables, size, depth + 1, switches)
    return node


def polynomial(value: fmpq_poly, name: str = "x") -> Expression:
    """A leaf that holds a rational polynomial in the variable `name`."""
    if value.degree() < 1:
        return number(value[0])
    key = name, *map(int, value.numer().coeffs()), int(value.denom())
    if not (leaf := _interned.get(key)):
        leaf = Expression("polynomial", (), name, value, frozenset([name]), 1, 1, False)
        _interned[key] = leaf
    return leaf


@lru_cache(maxsize=256)
def variable(name: str) -> Expression:
    return polynomial(fmpq_poly([0, 1]), name)


def number(value: Operand) -> Expression:
    """An exact constant. An expression passes through."""
    if isinstance(value, Expression):
        return value
    if isinstance(value, fmpq | fmpz):
        return _constant(int(value.numerator), int(value.denominator))
    return _constant(*value.as_integer_ratio())


@lru_cache(maxsize=1024)
def _constant(p: int, q: int) -> Expression:
    if not (leaf := _interned.get((p, q))):
        value = fmpq(p, q)
        leaf = Expression("polynomial", (), "", fmpq_poly([value]), _NO_VARIABLES, 1, 1, False)
        leaf.rational, leaf.integer = value, p if q == 1 else None
        _interned[p, q] = leaf
    return leaf


def root(value: fmpq_poly, index: int) -> Expression:
    """The real root that has `index` smaller ones, counted without multiplicity."""
    return _node("root", (number(index),), value=value)


def apply(op: str, *args: Expression, name: str = "") -> Expression:
    """A primitive applied to arguments. What is folded at once keeps the value and the domain."""
    if op in ("add", "mul", "power"):
        first, second = args
        if (folded := fold(op, first, second, expand=False)) is not None:
            return folded
        neutral = ZERO if op == "add" else ONE
        if second is neutral or (first is neutral and op != "power"):
            return first if second is neutral else second
    elif op == "where" and args[0].rational is not None:
        return args[1] if args[0].rational > 0 else args[2]
    return _node(op, args, name)


def fold(op: str, first: Expression, second: Expression, *, expand: bool) -> Expression | None:
    """Two polynomials in one variable as one, if it is small.

    Products of sums are left alone unless `expand`, since floats and intervals suffer from that.
    """
    p, q, name = first.polynomial, second.polynomial, first.name or second.name
    if not first.op == second.op == "polynomial" or second.name not in ("", name):
        return None
    if op == "add":
        return polynomial(p + q, name)
    if op == "mul" and (expand or _is_monomial(p) or _is_monomial(q)):
        return polynomial(p * q, name) if _is_small(p, 1) and _is_small(q, 1) else None
    n = second.integer
    if op != "power" or n is None or not (expand or _is_monomial(p)) or not _is_small(p, abs(n)):
        return None
    if n >= 0:
        return polynomial(p**n, name)
    return number(p[0] ** n) if p.degree() == 0 else None


def _is_monomial(p: fmpq_poly) -> bool:
    return p.degree() < 1 or not any(p.coeffs()[:-1])


def _is_small(base: fmpq_poly, power: int) -> bool:
    bits = max(base.numer().height_bits(), base.denom().bit_length())
    return base.degree() * power <= MAX_FOLDED_DEGREE and bits * power <= MAX_FOLDED_BITS


def combined(op: str, terms: Sequence[Expression]) -> Expression:
    """The `add` or `mul` of any number of terms, as a balanced tree."""
    if len(terms) < 2:
        return terms[0] if terms else ZERO if op == "add" else ONE
    middle = (len(terms) + 1) // 2
    return apply(op, combined(op, terms[:middle]), combined(op, terms[middle:]))


def operands(op: str, f: Expression) -> list[Expression]:
    """The terms or factors that `combined` would make f from. A minus sign goes into a sum."""
    if f.op == op:
        return [part for arg in f.args for part in operands(op, arg)]
    if op == "add" and f.op == "mul" and f.args[1].rational is not None:
        return [term * f.args[1] for term in operands(op, f.args[0])]
    return [f]


def parts(f: Expression) -> Iterator[Expression]:
    """Each distinct part of f, itself included, after its own parts."""
    seen: set[Expression] = set()

    def visit(node: Expression) -> Iterator[Expression]:
        if node not in seen:
            seen.add(node)
            for arg in node.args:
                yield from visit(arg)
            yield node

    return visit(f)


def rewritten(f: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """f with `change` applied to each part, from the leaves up."""
    new: dict[Expression, Expression] = {}
    for node in parts(f):
        new[node] = change(node.with_args([new[arg] for arg in node.args]))
    return new[f]


def substituted(f: Expression, values: Mapping[str, Expression]) -> Expression:
    """f with expressions for free variables, all at once.

    The result equals f at those values wherever they are defined. It may be defined in more places.
    """
    done: dict[Expression, Expression] = {}

    def visit(node: Expression) -> Expression:
        if node.variables.isdisjoint(values):
            return node
        if node not in done:
            if node.op == "polynomial":
                done[node] = _composed(node.polynomial, values[node.name])
            elif node.op in BINDERS:
                term, *ends = node.args
                outer = {name: values[name] for name in node.variables & values.keys()}
                taken = node.variables.union(*(value.variables for value in outer.values()))
                bound = fresh_name(node.name, taken)
                term = substituted(term, {**outer, node.name: variable(bound)})
                done[node] = apply(node.op, term, *map(visit, ends), name=bound)
            else:
                done[node] = node.with_args([visit(arg) for arg in node.args])
        return done[node]

    return visit(f)


def written_out(f: Expression, most: int) -> Expression:
    """A sum or a product of so many terms at most, term by term. Anything else stays as it is."""
    low, high = (end.integer for end in f.args[1:]) if f.op in ("sum", "prod") else (None, None)
    if low is None or high is None or high - low >= most:
        return f
    terms = [substituted(f.args[0], {f.name: number(k)}) for k in range(low, high + 1)]
    return combined("add" if f.op == "sum" else "mul", terms)


def _composed(p: fmpq_poly, u: Expression) -> Expression:
    terms = [(u**k if k else ONE) * c for k, c in enumerate(p.coeffs()) if c]
    return combined("add", terms[::-1])


def fresh_name(name: str, taken: frozenset[str]) -> str:
    while name in taken:
        name += "′"
    return name


ZERO, ONE = number(0), number(1)
X = variable("x")
PI = _node("pi")
E = apply("exp", ONE)
UNDEFINED = _node("undefined")
