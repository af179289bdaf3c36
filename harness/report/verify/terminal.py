"""Claims and their results on a terminal. Users' text is printed as text, never as markup."""

import textwrap
from collections.abc import Container, Iterator, Sequence

from rich.console import Console
from rich.text import Text

from harness.report.escaping import printable
from harness.report.verify import glossary, phrases, summary
from harness.report.verify.cautions import Caution, cautions, count_cautions
from harness.report.verify.glossary import MARKS
from harness.report.verify.ordering import in_order
from harness.report.wording import plural
from harness.results import CheckResult, ClaimResult, Comparison, Verdict, VerifyRun

STYLES = {
    Verdict.PASS: "green",
    Verdict.UNDECIDED: "yellow",
    Verdict.WEAK: "yellow",
    Verdict.ERROR: "magenta",
    Verdict.FAIL: "bold red",
}
# With more claims than this, a passing one gets a single line.
MOST_CLAIMS_IN_DETAIL = 4


def _print(*lines: Text) -> None:
    console = Console(soft_wrap=True)
    text = Text("\n").join(lines)
    if console.options.ascii_only:
        text = Text(
            text.plain.encode(console.encoding, "backslashreplace").decode(console.encoding)
        )
    console.print(text)


def _text(text: str, indent: int = 0, style: str = "") -> Text:
    return Text(textwrap.indent(printable(text), " " * indent), style)


def _badge(verdict: Verdict) -> Text:
    return Text.assemble((f"{MARKS[verdict]} {verdict:<9} ", STYLES[verdict]))


def print_summary(run: VerifyRun, unchanged: Container[str] = ()) -> None:
    """Of the `unchanged` claims, only those that did not pass are shown again, in one line each."""
    noted = cautions(run.claims)
    claims = [claim for claim in in_order(run.claims) if claim.id not in unchanged]
    width = max((len(claim.id) for claim in claims), default=0)
    detailed = len(claims) <= MOST_CLAIMS_IN_DETAIL
    lines = []
    for claim in (claim for claim in claims if claim.verdict is Verdict.PASS):
        if detailed:
            lines += [*_claim_lines(claim, noted[claim.id]), Text()]
        else:
            scopes = _text(summary.describe_scopes(claim.checks), 2)
            lines.append(_badge(claim.verdict) + _text(f"{claim.id:<{width}}") + scopes)
            lines += [_text(caution.text, 12, "yellow") for caution in noted[claim.id]]
    lines += [] if detailed else [Text()]
    for claim in reversed(summary.worst_first(claims)):
        lines += _claim_lines(claim, noted[claim.id])
        lines += [_text(f"rerun: {claim.rerun}", 2, "dim"), Text()]
    still = (claim for claim in summary.worst_first(run.claims) if claim.id in unchanged)
    lines += [_badge(claim.verdict) + _text(f"{claim.id}, as before") for claim in still]
    headline, checks = summary.headline(run), summary.all_checks(run)
    style = {"passed": "bold green", "partial": "bold"}.get(headline.state, "bold red")
    notes = [*headline.notes, *([] if detailed else count_cautions(noted))]
    _print(
        *lines,
        *(
            _text(line, style="dim")
            for line in _legend([c for claim in claims for c in claim.checks])
        ),
        _text(f"{headline.sentence}. {summary.totals(checks)}; {run.seconds:.1f} s", style=style),
        *(_text(note, style="yellow") for note in notes),
    )


def _legend(checks: Sequence[CheckResult]) -> Iterator[str]:
    """The words that this run's lines use, each with its meaning."""
    for scope, count in summary.scope_counts(checks).items():
        if count:
            yield f"{glossary.SCOPES[scope]}: {glossary.SCOPE_MEANINGS[scope]}"
    troubles = {check.verdict for check in checks} - {Verdict.PASS}
    yield from (f"{v}: {meaning}" for v, meaning in glossary.VERDICTS.items() if v in troubles)
    if any(check.mutants for check in checks):
        yield glossary.MUTANT


def claim_text(claim: ClaimResult) -> str:
    return "\n".join(line.plain for line in _claim_lines(claim))


def _claim_lines(claim: ClaimResult, noted: Sequence[Caution] = ()) -> list[Text]:
    lines = [_badge(claim.verdict) + _text(claim.id, style="bold")]
    lines += [_text(caution.text, 2, "yellow") for caution in noted]
    for check in claim.checks:
        if claim.verdict is Verdict.PASS or check.verdict is not Verdict.PASS:
            lines += _check_lines(check)
    return lines + ([_text(f"unchecked: {claim.unchecked}", 2, "dim")] if claim.unchecked else [])


def _check_lines(check: CheckResult) -> list[Text]:
    title = Text("  ") + _badge(check.verdict) + _text(check.name)
    if check.scope or check.counterexample:
        title += _text(phrases.describe_scope(check), 2, "bold")
    facts = [check.coverage if check.cases else "", phrases.describe_arithmetic(check)]
    lines = [title + _text("; ".join(filter(None, facts)), 2, "dim")]
    if check.counterexample:
        lines += _counterexample_lines(check.counterexample.comparison)
    if check.verdict is not Verdict.PASS or check.counterexample:
        return [*lines, _text(check.message, 6), *(_text(note, 6) for note in check.notes)]
    for comparison in check.tightest:
        if comparison.slack is not None and comparison.symbol != "=":
            lines.append(_text(phrases.describe_tightest(comparison), 6))
    remarks = (check.message, *check.proof, *phrases.describe_remarks(check))
    lines += [_text(line, 6) for line in remarks if line]
    for mutant in check.mutants:
        lines.append(_text(f"mutant {phrases.describe_fate(mutant)}: {mutant.name}", 6, "dim"))
    return lines


def _counterexample_lines(comparison: Comparison) -> list[Text]:
    label = f" ({comparison.label})" if comparison.label else ""
    return [
        _text(f"counterexample: {phrases.describe_case(comparison) or 'its one case'}", 6, "bold"),
        _text(f"left {comparison.symbol} right is false{label}", 6),
        _text(f"left:  {comparison.left}\nright: {comparison.right}", 8),
    ]


def print_replayed(replayed: Sequence[tuple[str, CheckResult]]) -> None:
    lines = []
    for claim_id, check in replayed:
        lines += [_text(claim_id, style="bold"), *_check_lines(check)]
    cleared = sum(check.verdict is Verdict.PASS for _, check in replayed)
    total = plural(len(replayed), "stored counterexample")
    summary = f"{cleared} of {total} now hold. Only `harness verify` searches for others."
    _print(
        *lines, _text(summary if replayed else "No check failed, so there is nothing to replay.")
    )


def print_list(claims: Sequence[ClaimResult]) -> None:
    width = max(len(claim.id) for claim in claims)
    _print(*(_text(f"{c.id:<{width}}") + _text(c.source, 2, "dim") for c in in_order(claims)))


def print_outline(claim: ClaimResult) -> None:
    lines = [
        _text(claim.id, style="bold"),
        _text(textwrap.fill(" ".join(claim.statement.split()), 96), 2),
        Text(),
    ]
    fields = {"source": claim.source, "uses": ", ".join(claim.uses), "unchecked": claim.unchecked}
    lines += [_text(f"{name}: {value}", 2) for name, value in fields.items() if value]
    for check in claim.checks:
        lines += [
            Text(),
            _text(check.name, 2, "bold") + _text(f"{check.kind}, {check.location}", 2, "dim"),
        ]
        lines += [_text(check.description, 4)] if check.description else []
        lines += [_text(f"mutant: {mutant.name}", 4) for mutant in check.mutants]
    _print(*lines, Text())
