"""Goals that together say that an expression is defined."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from harness.formulas.expression import (
    BINDERS,
    ZERO,
    Expression,
    apply,
    fresh_name,
    substituted,
    variable,
)
from harness.proofs.certificate import require
from harness.proofs.goal import Condition, Goal


def is_whole(f: Expression, integers: Collection[str]) -> bool:
    """Whether its form shows that f is an integer wherever it is defined."""
    if f.op == "polynomial":
        return f.polynomial.denom() == 1 and f.variables <= set(integers)
    return f.op == "floor" or (
        f.op in ("add", "mul") and all(is_whole(a, integers) for a in f.args)
    )


def definedness(context: Goal, f: Expression, known: Collection[Expression] = ()) -> Iterator[Goal]:
    """If these hold, f is defined wherever the hypotheses hold and the `known` parts are defined.

    Each goal speaks only of points where its own expression is defined. That is all points, by
    induction on the tree, since the goals for its parts are among these.
    """
    if f in known:
        return
    if f.op == "where":
        test, positive, otherwise = f.args
        yield from definedness(context, test, known)
        yield from definedness(context.given(Condition(test, ">")), positive, known)
        yield from definedness(context.given(Condition(-test, ">=")), otherwise, known)
        return
    for arg in f.args[f.op in BINDERS :]:
        yield from definedness(context, arg, known)
    if f.op in ("sum", "prod"):
        term, low, high = f.args
        require(all(is_whole(end, context.integers) for end in (low, high)), "ends must be whole")
        k = variable(fresh_name(f.name, f.variables.union(context.variables)))
        inside = context.given(Condition(k - low, ">="), Condition(high - k, ">="))
        inside = replace(inside, integers=context.integers | k.variables)
        yield from definedness(inside, substituted(term, {f.name: k}), known)
    elif condition := _domain(f, context.integers):
        yield replace(context, conclusion=condition)


def _domain(f: Expression, integers: Collection[str]) -> Condition | None:
    """Enough for the primitive to be defined, given that its arguments are."""
    if f.op == "log":
        return Condition(f.args[0], ">")
    if f.op == "asin":
        return Condition(1 - f.args[0] ** 2, ">=")
    if f.op in ("undefined", "opaque", "special", *BINDERS):
        return Condition(ZERO, ">")
    if f.op != "power":
        return None
    base, exponent = f.args
    if exponent.integer is not None:
        return Condition(base, "!=") if exponent.integer < 0 else None
    if is_whole(exponent, integers) and not (base.rational or 0) > 0:
        return Condition(apply("max", exponent + 1, base**2), ">")
    return Condition(base, ">=" if (exponent.rational or 0) > 0 else ">")
