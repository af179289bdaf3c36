"""Reads a statement and its hypotheses: `a, b > 0`, `x in (0, 1]`, `n a positive integer`."""

from collections.abc import Iterable, Iterator, Sequence

from harness.formulas.names import refuse_unknown_names
from harness.formulas.reader import Reader
from harness.formulas.terms import RANGED, Term, compared, whole, within_limits
from harness.formulas.tokens import ADJECTIVES, ReadingError, Token
from harness.formulas.vocabulary import COMPARISONS
from harness.statements.statement import Statement, conjuncts

MAX_VARIABLES = 100
MAX_HYPOTHESES = 500

_ZERO, _TWO = whole(0), whole(2)
_SETS = {"Z": ["integer"], "N": ["natural"], "R": ["real"]}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "natural": ">="}
_SET_MARKS = {"+": "positive", ">": "positive", "*": "positive", ">=": "nonnegative"}


def read_statement(text: str, given: str | Iterable[str] = ()) -> Statement:
    """Raises a ReadingError, which is a ValueError, with the cause and its place."""
    texts = [text, *([given] if isinstance(given, str) else given)]
    for each in texts:
        if not isinstance(each, str):
            raise ReadingError(f"a statement or a hypothesis is text, not {each!r:.60}")
    if len(texts) > MAX_HYPOTHESES:
        raise ReadingError(f"there are more than the limit of {MAX_HYPOTHESES} hypotheses")
    first, *others = readers = [_StatementReader(each) for each in texts]
    refuse_unknown_names(token for reader in readers for token in reader.tokens)
    conclusion, facts = first.statement()
    facts += [fact for reader in others for fact in reader.whole_hypothesis()]
    statement = Statement(
        conclusion,
        tuple(dict.fromkeys(fact for fact in facts if fact.op not in ("integer", "real"))),
        tuple(dict.fromkeys(fact.args[0].text for fact in facts if fact.op == "integer")),
    )
    _validate(statement, facts, [token for reader in readers for token in reader.all_tokens])
    return statement


def _validate(statement: Statement, facts: Sequence[Term], tokens: Sequence[Token]) -> None:
    if len(statement.variables) > MAX_VARIABLES:
        raise ReadingError(f"there are more than the limit of {MAX_VARIABLES} variables")
    spelled = (t for t in tokens if t.kind == "function" and t.text == "gamma" and not t.is_macro)
    for token in spelled if "γ" in statement.variables else ():
        if token.source.startswith("gamma", token.place):
            raise token.error("ambiguous: gamma is also a variable; write gamma*(…) or Gamma(…)")
    if _has_imaginary_unit(statement, facts):
        token = next(t for t in tokens if t.text == "i")
        raise token.error("complex numbers cannot be typed; for a variable, add `i real`")
    for term in (statement.conclusion, *statement.hypotheses):
        for index in {part.args[1].text for part in term.parts() if part.op in RANGED}:
            if index in term.variables:
                token = next(t for t in reversed(tokens) if t.text == index.partition("_")[0])
                raise token.error(f"ambiguous: {index} is also used outside its sum; add brackets")
        try:
            within_limits(term)
        except ValueError as error:
            raise ReadingError(str(error)) from None


def _has_imaginary_unit(statement: Statement, facts: Sequence[Term]) -> bool:
    """An i of which nothing is said, and which is not one of a run of letters."""
    described = {name for fact in facts for name in fact.variables}
    is_alone = {"h", "i", "j"}.intersection(statement.variables) == {"i"}
    return is_alone and "i" not in described.union(statement.integers)


