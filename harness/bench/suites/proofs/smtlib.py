"""The negation of a goal in SMT-LIB. It is satisfiable exactly if the goal is false."""

from flint import fmpq

from harness.formulas.expression import Expression
from harness.proofs.goal import Goal

_FORMS = {
    "add": "(+ {0} {1})",
    "mul": "(* {0} {1})",
    "abs": "(ite (> {0} 0.0) {0} (- {0}))",
    "max": "(ite (> {0} {1}) {0} {1})",
    "where": "(ite (> {0} 0.0) {1} {2})",
    "exp": "(exp {0})",
    "sin": "(sin {0})",
    "cos": "(cos {0})",
    "atan": "(arctan {0})",
    "pi": "real.pi",
    "undefined": "0.0",
}


class Unsupported(Exception):
    """The language has no such function."""


def negation(goal: Goal) -> str:
    script = _Script(goal.variables)
    for condition in (*goal.hypotheses, goal.conclusion.negated()):
        x, is_defined = script.value(condition.expression)
        script.facts += [is_defined, f"({condition.sign.replace('!=', 'distinct')} {x} 0.0)"]
    declared = (f"(declare-const x{k} Real)" for k in range(script.count))
    return "\n".join([*declared, *(f"(assert {fact})" for fact in script.facts)])


def number(x: fmpq) -> str:
    size = f"(/ {abs(x.p)}.0 {x.q}.0)"
    return f"(- {size})" if x < 0 else size


def _power(x: str, n: int) -> str:
    return f"(* {' '.join([x] * n)})" if n > 1 else x if n else "1.0"


class _Script:
    def __init__(self, names: list[str]) -> None:
        self.names, self.count = names, len(names)
        self.facts: list[str] = []
        self.known: dict[Expression, tuple[str, str]] = {}

    def value(self, f: Expression) -> tuple[str, str]:
        """With the condition under which it is defined."""
        if f not in self.known:
            self.known[f] = self._translated(f)
        return self.known[f]

    def _translated(self, f: Expression) -> tuple[str, str]:
        if f.op == "polynomial":
            x = f"x{self.names.index(f.name)}" if f.name else ""
            powers = enumerate(f.polynomial.coeffs())
            terms = " ".join(f"(* {number(c)} {_power(x, k)})" for k, c in powers if c)
            return f"(+ 0.0 {terms or '0.0'})", "true"
        pairs = [self.value(arg) for arg in f.args]
        values, domains = [x for x, _ in pairs], [domain for _, domain in pairs]
        if f.op == "where":
            domains[1:] = [_FORMS["where"].format(values[0], *domains[1:])]
        if f.op in _FORMS:
            x, own = _FORMS[f.op].format(*values), "false" if f.op == "undefined" else "true"
        elif f.op == "log":
            x, own = self._log(values[0])
        elif f.op == "power" and (exponent := f.args[1].rational) is not None:
            x, own = self._rational_power(values[0], int(exponent.p), int(exponent.q))
        elif f.op == "power":  # taken only where the base is positive
            logarithm, own = self._log(values[0])
            x = f"(exp (* {values[1]} {logarithm}))"
        else:
            raise Unsupported(f.op)
        return x, f"(and true {own} {' '.join(domains)})"

    def _fresh(self) -> str:
        self.count += 1
        return f"x{self.count - 1}"

    def _log(self, u: str) -> tuple[str, str]:
        x = self._fresh()
        self.facts.append(f"(=> (> {u} 0.0) (= (exp {x}) {u}))")
        return x, f"(> {u} 0.0)"

    def _rational_power(self, u: str, p: int, q: int) -> tuple[str, str]:
        domain = "true"
        if q > 1:
            root, domain = self._fresh(), f"(>= {u} 0.0)"
            self.facts.append(f"(=> {domain} (and (>= {root} 0.0) (= {_power(root, q)} {u})))")
            u = root
        if p < 0:
            return f"(/ 1.0 {_power(u, -p)})", f"(and {domain} (distinct {u} 0.0))"
        return _power(u, p), domain
