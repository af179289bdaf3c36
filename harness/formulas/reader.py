"""Read mathematics as people type it: 2x^2, |x - 1|, e^-x, x sin x, 1 if 0 < x < 1 else 0.

The text goes through this grammar only, never through Python.
"""

import re
from collections import deque
from collections.abc import Iterator
from difflib import get_close_matches
from fractions import Fraction

from harness.formulas import vocabulary
from harness.formulas.expression import Expression, X, number
from harness.formulas.vocabulary import COMPARISONS, CONSTANTS, FUNCTIONS

MAX_LENGTH = 20_000
MAX_DECIMAL_PLACES = 4000

_SYMBOLS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "≤": "<=", "≥": ">="}
    | {"π": " pi ", "√": " sqrt ", "[": "(", "]": ")", "{": "(", "}": ")"}
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE](?P<exponent>[-+]?[0-9]+))?)"
    r"|(?:(?:np|numpy|math|sympy|sp)\.)?(?P<name>[^\W\d]\w*)|\*\*|[<>=!]=|\S"
)
_KEYWORDS = ("if", "else", "and", "or")
_KNOWN = sorted([*FUNCTIONS, *CONSTANTS, "piecewise", "x"], key=len, reverse=True)
_END = ""


def read(text: str) -> Expression:
    """The expression that the text spells. Decimals are exact."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"the expression is longer than the limit of {MAX_LENGTH} characters")
    if not text.strip():
        raise ValueError("the expression is empty")
    reader = _Reader(deque([*_tokens(text), _END]))
    try:
        expression = reader.conditional()
    except RecursionError:
        raise ValueError("the expression is nested too deeply") from None
    reader.expect(_END)
    return expression


def _tokens(text: str) -> Iterator[str]:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda run: f"^{run[0].translate(_SUPERSCRIPTS)} ", text)
    for match in _TOKEN.finditer(text.translate(_SYMBOLS)):
        if match["name"]:
            yield from _names(match["name"])
        elif match["number"] and len(match[0]) + _places(match["exponent"]) > MAX_DECIMAL_PLACES:
            raise ValueError(f"a number is past the limit of {MAX_DECIMAL_PLACES} decimal places")
        else:
            yield {"**": "^", "&": "and", "~": "not"}.get(match[0], match[0])


def _places(exponent: str | None) -> float:
    return abs(float(exponent or 0))


def _names(word: str) -> list[str]:
    """The names in a word: itself, or a run such as `xsinx` with the spaces left out."""
    name = word.lower().replace("_", "")
    if name in _KNOWN or name in _KEYWORDS or (len(word) == 1 and word.isalpha()):
        return [name]
    parts = re.findall("|".join(_KNOWN), name)
    if "".join(parts) == name and "x" in parts:
        return parts
    raise unknown_name(word)


def unknown_name(name: str) -> ValueError:
    """The error for a name outside the vocabulary, with the nearest one inside."""
    nearest = get_close_matches(name.lower(), _KNOWN, n=1, cutoff=0.7)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return ValueError(f"unknown name {name[:40]!r} in the expression{hint}")


def second_variable(first: str, second: str) -> ValueError:
    """The error for an expression in more than one variable."""
    if second == "x":
        first, second = second, first
    return ValueError(
        f"expected one variable, but found a second variable {second!r} with {first!r}"
    )


def _is_number(token: str) -> bool:
    return bool(re.match(r"\.?[0-9]", token))


class _Reader:
    """Recursive descent, one method for each level of precedence from the loosest."""

    def __init__(self, tokens: deque[str]) -> None:
        self.tokens = tokens
        self.variable: str | None = None
        self.inside_bars = False

    def accept(self, *options: str) -> str | None:
        return self.tokens.popleft() if self.tokens[0] in options else None

    def expect(self, token: str) -> None:
        if self.accept(token) is None:
            raise self.unexpected(repr(token) if token else "an operator")

    def unexpected(self, wanted: str) -> ValueError:
        found = repr(self.tokens[0][:40]) if self.tokens[0] else "its end"
        return ValueError(f"cannot read the expression: expected {wanted}, found {found}")

    def conditional(self) -> Expression:
        value = self.disjunction()
        if not self.accept("if"):
            return value
        condition = self.disjunction()
        self.expect("else")
        return vocabulary.where(condition, value, self.conditional())

    def disjunction(self) -> Expression:
        terms = [self.conjunction()]
        while self.accept("or") or (not self.inside_bars and self.accept("|")):
            terms.append(self.conjunction())
        return vocabulary.any_of(*terms)

    def conjunction(self) -> Expression:
        terms = [self.comparison()]
        while self.accept("and"):
            terms.append(self.comparison())
        return vocabulary.all_of(*terms)

    def comparison(self) -> Expression:
        if self.accept("not"):
            return vocabulary.negation(self.comparison())
        left, links = self.sum(), []
        while sign := self.accept(*COMPARISONS):
            right = self.sum()
            links.append(COMPARISONS[sign](left, right))
            left = right
        return vocabulary.all_of(*links) if links else left

    def sum(self) -> Expression:
        value = self.product()
        while sign := self.accept("+", "-"):
            value = value + self.product() if sign == "+" else value - self.product()
        return value

    def product(self) -> Expression:
        value = self.signed()
        while True:
            if self.accept("/"):
                value = value / self.signed()
            elif self.accept("*") or self.factor_follows(value):
                value = value * self.signed()
            else:
                return value

    def factor_follows(self, left: Expression) -> bool:
        """Whether the next token starts a factor with the multiplication sign left out."""
        token = self.tokens[0]
        if token == "|":  # it opens |u|, unless it closes one or means "or"
            paired = self.tokens.count("|") % 2 == 0
            return paired and not self.inside_bars and not vocabulary.is_condition(left)
        return token == "(" or (token[:1].isalpha() and token not in _KEYWORDS)

    def signed(self) -> Expression:
        if sign := self.accept("+", "-"):
            return self.signed() if sign == "+" else -self.signed()
        base = self.atom()
        return base ** self.signed() if self.accept("^") else base

    def atom(self) -> Expression:
        token = self.tokens[0]
        if self.accept("("):
            return self.enclosed(")")
        if self.accept("|"):
            return vocabulary.absolute(self.enclosed("|"))
        if _is_number(token):
            return number(Fraction(self.tokens.popleft()))
        if not token[:1].isalpha() or token in ("if", "else"):
            raise self.unexpected("a number, a name or '('")
        self.tokens.popleft()
        if token in CONSTANTS:
            return CONSTANTS[token]
        if token == "piecewise":
            return self.piecewise()
        if token in FUNCTIONS:
            return self.application(token)
        if token not in ("x", "t", "z", self.variable) and self.tokens[0] == "(":
            raise unknown_name(token)
        return self.named_variable(token)

    def named_variable(self, name: str) -> Expression:
        if self.variable not in (None, name):
            raise second_variable(str(self.variable), name)
        self.variable = name
        return X

    def enclosed(self, *closers: str) -> Expression:
        """An expression and the token that closes it."""
        outside, self.inside_bars = self.inside_bars, closers == ("|",)
        value = self.conditional()
        self.inside_bars = outside
        if closers:
            self.expect(*closers)
        return value

    def application(self, name: str) -> Expression:
        """f(a, b), f^2(x), f 2x, or f alone, which stands for f(x)."""
        if self.accept("^"):
            power = self.tokens[0]
            if not (power.isascii() and power.isdigit()):
                raise self.unexpected(f"a whole power of {name}")
            self.tokens.popleft()
            return self.application(name) ** int(power)
        if self.accept("("):
            args = [self.enclosed()]
            while self.accept(","):
                args.append(self.enclosed())
            self.expect(")")
            return vocabulary.call(name, *args)
        if not (_is_number(self.tokens[0]) or self.factor_follows(X)):
            return vocabulary.call(name, self.named_variable(self.variable or "x"))
        argument = self.signed()
        while self.factor_follows(argument) and self.tokens[0] not in FUNCTIONS:
            argument = argument * self.signed()
        return vocabulary.call(name, argument)

    def piecewise(self) -> Expression:
        self.expect("(")
        cases: list[tuple[Expression, Expression]] = []
        while not cases or self.accept(","):
            self.expect("(")
            cases.append((self.enclosed(","), self.enclosed(")")))
        self.expect(")")
        return vocabulary.piecewise(*cases)
