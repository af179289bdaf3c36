"""What a verify run amounts to: its headline and its counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from harness.report.wording import Headline, plural
from harness.results import (
    CheckResult,
    ClaimResult,
    Evidence,
    Shard,
    Verdict,
    VerifyRun,
)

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
MISSING_SHARDS = "Missing shards: "
MOST_SHARDS_NAMED = 256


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
