"""z3's opinion of a goal or a system, by a translation that shares no code with the prover's."""

import pytest

from harness.bench.suites.proofs.smtlib import negation
from harness.proofs.rules.algebraic.definitions import Radical

z3 = pytest.importorskip("z3")

MILLISECONDS = 300


def has_counterexample(goal):
    """True, False, or None if z3 cannot tell."""
    return _satisfiable(z3.parse_smt2_string(negation(goal)))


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
