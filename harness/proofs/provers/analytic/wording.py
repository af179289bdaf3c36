"""Expressions, boxes and failures in words."""

from flint import arb

from harness.formulas.expression import Expression, combined, parts, rewritten, variable
from harness.formulas.printing import printed
from harness.proofs.goal import Goal
from harness.proofs.rules.analytic.normal_form import Form
from harness.proofs.rules.analytic.regions import Region, Span

SYMBOLS = {">=": "≥", ">": ">", "=": "=", "!=": "≠"}

_UNSUPPORTED = {"sum": "a sum", "prod": "a product", "integral": "an integral"}
_NARROW = 0.01
_LONGEST_END = 16


def shown(f: Expression) -> str:
    return printed(rewritten(f, _as_power))


def _as_power(f: Expression) -> Expression:
    """exp(v·log u) as uᵛ."""
    factors = [f.args[0]] if f.op == "exp" else []
    while product := next((each for each in factors if each.op == "mul"), None):
        factors.remove(product)
        factors += product.args
    logarithms = [each for each in factors if each.op == "log"]
    if len(logarithms) != 1:
        return f
    factors.remove(logarithms[0])
    return logarithms[0].args[0] ** combined("mul", factors)


def factored(form: Form, signs: tuple[int, ...]) -> Expression:
    """With each factor given the sign that makes it positive."""
    pairs = zip(form.factors, signs, strict=True)
    factors = [form.ring.write(p * sign) ** k for (p, k), sign in pairs]
    return combined("mul", factors) * abs(form.constant)


def _end(end: Expression) -> str:
    text = printed(end)
    return text if len(text) <= _LONGEST_END else _rounded(Span("", (end, None)).hull.low)


def _rounded(x: arb) -> str:
    return x.mid().str(6, radius=False).replace("-", "−")


def span_text(span: Span) -> str:
    (low, high), name = span.ends, printed(variable(span.name))
    below, above = ("≤" if closed else "<" for closed in span.closed)
    if high is not None:
        return ("" if low is None else f"{_end(low)} {below} ") + f"{name} {above} {_end(high)}"
    return f"all {name}" if low is None else f"{name} {'≥' if span.closed[0] else '>'} {_end(low)}"


def range_text(goal: Region) -> str:
    names = frozenset().union(*(c.expression.variables for c in goal.conditions))
    spans = [span_text(span) for span in goal.box if span.name in names]
    return f" for {', '.join(spans)}" if spans else ""


def hypotheses_text(goal: Region) -> str:
    given = [f"{shown(h.expression)} {SYMBOLS[h.sign]} 0" for h in goal.hypotheses]
    return f", where {' and '.join(given)}" if given else ""


def obstacle(goal: Goal, left_over: Region | None) -> str:
    """Why there is no proof."""
    nodes = [node for node in parts(goal.conclusion.expression) if node.varies]
    for node in nodes:
        if node.op in ("special", "opaque", *_UNSUPPORTED):
            return f"only the values of {_UNSUPPORTED.get(node.op, node.name)} are supported here"
    if not goal.variables:
        return "the two sides could be neither told apart nor shown to be the same"
    box = left_over.box if left_over else ()
    spans = [
        _place(span) for span in box if span.name in goal.variables and span.ends != (None, None)
    ]
    reason = f"no proof was found for {', '.join(spans)}" if spans else "no proof was found"
    has_gamma = any(node.op == "rgamma" for node in nodes)
    return reason + "; the gamma function is only enclosed, never differentiated" * has_gamma


def _place(span: Span) -> str:
    low, high = span.hull
    if not high - low < _NARROW * max(abs(low), arb(1)) or None in span.ends:
        return span_text(span)
    near = min(span.ends, key=lambda end: len(_end(end)))  # type: ignore[arg-type]
    return f"{printed(variable(span.name))} near {_end(near)}"  # type: ignore[arg-type]
