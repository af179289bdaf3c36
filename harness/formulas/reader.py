r"""Read mathematics as people type it: 2x^2, |x - 1|, e^-x, x sin x, \frac{1}{2}ab, √(a² + b²).

The text goes through this grammar only, never through Python. It is written by hand because much of
it refuses what has two readings, which a grammar for a parser generator cannot say.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from inspect import signature

from harness.formulas.names import refuse_unknown_names
from harness.formulas.terms import RANGED, Term, whole
from harness.formulas.tokens import ReadingError, Token, tokens
from harness.formulas.vocabulary import COMPARISONS, FUNCTIONS

MAX_NESTING = 100

_BRACKETS = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉", "|": "|"}
_BRACKETED = {"⌊": "floor", "⌈": "ceil", "|": "abs"}
_END = ""


def read(text: str) -> Term:
    """One formula, with or without a comparison."""
    reader = Reader(text)
    refuse_unknown_names(reader.tokens)
    return reader.whole_text()


class Reader:
    """Recursive descent, one method for each level of precedence from the loosest."""

    def __init__(self, text: str) -> None:
        self.tokens = deque(tokens(text))
        self.previous = self.tokens[-1]
        self.brackets: list[str] = []
        self.nesting = 0
        self.bars_left = sum(token.text == "|" for token in self.tokens)

    @property
    def next(self) -> Token:
        return self.tokens[0]

    def take(self) -> Token:
        self.previous = self.tokens.popleft() if self.next.text else self.next
        self.bars_left -= self.previous.text == "|"
        return self.previous

    def sees(self, *signs: str) -> bool:
        return self.next.kind == "sign" and self.next.text in signs

    def accept(self, *signs: str) -> str | None:
        return self.take().text if self.sees(*signs) else None

    def expect(self, *signs: str) -> str:
        if not self.sees(*signs):
            raise self.unexpected(" or ".join(map(repr, signs)) if signs[0] else "an operator")
        return self.take().text

    def unexpected(self, wanted: str) -> ReadingError:
        found = repr(self.next.text[:40]) if self.next.text else "the end"
        closes = self.sees(_END, *")]}") and (self.brackets or self.next.text)
        unbalanced = closes and not wanted.startswith("a number")
        return self.next.error(
            f"{'unbalanced brackets: ' * bool(unbalanced)}expected {wanted}, found {found}"
        )

    def ambiguous(self, *readings: str) -> None:
        raise self.next.error(f"ambiguous: add brackets, as in {' or '.join(readings)}")

    def bare_function(self) -> Term:
        """The argument of a function that is named without one."""
        raise self.unexpected(f"an argument of {self.previous.text}")

    def whole_text(self) -> Term:
        if self.sees(_END):
            raise self.next.error("the expression is empty")
        term = self.conditional()
        self.expect(_END)
        return term

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.next.error(f"nested too deeply, past the limit of {MAX_NESTING} levels")
        yield
        self.nesting -= 1

    def conditional(self) -> Term:
        value = self.disjunction()
        if not self.accept("if"):
            return value
        condition = self.disjunction()
        self.expect("else")
        with self.deeper():
            return Term("where", (condition, value, self.conditional()))

    def disjunction(self) -> Term:
        terms = [self.conjunction()]
        while self.accept("or") or (self.brackets[-1:] != ["|"] and self.accept("|")):
            terms.append(self.conjunction())
        return _joined("or", terms)

    def conjunction(self) -> Term:
        terms = [self.comparison()]
        while self.accept("and"):
            terms.append(self.comparison())
        return _joined("and", terms)

    def comparison(self) -> Term:
        if self.accept("not"):
            with self.deeper():
                return Term("not", (self.comparison(),))
        sides, signs = [self.sum()], []
        while sign := self.accept(*COMPARISONS):
            signs.append(sign)
            sides.append(self.sum())
        return Term("chain", tuple(sides), " ".join(signs)) if signs else sides[0]

    def sum(self) -> Term:
        terms: list[Term] = []
        while (sign := self.accept("+", "-")) or not terms:
            term = self.product()
            terms.append(Term("-", (term,)) if sign == "-" else term)
        return _joined("+", terms)

    def product(self) -> Term:
        factors, divisions = [self.signed()], 0
        while True:
            if self.accept("/"):
                if (divisions := divisions + 1) > MAX_NESTING:
                    raise self.next.error(f"over the limit of {MAX_NESTING} divisions in a row")
                factors = [self.quotient(_joined("*", factors), self.signed())]
                if self.factor_follows(factors[0]):
                    self.ambiguous("1/(2x)", "(1/2)x")
            elif self.accept("*"):
                factors.append(self.signed())
            elif self.factor_follows(factors[-1]):
                factors.append(self.signed())
                left, right = factors[-2:]
                if right.op == "/" and {left.op, *(arg.op for arg in right.args)} == {"number"}:
                    self.ambiguous("(2 + 1/2)", "2*(1/2)")
            else:
                return _joined("*", factors)

    def quotient(self, above: Term, below: Term) -> Term:
        if _is_differential(above) and below.op == "*" and _is_differential(below):
            raise self.previous.error("a derivative cannot be typed: write its formula")
        return Term("/", (above, below))

    def factor_follows(self, left: Term | None = None) -> bool:
        """Whether the next token starts a factor with the multiplication sign left out."""
        if self.sees("|"):  # it opens |u|, unless it closes one or means "or"
            bars = self.bars_left - self.brackets.count("|")
            is_condition = left is not None and left.is_condition
            return bars % 2 == 0 and self.brackets[-1:] != ["|"] and not is_condition
        if self.next.kind == "number":  # as in (n + 1)2^n, but not in `x 2`
            return self.previous.text in (")", "}") or self.tokens[1].text == "^"
        return self.next.kind != "sign" or self.sees(*_BRACKETS, "frac", "choose")

    def signed(self) -> Term:
        with self.deeper():
            if sign := self.accept("+", "-"):
                return self.signed() if sign == "+" else Term("-", (self.signed(),))
            base = self.factorial(self.atom())
            if not self.accept("^"):
                return base
            exponent, is_open = self.signed(), self.previous.kind != "sign"
            if is_open and exponent == whole(1) and self.sees("/"):
                self.ambiguous("x^(1/2)", "(x^1)/2")
            follows = is_open and self.next.kind == "variable" and self.next.is_joined
            if follows and base.op in ("constant", "number") and base.text not in ("pi", "10"):
                self.ambiguous("e^(2x)", "(e^2)x")
            return Term("^", (base, exponent))

    def factorial(self, term: Term) -> Term:
        if not self.accept("!"):
            return term
        if self.sees("!"):
            raise self.next.error("the double factorial is not supported")
        return Term("factorial", (term,))

    def atom(self) -> Term:
        if opening := self.accept(*_BRACKETS):
            start = self.previous
            [inside] = self.enclosed(opening, most=1)
            if inside.op == "variable" and (opening == "[" or (opening == "(" and start.is_macro)):
                raise start.error("ambiguous: write floor(x) for [x], and x - floor(x) for {x}")
            return Term(_BRACKETED[opening], (inside,)) if opening in _BRACKETED else inside
        if macro := self.accept("frac", "choose"):
            parts = self.group(), self.group()
            return self.quotient(*parts) if macro == "frac" else Term("binomial", parts)
        if self.sees("∞"):
            raise self.next.error("∞ may only end an interval in a hypothesis")
        if self.next.kind == "sign":
            raise self.unexpected("a number, a name or '('")
        token = self.take()
        if token.kind == "function":
            with self.deeper():
                return self.application(token)
        if token.kind == "variable" or (token.text == "e" and self.sees("_")):
            subscript = f"_{self.subscript()}" if self.accept("_") else ""
            return Term("variable", text=token.text + subscript)
        return Term(token.kind, text=token.text)

    def subscript(self) -> str:
        """x_1, x_{12}, x_i or x_max."""
        parts = []
        if self.accept("{"):
            while self.next.kind != "sign":
                parts.append(self.take().text)
            if not parts or not self.accept("}"):
                raise self.next.error("a subscript holds only letters or digits")
        elif self.next.kind == "sign":
            raise self.unexpected("a subscript")
        else:
            parts.append(self.take().text)
        if not "".join(parts).isalnum():
            raise self.previous.error("a subscript holds only letters or digits")
        return "".join(parts)

    def enclosed(self, opening: str, most: int | None = None) -> list[Term]:
        """What stands before the closing bracket, parted by commas."""
        self.brackets.append(opening)
        terms = [self.conditional()]
        while len(terms) != most and self.accept(","):
            terms.append(self.conditional())
        self.expect(_BRACKETS[opening])
        self.brackets.pop()
        return terms

    def group(self) -> Term:
        r"""A macro's argument, which without braces is one character: \frac12."""
        if self.next.kind == "number" and self.next.text[1:2].isdigit():
            token = self.take()
            self.tokens.appendleft(token._replace(text=token.text[1:], place=token.place + 1))
            return Term("number", text=token.text[0])
        with self.deeper():
            return self.atom()

    def application(self, token: Token) -> Term:
        r"""f(a, b), f^2(x), f 2x, \log_2 x, \sqrt[3]{x} or \sum_{k=1}^n."""
        name = token.text
        if name in RANGED and self.sees("_"):
            return self.big_operator(token)
        if name == "piecewise":
            return self.piecewise()
        if name == "sqrt" and token.is_macro:
            index = self.enclosed("[", most=1) if self.accept("[") else []
            return _root(self.group(), *index)
        base = [self.atom()] if name == "log" and self.accept("_") else []
        power = self.function_power(name) if self.accept("^") else None
        if opening := self.accept("(", "[", "{"):
            args = self.enclosed(opening)
        elif self.next.kind == "number" or self.factor_follows() or self.bar_opens():
            args = [self.open_argument(name)]
        else:
            args = [self.bare_function()]
        term = _called(token, [*args, *base])
        return Term("^", (term, power)) if power else term

    def bar_opens(self) -> bool:
        return self.sees("|") and self.tokens[1].kind != "sign"

    def function_power(self, name: str) -> Term:
        start = self.next
        if self.sees("-") or (power := self.atom()).op == "-":
            raise start.error(f"expected a whole power of {name}; write an inverse as asin or atan")
        return power

    def open_argument(self, name: str) -> Term:
        """Without brackets it runs over a product, up to the next function: sin 2x cos x."""
        factors = [self.signed()]
        while self.factor_follows(factors[-1]) and self.next.kind != "function":
            if name == "sqrt" or self.next.kind == "sign":
                self.ambiguous(f"{name}(ab)", f"{name}(a)b")
            factors.append(self.signed())
        is_halved = self.sees("/") and self.tokens[1].kind == "number"
        if is_halved and name != "sqrt" and factors[-1].op != "number":
            self.ambiguous(f"{name}(x/2)", f"{name}(x)/2")
        return _joined("*", factors)

    def big_operator(self, token: Token) -> Term:
        self.expect("_")
        limits = self.atom()
        if limits.text == "=" and self.accept("^"):
            span = (*limits.args, self.atom())
        elif limits.text == "<= <=":
            span = (limits.args[1], *limits.args[::2])
        else:
            raise token.error(rf"write the range as in \{token.text}_{{k=1}}^n")
        return _called(token, [self.product(), *span])

    def piecewise(self) -> Term:
        self.expect("(")
        cases: list[Term] = []
        while not cases or self.accept(","):
            cases += self.enclosed(self.expect("("), most=2)
            if len(cases) % 2:
                raise self.previous.error("a case is a value and a condition")
        self.expect(")")
        return Term("piecewise", tuple(cases))


def _joined(op: str, terms: Sequence[Term]) -> Term:
    return Term(op, tuple(terms)) if len(terms) > 1 else terms[0]


def _is_differential(term: Term) -> bool:
    """d, d², dx or dx², which in a quotient would cancel as a variable."""
    first = term.args[0] if term.op in ("*", "^") else term
    return first.text == "d" if first is term else _is_differential(first)


def _root(radicand: Term, index: Term | None = None) -> Term:
    if index is None:
        return Term("sqrt", (radicand,))
    return Term("^", (radicand, Term("/", (whole(1), index))))


def _called(token: Token, args: Sequence[Term]) -> Term:
    name = token.text
    if name not in RANGED:
        try:
            signature(FUNCTIONS[name]).bind(*args)
        except TypeError:
            raise token.error(f"{name} does not take {len(args)} argument(s)") from None
    elif len(args) != 4 or args[1].op != "variable":
        raise token.error(f"write {name}(term, k, first, last)")
    elif any(part.text.endswith(f"_{args[1].text}") for part in args[0].parts()):
        raise token.error("a sequence such as a_k is not supported: write its terms out")
    return Term(name, tuple(args))
