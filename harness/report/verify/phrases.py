"""A check's comparisons, mutants and troubles in words, the same in every format."""

from harness.report.verify.glossary import ARITHMETIC, SCOPES
from harness.report.wording import plural
from harness.results import CheckResult, Comparison, MutantResult, Scope, Verdict


def describe_fate(mutant: MutantResult) -> str:
    if mutant.refuted:
        return "refuted by search" if mutant.unaided else "refuted by a given case"
    if mutant.message == "not run":  # as after a failure of the check itself
        return mutant.message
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


def describe_scope(check: CheckResult) -> str:
    """What a pass covers. Empty for any other verdict."""
    if check.verdict is not Verdict.PASS:
        return ""
    return "refuted as expected" if check.counterexample else SCOPES[check.scope]


def describe_arithmetic(check: CheckResult) -> str:
    """How the cases were compared. A proof rests on no cases."""
    return ARITHMETIC[check.evidence] if check.evidence and check.scope is not Scope.PROVED else ""


def describe_effort(check: CheckResult) -> str:
    cases = plural(check.cases, "case") if check.scope is not Scope.PROVED else ""
    return ", ".join(filter(None, [cases, describe_arithmetic(check)]))


def proof_heading(check: CheckResult) -> str:
    """Under any other scope, a proof covers only some cases or some of the relations."""
    return "Proof, in outline" if check.scope is Scope.PROVED else "Proof of a part"


def describe_slack(comparison: Comparison) -> str:
    """Of a relation that held. Against a side of 0 every slack is 1, which says nothing."""
    slack = comparison.slack
    if slack is None or comparison.symbol == "=":
        return ""
    if slack == 0 and comparison.left == comparison.right:
        return "equality"
    if slack <= 0:
        return "equality within rounding or tolerance"
    return "" if {comparison.left, comparison.right} & {"0", "0.0"} else f"slack {slack:.3g}"


def describe_tightest(comparison: Comparison) -> str:
    slack = describe_slack(comparison)
    title = f"tightest, with {slack}" if slack.startswith("slack") else slack or "tightest"
    return f"{title}: {describe_comparison(comparison)}"


def describe_remarks(check: CheckResult) -> list[str]:
    """Which hypotheses are needed, and the notes."""
    lines = []
    for hypothesis in check.hypotheses:
        case = ", ".join(f"{n} = {x}" for n, x in (hypothesis.fails_without or {}).items())
        fate = f"it fails, at {case}" if case else "no counterexample was found"
        lines.append(f"without {hypothesis.text}, {fate}")
    return [*lines, *check.notes]
