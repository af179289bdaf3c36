"""Taylor coefficients, in Arb, of an expression that does not switch."""

from collections.abc import Mapping
from itertools import takewhile

from flint import arb, arb_poly, arb_series, ctx

from harness.formulas.expression import Expression
from harness.formulas.ranges import around, is_defined, value_at, value_range

_MAX_REMOVABLE_ORDER = 6
_ANALYTIC = {"add", "mul", "power", "exp", "log", "sin", "cos", "atan", "asin", "erf", "rgamma"}


def taylor(f: Expression, x: arb, count: int, fixed: Mapping[str, arb] = {}) -> list[arb]:
    """Balls around f⁽ᵏ⁾(y)/k! for k < count and all y in the ball x.

    They are finite only if f is analytic throughout the ball. All variables but one are `fixed`.
    """
    cap, ctx.cap = ctx.cap, count
    try:
        coefficients = _Expansion(x, count, fixed).of(f).coeffs()
    except (ValueError, ZeroDivisionError):  # flint refuses to invert a ball that holds zero
        return [arb.nan()] * count
    finally:
        ctx.cap = cap
    return coefficients + [arb(0)] * (count - len(coefficients))


def as_polynomial(f: Expression) -> arb_poly | None:
    """The coefficients of f, if it is built as a polynomial, with constants of any kind."""
    if f.op == "polynomial":
        return arb_poly(f.polynomial)
    if not f.varies:
        return arb_poly([value_at(f, arb(0))])
    if f.op in ("add", "mul"):
        first, second = map(as_polynomial, f.args)
        if first is not None and second is not None:
            return first + second if f.op == "add" else first * second
    return None


class _Expansion:
    """The series of the parts of an expression, each computed once."""

    def __init__(self, x: arb, count: int, fixed: Mapping[str, arb]) -> None:
        self.x, self.count, self.fixed = x, count, fixed
        self.may_cancel = x.contains(0) and not fixed
        self.known: dict[Expression, arb_series] = {}

    def of(self, f: Expression) -> arb_series:
        if f not in self.known:
            series = self.known[f] = self._computed(f)
            if f.op != "add" and not series[0].is_finite():  # a factor 0 would hide it
                raise ValueError("a part is not analytic")
        return self.known[f]

    def _series(self, coefficients: list[arb]) -> arb_series:
        return arb_series(coefficients, prec=self.count)

    def _computed(self, f: Expression) -> arb_series:
        x = self.x
        if f.rational is not None:
            return self._series([arb(f.rational)])
        if f.variables <= self.fixed.keys():
            box = {name: around(ball) for name, ball in self.fixed.items()}
            return self._series([value_range(f, box).ball if is_defined(f, box) else arb.nan()])
        if f.op == "polynomial":
            centered = arb_poly(f.polynomial)(arb_poly([x.mid(), 1]))  # sharp near multiple roots
            return self._series(centered(arb_poly([arb(0, x.rad()), 1])).coeffs()[: self.count])
        if (f.op, f.name) == ("special", "sinc"):
            return self._sinc(self.of(f.args[0]))
        if f.op not in _ANALYTIC:
            raise ValueError(f"{f.op} has no series")
        if self.may_cancel and (order := _removable_order(f)):
            # The coefficients of u/xᵐ are divided differences of u, which the ball's own enclose.
            sides = f.args[0], f.args[1].args[0]
            top, bottom = (self._series(taylor(u, x, self.count + order)[order:]) for u in sides)
            return top * bottom.inv()
        u = self.of(f.args[0])
        match f.op:
            case "add":
                return u + self.of(f.args[1])
            case "mul":
                return u * self.of(f.args[1])
            case "power" if (n := f.args[1].integer) is not None:
                return _natural_power(u.inv() if n < 0 else u, abs(n))
            case "power" if not u[0] > 0:
                raise ValueError("the base may not be positive")
            case "power":
                return (self.of(f.args[1]) * u.log()).exp()
        return getattr(u, f.op)()

    def _sinc(self, u: arb_series) -> arb_series:
        """As sinc(u) is the mean of cos(tu) over 0 < t < 1, coefficient k is at most 1/(k + 1)!."""
        if abs(u[0]) > 0.5:
            return u.sin() / u
        if (size := u[0].abs_upper()) < 1:
            # Of its own series, the terms from count + j on add at most 3·sizeʲ/j! to each.
            j, rest, wanted = 0, arb(3), u[0].rad() / 1024 + arb((1, -ctx.prec))
            while not rest < wanted:
                j, rest = j + 1, rest * size / (j + 1)
            own = [(1, 0, -1, 0)[n % 4] / arb.fac_ui(n + 1) for n in range(self.count + j)]
            shifted = arb_poly(own)(arb_poly([u[0], 1]))
            outer = [shifted[k] + arb(0, rest.upper()) for k in range(self.count)]
        else:
            outer = [arb(0, 1 / arb.fac_ui(k + 1)) for k in range(self.count)]
        return self._series(outer)(self._series([arb(0), *u.coeffs()[1:]]))


def _removable_order(f: Expression) -> int:
    """The order of a zero at the origin that cancels in the quotient f, as in sin(x)/x."""
    if not (f.op == "mul" and f.args[1].op == "power" and f.args[1].args[1].integer == -1):
        return 0
    bottom = taylor(f.args[1].args[0], arb(0), _MAX_REMOVABLE_ORDER)
    order = len(list(takewhile(arb.is_zero, bottom)))
    return order if order and all(map(arb.is_zero, taylor(f.args[0], arb(0), order))) else 0


def _natural_power(u: arb_series, n: int) -> arb_series:
    # flint's own power takes a logarithm, and so fails where u may vanish.
    if n <= 1:
        return u if n else u * 0 + 1
    half = _natural_power(u, n // 2)
    return half * half * u if n % 2 else half * half
