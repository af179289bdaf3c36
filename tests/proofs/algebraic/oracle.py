"""z3's opinion of a goal or a system, by a translation that shares no code with the prover's."""

import pytest

from harness.proofs.rules.algebraic.definitions import Radical

z3 = pytest.importorskip("z3")

MILLISECONDS = 300


def has_counterexample(goal):
    """True, False, or None if z3 cannot tell."""
    facts = []
    for condition in (*goal.hypotheses, goal.conclusion.negated()):
        x, defined = _value(condition.expression, facts)
        facts += [defined, {">=": x >= 0, ">": x > 0, "=": x == 0, "!=": x != 0}[condition.sign]]
    return _satisfiable(facts)


def has_solution(system):
    names = [z3.Real(name) for name in system.ring.names()]

    def value(p):
        monomials = (
            [x for x, n in zip(names, m, strict=True) for _ in range(n)] for m in p.monoms()
        )
        terms = (z3.Product(_number(c), *m) for c, m in zip(p.coeffs(), monomials, strict=True))
        return z3.Sum(_number(0), *terms)

    facts = []
    for c in system.constraints:
        x = z3.Product(_number(1), *(value(f) for f, n in c.powers for _ in range(n)))
        facts.append(z3.Or(*([x == 0, x > 0, x < 0][s] for s in c.signs)))
    for d in system.definitions:
        x = names[d.variable]
        facts.append(value(d.equation(system.ring)) == 0)
        if isinstance(d, Radical):
            facts += [x >= 0, value(d.bottom) != 0]
        else:
            facts += [x >= _number(d.root.low), x <= _number(d.root.high)]
    return _satisfiable(facts)


def _satisfiable(facts):
    solver = z3.Solver()
    solver.set(timeout=MILLISECONDS)
    solver.add(*facts)
    return {"sat": True, "unsat": False}.get(str(solver.check()))


def _number(x):
    return z3.RealVal(str(x))


def _power(x, n):
    return z3.Product(_number(1), *[x] * n)


def _value(f, facts):
    """The value, and the condition under which it is defined."""
    if f.op == "polynomial":
        terms = enumerate(f.polynomial.coeffs())
        return z3.Sum(
            _number(0), *(_number(c) * _power(z3.Real(f.name), k) for k, c in terms)
        ), z3.BoolVal(True)
    if f.op == "undefined":
        return _number(0), z3.BoolVal(False)
    values, defined = zip(*(_value(arg, facts) for arg in f.args), strict=True)
    u, w = values[0], values[-1]
    if f.op == "where":
        return z3.If(u > 0, values[1], w), z3.And(defined[0], z3.If(u > 0, *defined[1:]))
    if f.op != "power":
        results = {
            "add": u + w,
            "mul": u * w,
            "abs": z3.If(u > 0, u, -u),
            "max": z3.If(u > w, u, w),
        }
        return results[f.op], z3.And(*defined)
    p, q = int(f.args[1].rational.p), int(f.args[1].rational.q)
    if q > 1:
        root = z3.FreshReal()
        facts.append(z3.Implies(u >= 0, z3.And(root >= 0, _power(root, q) == u)))
        u, defined = root, (*defined, u >= 0)
    if p < 0:
        return 1 / _power(u, -p), z3.And(*defined, u != 0)
    return _power(u, p), z3.And(*defined)
