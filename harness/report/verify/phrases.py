"""A check's comparisons, mutants and troubles in words, the same in every format."""

from harness.results import (
    CheckResult,
    Comparison,
    MutantResult,
    Scope,
    Verdict,
)

SCOPES = {
    Scope.PROVED: "proved",
    Scope.LISTED: "all listed cases",
    Scope.SAMPLED: "sampled",
    None: "",
}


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


def describe_standing(check: CheckResult) -> str:
    """What a pass covers, and how the values were compared."""
    return ", ".join(filter(None, [SCOPES.get(check.scope), check.evidence]))


def describe_tightest(comparison: Comparison) -> str:
    if comparison.slack == 0 and comparison.left == comparison.right:
        return f"equality: {describe_comparison(comparison)}"
    return f"tightest, with slack {comparison.slack:.3g}: {describe_comparison(comparison)}"


def describe_remarks(check: CheckResult) -> list[str]:
    """Which hypotheses are needed, and the notes."""
    lines = []
    for hypothesis in check.hypotheses:
        case = ", ".join(f"{n} = {x}" for n, x in (hypothesis.fails_without or {}).items())
        fate = f"it fails, at {case}" if case else "no counterexample was found"
        lines.append(f"without {hypothesis.text}, {fate}")
    return [*lines, *check.notes]
