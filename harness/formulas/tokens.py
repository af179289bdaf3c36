"""Plain text, Unicode and LaTeX as one stream of tokens, each of which knows its place."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from harness.formulas.vocabulary import USUAL_NAMES

MAX_LENGTH = 20_000
MAX_DECIMAL_PLACES = 4000

_GREEK_NAMES = (
    "alpha beta gamma delta eps zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK |= {name.title(): letter.upper() for name, letter in GREEK.items()}
_LETTERS = GREEK | {"epsilon": "ε", "ell": "l", "lam": "λ", "Pi": "π", "PI": "π"}

KEYWORDS = {"if", "else", "and", "or", "not", "in", "for", "all", "is", "are"}
ADJECTIVES = {"integer", "natural", "real", "positive", "negative", "nonnegative", "even", "odd"}
_SYNONYMS = {
    "∞": "inf infty infinity oo",
    "for": "forall given whenever when with assuming",
    "all": "every any each",
    "integer": "integers int",
    "real": "reals",
    "<=": "le leq leqslant leqq ≤ ⩽ ≦",
    ">=": "ge geq geqslant geqq ≥ ⩾ ≧",
    "<": "lt",
    ">": "gt",
    "!=": "ne neq ≠",
    "=": "==",
    "=>": "implies Rightarrow Longrightarrow ⇒ ⟹",
    "^": "**",
    "-": "− – ‐ ‑",
    "*": "cdot times ast × · ⋅ ∗ ∙",
    "/": "div ÷ ⁄ ∕",
    "|": "vert lvert rvert mid ∣",
    "(": "lbrace",
    ")": "rbrace",
    "⌊": "lfloor",
    "⌋": "rfloor",
    "⌈": "lceil",
    "⌉": "rceil",
    "...": "dots ldots cdots",
    "frac": "frac dfrac tfrac cfrac nicefrac",
    "choose": "binom dbinom tbinom",
    "and": "land wedge & ∧",
    "or": "lor vee ∨",
    "not": "lnot neg ~ ¬",
    "in": "∈",
    ",": ";",
}
_SIGNS = {word: sign for sign, words in _SYNONYMS.items() for word in words.split()}
_SIGNS |= {"∀": "for", "∑": "sum", "∏": "prod"}
# In plain text these would be products of variables, so they need their backslash.
_SPOKEN = {"∞", "for", "all", "integer", "real"}
_FUNCTIONS = USUAL_NAMES | {"sum": "sum", "prod": "prod", "product": "prod"}
_FUNCTIONS |= {"piecewise": "piecewise"}
_ONLY_WITH_BRACKETS = {"eq", "ne", "and", "or", "not", "where", "gamma"}
_PREFIXES = sorted(
    [*(_FUNCTIONS.keys() - _ONLY_WITH_BRACKETS), "pi", *(n for n in _LETTERS if len(n) > 2)],
    key=len,
    reverse=True,
)

_LAYOUT = (
    r"\s+|\$|\\[][(),;:! \\]|\\(?:label|tag|begin|end|hspace)\*?\{[^}]*\}|\\(?:left|right)\."
    r"|\\(?:left|right|[bB]igg?[lrm]?|q?quad|(?:display|text)style|(?:no)?limits|nonumber"
    r"|notag|rm)(?![a-zA-Z])|&(?=\s*(?:[<>=]|\\[lg]e))|(?:np|numpy|math|sympy|sp)\.(?=[a-zA-Z])"
)
_TOKEN = re.compile(
    rf"(?P<layout>{_LAYOUT})"
    r"|(?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE](?P<exponent>[-+]?[0-9]+))?)"
    r"|(?P<operator>\\mathbb\s*(?:\{\s*[EPV]\s*\}|[EPV])|\\int(?![a-zA-Z])|∫)"
    r"|\\(?:operatorname\*?|text(?:rm|it)?|math(?:rm|bb|bf|it|sf)|mbox)\s*(?:\{(?P<text>[^}]*)\})?"
    r"|\\(?P<macro>[a-zA-Z]+|[{}])|(?P<word>[a-zA-Z][a-zA-Z0-9_]*|[Α-Ωα-ω][0-9]*(?:_[0-9]+)?)"
    r"|\*\*|[<>=!]=|=>|\.\.\.|\S"
)
_BRACKET = re.compile(r"\s{0,20}(\\left|\\big\w?)?\s{0,20}\(")


class ReadingError(ValueError):
    """Text that is no formula, or has two readings."""


class Token(NamedTuple):
    kind: Literal["number", "variable", "constant", "function", "sign"]
    text: str
    source: str
    place: int
    word: str = ""  # the run of letters that the token is cut from
    is_macro: bool = False
    is_joined: bool = False  # no space comes before it

    def error(self, cause: str) -> ReadingError:
        """One line that shows the place."""
        start = max(0, self.place - 24)
        before, after = self.source[start : self.place], self.source[self.place : self.place + 24]
        shown = f"{'…' * bool(start)}{before}▸{after}{'…' * (len(self.source) > self.place + 24)}"
        shown = "".join(c if c.isprintable() else " " for c in shown)
        return ReadingError(f'{cause}, at column {self.place + 1} of "{shown}"')


def tokens(source: str) -> list[Token]:
    """Ends with a token whose text is empty."""
    if len(source) > MAX_LENGTH:
        raise ReadingError(f"the text is longer than the limit of {MAX_LENGTH} characters")
    text, places = _flattened(source)
    found = list(_scan(text, places, source))
    if found and found[-1].text in (".", ","):  # a formula may end a sentence
        found.pop()
    return [*found, Token("sign", "", source, len(source))]


def _flattened(source: str) -> tuple[str, Sequence[int]]:
    """Without raised, lowered and styled characters, and with the place that each came from."""
    if source.isascii():
        return source, range(len(source))
    pieces, level = [], ""
    for place, character in enumerate(source):
        style = unicodedata.decomposition(character).partition(" ")[0]
        plain = unicodedata.normalize("NFKC", character)
        plain = "" if unicodedata.category(character) == "Cf" else plain
        opening = {"<super>": "^{", "<sub>": "_{"}.get(style, "")
        if style == "<fraction>":
            plain = f"({plain})"
        change = "}" * bool(level) + opening if opening != level else ""
        pieces += [(c, place) for c in change + plain]
        level = opening
    pieces += [("}", len(source))] * bool(level)
    return "".join(c for c, _ in pieces), [place for _, place in pieces]


def _scan(text: str, places: Sequence[int], source: str) -> Iterator[Token]:
    is_joined = False
    for match in _TOKEN.finditer(text):
        token = Token("sign", match[0], source, places[match.start()], is_joined=is_joined)
        is_joined = not match["layout"]
        has_bracket = bool(_BRACKET.match(text, match.end()))
        if match["number"]:
            if len(match[0]) + abs(float(match["exponent"] or 0)) > MAX_DECIMAL_PLACES:
                raise token.error(f"a number is past the limit of {MAX_DECIMAL_PLACES} places")
            yield token._replace(kind="number")
        elif match["operator"] or source.startswith(("𝔼", "ℙ"), token.place):
            raise token.error("an integral, an expectation or a probability cannot be typed")
        elif match["text"] is not None:
            after = "(" * has_bracket
            inner = list(_scan(match["text"] + after, places[match.start("text") :], source))
            if "operatorname" in match[0] and any(part.kind == "variable" for part in inner):
                raise token.error(f"unknown function {match['text'][:40]!r}")
            yield from inner[: -1 if after else None]
        elif match["macro"]:
            yield _macro(token._replace(text=match["macro"], is_macro=True), has_bracket)
        elif match["word"]:
            yield from _word(token, has_bracket)
        elif match[0] == "√":
            yield token._replace(kind="function", text="sqrt")
        elif not match["layout"] and not match[0][1:].strip().rstrip("*").isalpha():  # not a font
            yield _sign(token)


def _sign(token: Token) -> Token:
    text = _SIGNS.get(token.text, token.text)
    return token._replace(text=text, kind="function" if text in ("sum", "prod") else "sign")


def _macro(token: Token, has_bracket: bool) -> Token:
    name = token.text.removeprefix("var")
    if name in _LETTERS:
        return _letter(token, _LETTERS[name], has_bracket)
    if name in _SIGNS or name == "in":
        return _sign(token)
    if name in _FUNCTIONS:
        return token._replace(kind="function", text=_FUNCTIONS[name])
    if name in ("{", "}"):
        return token._replace(text="(" if name == "{" else ")")
    raise token.error(f"unknown macro \\{token.text[:40]}")


def _letter(token: Token, letter: str, has_bracket: bool) -> Token:
    if has_bracket and letter in ("Γ", "Φ"):
        return token._replace(kind="function", text="gamma" if letter == "Γ" else "normcdf")
    if letter in ("e", "π"):
        return token._replace(kind="constant", text="e" if letter == "e" else "pi")
    return token._replace(kind="variable", text=letter)


def _word(token: Token, has_bracket: bool) -> Iterator[Token]:
    word = token.text
    name = word.lower().replace("_", "")
    if name in _FUNCTIONS and (has_bracket or name not in _ONLY_WITH_BRACKETS) and word[-1] != "_":
        is_infix = word in KEYWORDS  # as in `a and (b or c)`
        yield token._replace(kind="sign" if is_infix else "function", text=_FUNCTIONS[name])
    elif name in ("true", "false"):
        yield token._replace(kind="constant", text=name)
    elif word in KEYWORDS | ADJECTIVES:
        yield token
    elif _SIGNS.get(name) in _SPOKEN or word == "where":
        yield token._replace(text=_SIGNS.get(name, "for"))
    else:
        yield from _run(token, has_bracket)


def _run(token: Token, has_bracket: bool) -> Iterator[Token]:
    """A word such as `ab`, `xsinx` or `x_1y_2` as its names."""
    word = rest = token.text
    while rest:
        here = token._replace(place=token.place + len(word) - len(rest), word=word)
        here = here._replace(is_joined=token.is_joined or rest != word)
        if not rest[0].isalpha():
            name = re.match(r"_|[0-9]+", rest)[0]  # type: ignore[index]
            yield here._replace(kind="sign" if name == "_" else "number", text=name)
        else:
            stem = re.match(r"[^\W\d_]+", rest)[0]  # type: ignore[index]
            known = (prefix for prefix in _PREFIXES if rest.startswith(prefix))
            name = stem if stem in _LETTERS else next(known, rest[0])
            if name in _FUNCTIONS and name not in _LETTERS:
                yield here._replace(kind="function", text=_FUNCTIONS[name])
            else:
                yield _letter(here, _LETTERS.get(name, name), has_bracket and name == rest)
                if rest[len(name) :][:1].isdigit():
                    yield here._replace(text="_")
        rest = rest[len(name) :]
