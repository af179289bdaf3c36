"""A formula as plain text, Unicode or LaTeX. Reading any of them gives the same formula back."""

from fractions import Fraction
from functools import lru_cache
from typing import Literal

from flint import fmpq

from harness.formulas.expression import Expression
from harness.formulas.terms import RANGED, Term, compared, exact, whole
from harness.formulas.tokens import GREEK

Notation = Literal["plain", "unicode", "latex"]

_LEVELS = {"or": 0, "and": 1, "not": 2, "chain": 3, "+": 4, "-": 4, "*": 5, "/": 5, "^": 7}
_SUM, _PRODUCT, _FACTOR, _ATOM = 4, 5, 6, 8
_SIGNS = {
    "unicode": {"<=": "≤", ">=": "≥", "!=": "≠", "-": "−", "*": "·", "pi": "π"},
    "latex": {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "pi": r"\pi"}
    | {"and": r"\land", "or": r"\lor", "not": r"\lnot"},
}
_GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
_LATEX_GREEK = set("αβγδεζηθικλμνξρστυφχψωΓΔΘΛΞΣΥΦΨΩ")
_LATEX_FUNCTIONS = {"exp", "log", "sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "max", "min"}
_LATEX_FORMS = {
    "/": r"\frac{{{}}}{{{}}}",
    "sqrt": r"\sqrt{{{}}}",
    "binomial": r"\binom{{{}}}{{{}}}",
    "abs": r"\left|{}\right|",
    "floor": r"\lfloor {} \rfloor",
    "ceil": r"\lceil {} \rceil",
}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def printed(formula: Term | Expression, notation: Notation = "unicode") -> str:
    term = formula if isinstance(formula, Term) else as_term(formula)
    return _Printer(notation).text(term)


class _Printer:
    def __init__(self, notation: Notation) -> None:
        self.notation, self.is_latex = notation, notation == "latex"

    def sign(self, text: str) -> str:
        return _SIGNS.get(self.notation, {}).get(text, text)

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)" if self.is_latex else f"({text})"

    def text(self, term: Term, level: float = 0) -> str:
        """In brackets if it binds more loosely than `level`."""
        own: float = _LEVELS.get(term.op, _ATOM)
        if self.is_latex:
            own = {"/": _FACTOR, "sum": _SUM + 0.5, "prod": _SUM + 0.5}.get(term.op, own)
        is_loose = own < level or (term.op == "factorial" and level == _ATOM)
        return self.bracketed(self.bare(term)) if is_loose else self.bare(term)

    def bare(self, term: Term) -> str:
        op, args = term.op, term.args
        if self.is_latex and op in _LATEX_FORMS:
            return _LATEX_FORMS[op].format(*map(self.text, args))
        match op:
            case "number" | "constant":
                return self.sign(term.text)
            case "variable":
                return self.name(term.text)
            case "or" | "and" if len(args) > 1:
                return f" {self.sign(op)} ".join(self.text(arg, _LEVELS[op] + 1) for arg in args)
            case "not":
                return f"{self.sign(op)} {self.text(args[0], _LEVELS[op])}"
            case "chain":
                signs = ["", *(f" {self.sign(sign)} " for sign in term.text.split())]
                return "".join(s + self.text(a, _SUM) for s, a in zip(signs, args, strict=True))
            case "+":
                return self.summand(args[0], "") + "".join(self.summand(a, " ") for a in args[1:])
            case "-":
                return self.summand(term, "")
            case "*":
                return self.product(args)
            case "/":
                return f"{self.text(args[0], _PRODUCT)}/{self.text(args[1], _FACTOR)}"
            case "^":
                return self.text(args[0], _ATOM) + self.exponent(args[1])
            case "factorial":
                return f"{self.text(args[0], _ATOM)}!"
            case "abs" if self.notation == "unicode" and "|" not in self.text(args[0]):
                return f"|{self.text(args[0])}|"
            case _ if self.is_latex and op in RANGED:
                body, k, low, high = self.text(args[0], _PRODUCT), *map(self.text, args[1:])
                return rf"\{op}_{{{k}={low}}}^{{{high}}} {body}"
        inside = [self.text(arg) for arg in args]
        if op == "piecewise":
            inside = [f"({a}, {b})" for a, b in zip(inside[::2], inside[1::2], strict=True)]
        if self.is_latex:
            op = f"\\{op}" if op in _LATEX_FUNCTIONS else rf"\mathrm{{{op}}}"
        return op + self.bracketed(", ".join(inside))

    def name(self, name: str) -> str:
        letter, _, subscript = name.partition("_")
        if letter in _GREEK_NAMES and self.notation == "plain":
            letter = _GREEK_NAMES[letter]
        elif letter in _LATEX_GREEK and self.is_latex:
            letter = "\\" + _GREEK_NAMES[letter].replace("eps", "varepsilon")
        is_short = len(subscript) == 1 or (subscript.isdigit() and not self.is_latex)
        return letter + (f"_{subscript}" if is_short else f"_{{{subscript}}}" * bool(subscript))

    def summand(self, term: Term, space: str) -> str:
        sign, body = (self.sign("-"), term.args[0]) if term.op == "-" else ("+" * len(space), term)
        return f"{space}{sign}{space}{self.text(body, _SUM + 0.5)}"

    def product(self, factors: tuple[Term, ...]) -> str:
        first = _PRODUCT if factors[0].op == "/" else _FACTOR
        text = self.text(factors[0], first)
        for factor in factors[1:]:
            shown = self.text(factor, _FACTOR)
            # A dot stands wherever a gap could be read in another way.
            is_plain = not shown.startswith((r"\left", r"\frac", ".", *"0123456789"))
            text += ((" " if is_plain else r" \cdot ") if self.is_latex else self.sign("*")) + shown
        return text

    def exponent(self, term: Term) -> str:
        if self.is_latex:
            return f"^{{{self.text(term)}}}"
        if self.notation == "unicode" and term.op == "number" and term.text.isdigit():
            return term.text.translate(_RAISED)
        return "^" + (self.bracketed("1") if term == whole(1) else self.text(term, _ATOM))


