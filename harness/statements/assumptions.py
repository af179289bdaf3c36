"""What a statement takes for granted by being meant wherever both sides are defined."""

from collections.abc import Iterator

from flint import arb, ctx

from harness.formulas.printing import printed
from harness.formulas.ranges import INFINITY, Interval, NotRealError, around, value_range
from harness.formulas.terms import RANGED, Term, compared, whole
from harness.proofs.bounds import Bounds, bounds
from harness.proofs.goal import Condition
from harness.proofs.rules.definedness import is_whole
from harness.statements.statement import Statement, condition

_ZERO, _ONE = whole(0), whole(1)
_LOGARITHMS = ("log", "log2", "log10")
_DENOMINATORS = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin"}
_HAIR = arb(2) ** -400  # inside an open end; this only decides what is worth a mention


def assumptions(statement: Statement) -> list[str]:
    """Those that the hypotheses do not plainly give."""
    goal = statement.goals[0]
    terms = (statement.conclusion, *statement.hypotheses)
    needs = dict.fromkeys(need for term in terms for need in _needs(term, statement))
    with ctx.workprec(512):
        box = {name: _interval(b) for g in statement.goals for name, b in bounds(g).items()}
        open_needs = [n for n in needs if not _is_plain(condition(n), box, goal.hypotheses)]
    implied = sorted(statement.integers.difference(statement.declared_integers))
    return [*(f"{name} ∈ ℤ" for name in implied), *map(printed, open_needs)]


def _needs(term: Term, statement: Statement) -> Iterator[Term]:
    if term.op in RANGED:  # its term has a variable of its own
        yield from (
            n for n in _needs(term.args[0], statement) if term.args[1].text not in n.variables
        )
        return
    if term.op in ("where", "piecewise"):
        return
    for arg in term.args:
        yield from _needs(arg, statement)
    if not term.variables or not term.args:
        return
    u, v = term.args[0], term.args[-1]
    if term.op in _LOGARITHMS:
        yield from (compared(arg, ">", _ZERO) for arg in term.args)
    elif term.op in ("/", "sinc", "coth", "csch"):
        yield compared(v, "!=", _ZERO)
    elif term.op in _DENOMINATORS:
        yield compared(Term(_DENOMINATORS[term.op], (u,)), "!=", _ZERO)
    elif term.op in ("asin", "acos", "atanh"):
        yield compared(Term("abs", (u,)), "<" if term.op == "atanh" else "<=", _ONE)
    elif term.op in ("sqrt", "acosh", "log1p"):
        least = {"sqrt": 0, "acosh": 1, "log1p": -1}[term.op]
        yield compared(u, ">" if least < 0 else ">=", whole(least))
    elif term.op in ("gamma", "factorial", "binomial"):
        pole = _ZERO if term.op == "gamma" else whole(-1)
        yield Term("or", (compared(u, ">", pole), compared(u, "!=", Term("floor", (u,)))))
    elif term.op in ("^", "pow"):
        exponent = v.expression
        if not is_whole(exponent, statement.integers):
            yield compared(u, ">" if (exponent.rational or 0) < 0 else ">=", _ZERO)
        elif (exponent.rational or 0) < 0:
            yield compared(u, "!=", _ZERO)


def _interval(b: Bounds) -> Interval:
    low = around(b.low.ball + _HAIR * b.low.is_open).high if b.low else -INFINITY
    high = around(b.high.ball - _HAIR * b.high.is_open).low if b.high else INFINITY
    return Interval(low, max(low, high))


def _is_plain(need: Condition, box: dict[str, Interval], given: tuple[Condition, ...]) -> bool:
    if any(h.expression is need.expression and h.sign in (need.sign, ">") for h in given):
        return True
    try:
        low, high = value_range(need.expression, box)
    except NotRealError:
        return False
    return bool(low > 0 or (need.sign == ">=" and low >= 0) or (need.sign == "!=" and high < 0))
