"""Tells an unknown function or word, such as f(x), E[X] or foo, from a product such as p(1 − p) or abc.

A letter is surely a variable if it also stands somewhere with no bracket after it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from harness.formulas.tokens import Token
from harness.formulas.vocabulary import FUNCTIONS

_FUNCTION_LETTERS = set("fghEFGHOPΘΩ")
_OPERATORS = {"lim", "sup", "mod", "det", "deg", "gcd", "lcm"}


@dataclass(frozen=True)
class _Word:
    first: Token
    letters: list[str]  # the variables that it would be read as
    is_applied: bool  # a round or square bracket follows
    has_plain_arguments: bool  # one name or number stands in it, or several separated by commas

    @property
    def text(self) -> str:
        return self.first.word or self.first.text


def refuse_unknown_names(tokens: Iterable[Token], kind: str = "function") -> None:
    """`tokens` are those of all the texts that share their variables."""
    words = list(_words(list(tokens)))
    uses = Counter(letter for word in words if not word.is_applied for letter in set(word.letters))
    for word in words:
        unseen = [letter for letter in word.letters if uses[letter] == (not word.is_applied)]
        if word.is_applied and _is_function(word, len(unseen)):
            raise word.first.error(unknown(kind, word.text))
        if word.text in _OPERATORS or (len(unseen) > 2 and not _is_alphabetical(unseen)):
            raise word.first.error(unknown("name", word.text))


def unknown(kind: str, name: str) -> str:
    """The cause for a name outside the vocabulary, with the nearest one inside."""
    nearest = get_close_matches(name.lower(), FUNCTIONS, n=1, cutoff=0.7)
    hint = f"did you mean {nearest[0]!r}?" if nearest else "for a product, write *"
    return f"unknown {kind} {name[:40]!r} ({hint})"


def _is_function(word: _Word, unseen: int) -> bool:
    if not unseen:
        return False
    is_misspelt = len(word.text) > 2 and get_close_matches(word.text, FUNCTIONS, cutoff=0.66)
    looks_so = word.has_plain_arguments or word.text in _FUNCTION_LETTERS
    return looks_so or unseen > 1 or bool(is_misspelt)


def _is_alphabetical(letters: list[str]) -> bool:
    """As abc and wxyz are, in any order. One with a capital, as Cnd, is no word either."""
    codes = [ord(letter) for letter in letters]
    return max(codes) - min(codes) < len(codes) or not "".join(letters).islower()


def _words(tokens: list[Token]) -> Iterator[_Word]:
    start = 0
    while start < len(tokens):
        end = start + 1
        while end < len(tokens) and _continues(tokens[end - 1], tokens[end]):
            end += 1
        run = tokens[start:end]
        is_set = start and tokens[start - 1].text == "in"
        if not is_set and (letters := [token.text for token in run if token.kind == "variable"]):
            is_applied = tokens[end].text in ("(", "[") and run[-1].kind != "function"
            yield _Word(run[0], letters, is_applied, is_applied and _are_plain(tokens, end))
        start = end


def _continues(before: Token, token: Token) -> bool:
    return bool(token.word) and token.word == before.word and token.is_joined


def _are_plain(tokens: list[Token], opening: int) -> bool:
    return [token.text for token in tokens[opening + 2 : opening + 3]] in ([")"], ["]"], [","])
