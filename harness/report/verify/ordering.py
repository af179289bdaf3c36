"""Claims in the order of the papers that their `source` cites."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from harness.results import ClaimResult, grouped

_ITEM = re.compile(
    r"\b(?:(?P<apart>Equation|Eq|Table|Figure|Fig)|Theorem|Thm|Lemma|Lem|Proposition|Prop|Corollary"
    r"|Cor|Claim|Fact|Definition|Def|Remark|Observation|Conjecture|Example|Exercise|Problem"
    r"|Assumption|Section|Appendix)s?\.?[ ~\N{NO-BREAK SPACE}]*"
    r"(\()?(?P<number>(?:\d{1,6}|(?-i:[A-Z])\d{0,6}\b)(?:\.\d{1,6})*[a-z]?)(?(2)\))",
    re.IGNORECASE,
)
_VARIANT = re.compile(r"(?:An?|Our|The) (?:[a-z-]+ ){1,3}?(?:of|to) ")  # as in "A sharpening of"
_CITATION = re.compile(r".*?\(\d{4}[a-z]?\)")


@dataclass(frozen=True)
class Part:
    """The claims from one work."""

    title: str
    claims: Sequence[ClaimResult]


def label(claim: ClaimResult) -> str:
    """The numbered items that it stands for, as in "Lemma 2.2, Lemma C.1"."""
    items = ", ".join(item[0] for item in _ITEM.finditer(claim.source))
    variant = _VARIANT.match(claim.source)
    return variant[0] + items if variant and items else items


def parts(claims: Sequence[ClaimResult]) -> list[Part]:
    """The work with the most claims comes first. Works with one claim share the last part."""
    counts = Counter(map(_work, claims))
    works = grouped(claims, lambda claim: _work(claim) if counts[_work(claim)] > 1 else "")
    titles = sorted(works, key=lambda work: (not work, -len(works[work])))
    return [
        Part(title or "Other sources" * (len(titles) > 1), sorted(works[title], key=_place))
        for title in titles
    ]


def in_order(claims: Sequence[ClaimResult]) -> list[ClaimResult]:
    return [claim for part in parts(claims) for claim in part.claims]


def _work(claim: ClaimResult) -> str:
    variant = _VARIANT.match(claim.source)
    source = claim.source[variant.end() if variant else 0 :]
    if citation := _CITATION.match(source):
        return citation[0]
    item = _ITEM.search(source)
    return source[: item.start()].strip(" ,:;") if item else ""


def _place(claim: ClaimResult) -> tuple[int, list[tuple[bool, str]], int]:
    """1.4 comes before 1.12 and A.1. Then come tables and equations, and then the unnumbered."""
    item = _ITEM.search(claim.source)
    if not item:
        return 2, [], 0
    steps = re.findall(r"\d+|[A-Za-z]", item["number"])
    return bool(item["apart"]), [(step.isalpha(), step.zfill(6)) for step in steps], item.start()
