"""What a verify run amounts to: its headline, its counts, and what each claim rests on."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeVar

from harness.results import (
    BenchRun,
    CheckResult,
    ClaimResult,
    Comparison,
    Evidence,
    MutantResult,
    Shard,
    Verdict,
    VerifyRun,
)

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

# Every verdict has a shape and a word as well as a colour.
MARKS = {
    Verdict.PASS: "✓",
    Verdict.UNDECIDED: "?",
    Verdict.WEAK: "△",
    Verdict.ERROR: "!",
    Verdict.FAIL: "✗",
}
CAVEAT = (
    "A pass on finite cases is evidence, not proof. "
    "Each claim says what was covered and what stays unchecked."
)
GRAPH_CAPTION = (
    "An arrow leads from a claim to one that uses it; arrows that longer paths imply are left out. "
    + ", ".join(f"{mark}\N{NO-BREAK SPACE}{verdict}" for verdict, mark in MARKS.items())
    + "; a dashed box was not run."
)
TIGHTNESS_CAPTION = (
    "Each dot is one inequality at the tightest case that was tried. "
    "The further left, the less room the bound has."
)
MISSING_SHARDS = "Missing shards: "
MOST_SHARDS_NAMED = 256


@dataclass(frozen=True)
class Headline:
    state: Literal["passed", "not passed", "incomplete", "partial"]
    sentence: str
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Foundation:
    """How the claims fared that one claim rests on, directly or through others."""

    state: Literal["passed", "did not pass", "not run"]
    culprit: str = ""  # the nearest of them that did not pass, or else that was not run


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """In order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def headline(run: VerifyRun) -> Headline:
    total = plural(len(run.claims), "claim")
    troubled = sum(claim.verdict is not Verdict.PASS for claim in run.claims)
    notes = list(run.incomplete)
    is_part = bool(missing_shards(run.shards))
    if is_part and not any(note.startswith(MISSING_SHARDS) for note in notes):
        parts = ", ".join(f"{shard.index}/{shard.count}" for shard in run.shards)
        notes.append(
            f"This is only a part of a run (shard {parts}). Merge all with harness report."
        )
    if troubled:
        return Headline("not passed", f"{troubled:,} of {total} did not pass", notes)
    if run.incomplete:
        return Headline("incomplete", f"Results are missing; {total} held so far", notes)
    if is_part:
        return Headline("partial", f"This shard's checks of {total} held", notes)
    if not run.claims:
        return Headline("incomplete", "No claim was checked")
    return Headline("passed", f"All {total} passed" if len(run.claims) > 1 else "The claim passed")


def missing_shards(shards: Iterable[Shard]) -> list[str]:
    """One sentence for each plan that lacks some of its parts."""
    present: dict[tuple[str, int], set[int]] = defaultdict(set)
    for shard in shards:
        present[shard.plan, shard.count].add(shard.index)
    sentences = []
    for (plan, count), indices in sorted(present.items()):
        lacking = (f"{index}/{count}" for index in range(1, count + 1) if index not in indices)
        if absent := list(islice(lacking, MOST_SHARDS_NAMED)):
            which = f" of plan {plan[:8]}" if len(present) > 1 else ""
            sentences.append(f"{MISSING_SHARDS}{', '.join(absent)}{which}")
    return sentences


def verdict_counts(run: VerifyRun) -> dict[Verdict, int]:
    counts = Counter(claim.verdict for claim in run.claims)
    return {verdict: counts[verdict] for verdict in Verdict}


def totals(run: VerifyRun) -> str:
    return check_totals([check for claim in run.claims for check in claim.checks])


def check_totals(checks: Sequence[CheckResult]) -> str:
    mutants = [mutant for check in checks for mutant in check.mutants]
    return (
        f"{plural(len(checks), 'check')}, {plural(sum(c.cases for c in checks), 'case')}, "
        f"{sum(m.refuted for m in mutants):,} of {plural(len(mutants), 'mutant')} refuted"
    )


def worst_first(claims: Iterable[ClaimResult]) -> list[ClaimResult]:
    """The claims that did not pass."""
    troubled = (claim for claim in claims if claim.verdict is not Verdict.PASS)
    return sorted(troubled, key=lambda claim: -list(Verdict).index(claim.verdict))


def evidence_kinds(claim: ClaimResult) -> str:
    kinds = {check.evidence for check in claim.checks if check.evidence}
    return ", ".join(kind for kind in Evidence if kind in kinds)


def foundations(claims: Sequence[ClaimResult]) -> dict[str, Foundation]:
    """The foundation of each claim that uses another, by a search upward from the bad ones."""
    verdicts = {claim.id: claim.verdict for claim in claims}
    users = defaultdict(list)
    for claim in claims:
        for used in claim.uses:
            users[used].append(claim.id)
    absent = [Foundation("not run", used) for used in users if used not in verdicts]
    troubled = [Foundation("did not pass", claim.id) for claim in worst_first(claims)]
    found: dict[str, Foundation] = {}
    for causes in (troubled, absent):
        queue = deque((cause.culprit, cause) for cause in causes)
        while queue:
            used, cause = queue.popleft()
            for user in users.get(used, ()):
                if user not in found:
                    found[user] = cause
                    queue.append((user, cause))
    return {claim.id: found.get(claim.id, Foundation("passed")) for claim in claims if claim.uses}


def describe_foundation(foundation: Foundation) -> str:
    return {
        "passed": "all that it rests on passed",
        "did not pass": f"it rests on {foundation.culprit}, which did not pass",
        "not run": f"it rests on {foundation.culprit}, which was not run",
    }[foundation.state]


def describe_environment(run: VerifyRun | BenchRun) -> str:
    return "; ".join(f"{name} {value}" for name, value in run.environment.items())


def describe_fate(mutant: MutantResult) -> str:
    if mutant.refuted:
        return "refuted by search" if mutant.unaided else "refuted by a given case"
    return f"not refuted ({mutant.message})" if mutant.message else "not refuted"


def describe_case(comparison: Comparison) -> str:
    return ", ".join(f"{name} = {value}" for name, value in comparison.case.items())


def describe_sides(comparison: Comparison, *, violated: bool = False) -> str:
    relation = f"{comparison.left} {comparison.symbol} {comparison.right}"
    return f"{relation} is false" if violated else relation


def describe_tolerances(comparison: Comparison) -> str:
    return ", ".join(f"{name} = {value}" for name, value in comparison.tolerances.items())


def describe_comparison(comparison: Comparison, *, violated: bool = False) -> str:
    """The relation, its case and its tolerances on one line."""
    text = describe_sides(comparison, violated=violated)
    if comparison.label:
        text = f"{comparison.label}: {text}"
    if comparison.case:
        text += f" at {describe_case(comparison)}"
    if comparison.tolerances:
        text += f" ({describe_tolerances(comparison)})"
    return text


def describe_trouble(check: CheckResult) -> str:
    """Why a check did not pass, in one or more lines."""
    lines = [check.message] if check.message else []
    if check.counterexample:
        violated = check.verdict is Verdict.FAIL
        lines.insert(0, describe_comparison(check.counterexample.comparison, violated=violated))
    survivors = (m.name for m in check.mutants if not m.refuted and m.name not in check.message)
    if check.verdict is Verdict.WEAK:
        lines += [f"mutant not refuted: {name}" for name in survivors]
    return "\n".join(lines) or check.verdict.value
