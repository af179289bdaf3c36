"""What a verify run amounts to: its headline and its counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from harness.report.verify.glossary import SCOPE_COUNTS, SCOPES
from harness.report.wording import Headline, listing, plural
from harness.results import CheckResult, ClaimResult, Scope, Shard, Verdict, VerifyRun

MISSING_SHARDS = "Missing shards: "
MOST_SHARDS_NAMED = 256


def headline(run: VerifyRun) -> Headline:
    total = plural(len(run.claims), "selected claim" if run.is_selection else "claim")
    troubled = sum(claim.verdict is not Verdict.PASS for claim in run.claims)
    notes = list(run.incomplete)
    is_part = bool(missing_shards(run.shards))
    if is_part and not any(note.startswith(MISSING_SHARDS) for note in notes):
        parts = ", ".join(f"{shard.index}/{shard.count}" for shard in run.shards)
        notes.append(
            f"This is only a part of a run (shard {parts}). Merge all with harness report."
        )
    if run.is_selection:
        notes.append(f"This is a selection: {listing(run.selectors)}. No other claim was run.")
    subject = "Verification of a selection" if run.is_selection else "Verification"
    if troubled:
        return Headline("not passed", f"{troubled:,} of {total} did not pass", notes, subject)
    if run.incomplete:
        return Headline("incomplete", f"Results are missing; {total} held so far", notes, subject)
    if is_part:
        return Headline("partial", f"This shard's checks of {total} held", notes, subject)
    if not run.claims:
        return Headline("incomplete", "No claim was checked")
    which = f"All {total}" if len(run.claims) > 1 else f"The {total.removeprefix('1 ')}"
    folders = [f"{selector.rstrip('/')}/" for selector in run.selectors]
    where = f" in {listing(folders)}" if folders and not run.is_selection else ""
    false = sum(claim.expect == "fail" for claim in run.claims)
    how = f", {false:,} by being refuted as expected" if false else ""
    return Headline("passed", f"{which}{where} passed{how}", notes, subject)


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


def all_checks(run: VerifyRun) -> list[CheckResult]:
    return [check for claim in run.claims for check in claim.checks]


def scope_counts(checks: Iterable[CheckResult]) -> dict[Scope | None, int]:
    """Of the checks that passed because they held. None is left out unless some have no scope."""
    counts = Counter(c.scope for c in checks if c.verdict is Verdict.PASS and not c.counterexample)
    return {scope: counts[scope] for scope in SCOPES if scope or counts[scope]}


def describe_scopes(checks: Sequence[CheckResult]) -> str:
    """As in "1 proved, 2 sampled, 1 not passed". The counts add up to that of the checks."""
    passed = [check for check in checks if check.verdict is Verdict.PASS]
    counts = {SCOPE_COUNTS[scope]: count for scope, count in scope_counts(checks).items()}
    counts["refuted as expected"] = sum(check.counterexample is not None for check in passed)
    counts["not passed"] = len(checks) - len(passed)
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def describe_mutants(checks: Sequence[CheckResult]) -> str:
    mutants = [mutant for check in checks for mutant in check.mutants]
    refuted = sum(mutant.refuted for mutant in mutants)
    return f"{refuted:,} of {plural(len(mutants), 'mutant')} refuted" if mutants else "no mutant"


def totals(checks: Sequence[CheckResult]) -> str:
    scopes = f": {describe_scopes(checks)}" if checks else ""
    return f"{plural(len(checks), 'check')}{scopes}; {describe_mutants(checks)}"


def count_proved(run: VerifyRun) -> int:
    """The claims of which every check is proved."""
    return sum(0 < len(c.checks) == scope_counts(c.checks)[Scope.PROVED] for c in run.claims)


def kinds(claim: ClaimResult) -> list[str]:
    """The words by which the page filters it."""
    scopes = [scope for scope, count in scope_counts(claim.checks).items() if scope and count]
    return [claim.verdict, *["not-pass"] * (claim.verdict is not Verdict.PASS), *scopes]


def worst_first(claims: Iterable[ClaimResult]) -> list[ClaimResult]:
    """The claims that did not pass."""
    troubled = (claim for claim in claims if claim.verdict is not Verdict.PASS)
    return sorted(troubled, key=lambda claim: -list(Verdict).index(claim.verdict))