@lru_cache(maxsize=512)
def as_term(f: Expression) -> Term:
    """The expression as a person would write it."""
    match f.op:
        case "add" | "polynomial":
            terms = [_signed(c, factors) for c, factors in _summands(f)]
            if terms[1:] and terms[0].op == "-" and terms[-1].op != "-":
                terms.insert(0, terms.pop())  # 1 − x, rather than −x + 1
            return Term("+", tuple(terms)) if terms[1:] else terms[0] if terms else whole(0)
        case "mul" | "power":
            return _signed(*_factors(f))
        case "pi":
            return Term("constant", text="pi")
    args = tuple(map(as_term, f.args))
    if f.op in (*RANGED, "integral"):
        return Term(f.op, (args[0], Term("variable", text=f.name), *args[1:]))
    if f.op == "where":
        return Term("where", (compared(args[0], ">", whole(0)), *args[1:]))
    if f.op == "exp" and args[0] == whole(1):
        return Term("constant", text="e")
    if f.op == "root":
        return Term("root", (Term("constant", text=f.polynomial.str()), *args))
    return Term(f.name or f.op, args)


_Factors = list[tuple[Term, Expression | fmpq]]  # bases with their exponents


def _summands(f: Expression) -> list[tuple[fmpq, _Factors]]:
    if f.op == "add":
        return [summand for arg in f.args for summand in _summands(arg)]
    if f.op != "polynomial":
        return [_factors(f)]
    x, terms = Term("variable", text=f.name), enumerate(f.polynomial.coeffs())
    return [(c, [(x, fmpq(k))] * bool(k)) for k, c in terms if c][::-1]


def _factors(f: Expression) -> tuple[fmpq, _Factors]:
    if f.op == "mul":
        (a, left), (b, right) = map(_factors, f.args)
        return a * b, left + right
    if f.op == "polynomial" and len(summands := _summands(f)) <= 1:
        return summands[0] if summands else (fmpq(0), [])
    base, exponent = f.args if f.op == "power" else (f, None)
    power = fmpq(1) if exponent is None else exponent.rational
    if base.op == "rgamma" and power is not None:
        return fmpq(1), [(Term("gamma", (as_term(base.args[0]),)), -power)]
    return fmpq(1), [(as_term(base), exponent if power is None else power)]


def _signed(coefficient: fmpq, factors: _Factors) -> Term:
    above, below = (
        [whole(int(n)) if n < 10**6 else exact(Fraction(int(n)))]
        for n in (abs(coefficient.p), coefficient.q)
    )
    for base, power in factors:
        if isinstance(power, Expression):
            above.append(Term("^", (base, as_term(power))))
        else:
            (below if power < 0 else above).append(_raised(base, abs(power)))
    top, bottom = map(_product, (above, below))
    term = top if bottom == whole(1) else Term("/", (top, bottom))
    return Term("-", (term,)) if coefficient < 0 else term


def _raised(base: Term, power: fmpq) -> Term:
    if power == fmpq(1, 2):
        return Term("sqrt", (base,))
    return base if power == 1 else Term("^", (base, _signed(power, [])))


def _product(factors: list[Term]) -> Term:
    kept = [factor for factor in factors if factor != whole(1)] or [whole(1)]
    return Term("*", tuple(kept)) if kept[1:] else kept[0]