class _StatementReader(Reader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.all_tokens = list(self.tokens)

    def statement(self) -> tuple[Term, list[Term]]:
        """C, `C for H`, `for H: C`, or `H => C`."""
        facts = []
        if self.sees("for") or any(token.text == "=>" for token in self.tokens):
            facts = self.hypotheses()
            self.expect("=>", ":")
        start = self.next
        if self.sees(""):
            raise start.error("the statement is empty")
        conclusion = self.disjunction()
        if not conclusion.is_condition:
            if not self.sees("", ",", "for", "if"):
                self.expect("")
            raise self.next.error("no comparison: a statement needs one of <=, <, >=, >, =")
        _refuse_numbers_as_conditions(conclusion, start)
        if self.accept(",", "if") or self.sees("for"):
            if self.previous.text == "," and not self.sees("for"):
                raise self.previous.error("ambiguous: write `and`, or `for` before hypotheses")
            facts += self.hypotheses()
        self.expect("")
        return conclusion, facts

    def whole_hypothesis(self) -> list[Term]:
        facts = self.hypotheses()
        self.expect("")
        return facts

    def hypotheses(self) -> list[Term]:
        facts: list[Term] = []
        while not facts or self.accept(",", "and") or self.sees("for"):
            self.accept("for")
            self.accept("all")
            start = self.next
            found = list(self.hypothesis())
            for fact in found:
                _refuse_numbers_as_conditions(fact, start)
            facts += found
        return facts

    def hypothesis(self) -> Iterator[Term]:
        is_quantified = self.previous.text in ("for", "all")  # `for all x` needs no more
        if self.sees("not"):
            yield self.comparison()
            return
        adjectives = self.adjectives()
        groups, signs = [self.names_or_side()], []
        if self.accept("is", "are") or self.sees(*ADJECTIVES) or self.sees_article():
            adjectives += self.adjectives(after_names=True)
        yield from (fact for word in adjectives for x in groups[0] for fact in self.facts(word, x))
        if self.accept("in"):
            yield from self.membership(groups[0])
            return
        while sign := self.accept(*COMPARISONS):
            signs.append(sign)
            is_infinite = self.infinity() is not None
            groups.append([] if is_infinite else self.side_or_names(groups[-1], sign))
        links = [
            compared(a, sign, b)
            for left, sign, right in zip(groups, signs, groups[1:], strict=False)
            for a in left
            for b in right
        ]
        if not signs and groups[0][1:] == [] and groups[0] and groups[0][0].is_condition:
            links = list(conjuncts(groups[0][0]))
        elif not signs and not adjectives and not is_quantified:
            raise self.unexpected("a comparison, `in`, or a word such as `integer`")
        elif not links:
            yield Term("real")
        if links and self.accept("or"):
            first = Term("and", tuple(links)) if links[1:] else links[0]
            links = [Term("or", (first, *_alternatives(self.disjunction())))]
        yield from links

    def names_or_side(self) -> list[Term]:
        if self.infinity() is not None:
            return []
        terms = [self.sum()]
        while not terms[0].is_condition and self.accept(","):
            terms.append(self.sum())
        return terms

    def side_or_names(self, before: list[Term], sign: str) -> list[Term]:
        """After `0 <`, the list in `0 < a, b < 1` is one side. In `0 < a, 0 < b` there is none."""
        terms = [self.sum()]
        if terms[0].op == "variable" and not any(term.variables for term in before):
            while self.sees(",") and self.name_in_list_follows(sign):
                self.take()
                terms.append(self.sum())
        return terms

    def name_in_list_follows(self, sign: str) -> bool:
        ahead = [token for _, token in zip(range(8), self.tokens, strict=False)][1:]
        if ahead[0].kind != "variable":
            return False
        after = ahead[1:]
        if after[0].text == "_":
            after = after[4:] if after[1].text == "{" else after[2:]
        return bool(after) and after[0].text[:1] in ("", ",", sign[0]) and sign != "="

    def sees_article(self) -> bool:
        return self.next.word in ("a", "an") and any(
            token.text in ADJECTIVES for _, token in zip(range(3), self.tokens, strict=False)
        )

    def factor_follows(self, left: Term | None = None) -> bool:
        return super().factor_follows(left) and not self.sees_article()

    def adjectives(self, *, after_names: bool = False) -> list[str]:
        while after_names and self.sees_article():
            self.take()
        words = []
        while word := self.accept(*ADJECTIVES):
            words.append(word)
        if after_names and not words:
            raise self.unexpected("a word such as `integer` or `positive`")
        return words

    def facts(self, adjective: str, x: Term) -> Iterator[Term]:
        if adjective in _SIGNS:
            yield compared(x, _SIGNS[adjective], _ZERO)
        elif adjective == "real":
            yield Term("real", (x,))
        if adjective in ("integer", "natural", "even", "odd"):
            if x.op != "variable":
                raise self.previous.error("only a variable can be declared an integer")
            yield Term("integer", (x,))
        if adjective in ("even", "odd"):
            below = Term("*", (_TWO, Term("floor", (Term("/", (x, _TWO)),))))
            yield compared(x, "=", below if adjective == "even" else Term("+", (below, whole(1))))

    def infinity(self) -> int | None:
        """The sign of ±∞, if that comes next."""
        if self.sees("+", "-") and self.tokens[1].text == "∞":
            sign = self.take().text
            self.take()
            return -1 if sign == "-" else 1
        return 1 if self.accept("∞") else None

    def membership(self, names: list[Term]) -> Iterator[Term]:
        if self.next.kind == "variable" and self.next.text in _SETS:
            words = [*_SETS[self.take().text], *self.set_mark()]
            yield from (fact for word in words for x in names for fact in self.facts(word, x))
        elif self.sees("{") or (self.sees("(") and self.next.is_macro):
            yield from self.listed(names)
        elif opening := self.accept("(", "[", "]"):
            low = None if self.infinity() == -1 else self.sum()
            self.expect(",")
            high = None if self.infinity() == 1 else self.sum()
            closing = self.expect(")", "]", "[")
            for x in names:
                yield compared(x, ">=" if opening == "[" else ">", low) if low else Term("real")
                yield compared(x, "<=" if closing == "]" else "<", high) if high else Term("real")
        else:
            raise self.unexpected("an interval, a list in braces, Z, N or R")

    def set_mark(self) -> list[str]:
        """As in Z+, R^+, N*, N_0, or R_{>0}."""
        is_raised = self.accept("^", "_")
        is_braced = is_raised and self.accept("{")
        mark = self.accept(*_SET_MARKS)
        if self.next.text == "0" and is_raised:
            self.take()
        elif is_raised and mark not in ("+", "*"):
            raise self.unexpected("+, > 0 or >= 0")
        if is_braced:
            self.expect("}")
        return [_SET_MARKS[mark]] if mark else []

    def listed(self, names: list[Term]) -> Iterator[Term]:
        """{−1, 1}, {1, ..., n} or {1, 2, ...}."""
        opening = self.take()
        items = [self.sum()]
        while self.accept(",") and not self.sees("..."):
            items.append(self.sum())
        is_range = self.accept("...")
        last = self.sum() if is_range and self.accept(",") else None
        self.expect("}", ")")
        steps = [(item.expression - items[0].expression).integer for item in items]
        if is_range and (items[0].expression.integer is None or steps != [*range(len(items))]):
            raise opening.error("a list with dots must count up from an integer in steps of 1")
        for x in names:
            if is_range:
                yield from self.facts("integer", x)
                yield compared(x, ">=", items[0])
                yield compared(x, "<=", last) if last else Term("real")
            else:
                options = tuple(compared(x, "=", item) for item in items)
                yield Term("or", options) if options[1:] else options[0]


def _alternatives(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "or" else (term,)


def _refuse_numbers_as_conditions(term: Term, start: Token) -> None:
    for part in term.args if term.op in ("and", "or", "not") else ():
        if not part.is_condition:
            raise start.error(f"no comparison: `{term.op}` joins comparisons")
        _refuse_numbers_as_conditions(part, start)
