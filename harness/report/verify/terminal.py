"""Claims and their results on a terminal. Users' text is printed as text, never as markup."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from harness.report.escaping import printable
from harness.report.verify.foundations import describe_foundation, foundations
from harness.report.verify.phrases import (
    SCOPES,
    describe_case,
    describe_remarks,
    describe_tightest,
)
from harness.report.verify.summary import (
    CAVEAT,
    MARKS,
    evidence_kinds,
    headline,
    totals,
    worst_first,
)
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


@contextmanager
def progress(total: int) -> Iterator[Callable[[str, CheckResult], None]]:
    """A live bar on a terminal. Anywhere, a line as soon as a check does not pass."""
    console = Console(stderr=True, soft_wrap=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    latest = TextColumn("{task.description}", markup=False, style="dim")
    bar = Progress(
        *columns, latest, console=console, transient=True, disable=not console.is_terminal
    )
    task = bar.add_task("", total=total)

    def notify(claim_id: str, check: CheckResult) -> None:
        bar.update(task, advance=1, description=printable(claim_id))
        if check.verdict is not Verdict.PASS:
            console.print(_badge(check.verdict) + _text(f"{claim_id}: {check.name}"))

    with bar:
        yield notify


def print_summary(run: VerifyRun) -> None:
    rests_on = foundations(run.claims)
    width = max((len(claim.id) for claim in run.claims), default=0)
    detailed = len(run.claims) <= MOST_CLAIMS_IN_DETAIL
    lines = []
    for claim in run.claims:
        if claim.verdict is Verdict.PASS and detailed:
            lines += [*_claim_lines(claim), Text()]
        elif claim.verdict is Verdict.PASS:
            cases = plural(sum(check.cases for check in claim.checks), "case")
            facts = f"{cases:>13}  {evidence_kinds(claim)}"
            lines.append(
                _badge(claim.verdict) + _text(f"{claim.id:<{width}}") + _text(facts, 1, "dim")
            )
        foundation = rests_on.get(claim.id)
        if claim.verdict is Verdict.PASS and foundation and foundation.state == "did not pass":
            lines.append(_text(describe_foundation(foundation), 12, "yellow"))
    lines += [] if detailed else [Text()]
    for claim in reversed(worst_first(run.claims)):
        lines += [*_claim_lines(claim), _text(f"rerun: {claim.rerun}", 2, "dim"), Text()]
    summary = headline(run)
    style = {"passed": "bold green", "partial": "bold"}.get(summary.state, "bold red")
    _print(
        *lines,
        _text(f"{summary.sentence}: {totals(run)}, {run.seconds:.1f} s", style=style),
        *(_text(note, style="yellow") for note in summary.notes),
        _text(CAVEAT, style="dim"),
    )


def claim_text(claim: ClaimResult) -> str:
    return "\n".join(line.plain for line in _claim_lines(claim))


def _claim_lines(claim: ClaimResult) -> list[Text]:
    lines = [_badge(claim.verdict) + _text(claim.id, style="bold")]
    for check in claim.checks:
        if claim.verdict is Verdict.PASS or check.verdict is not Verdict.PASS:
            lines += _check_lines(check)
    return lines + ([_text(f"unchecked: {claim.unchecked}", 2, "dim")] if claim.unchecked else [])


def _check_lines(check: CheckResult) -> list[Text]:
    facts = [check.evidence or "", check.coverage if check.cases else "", SCOPES[check.scope]]
    title = Text("  ") + _badge(check.verdict) + _text(check.name)
    lines = [title + _text("; ".join(filter(None, facts)), 2, "dim")]
    if check.counterexample:
        lines += _counterexample_lines(check.counterexample.comparison)
    if check.verdict is not Verdict.PASS:
        return [*lines, _text(check.message, 6), *(_text(note, 6) for note in check.notes)]
    for comparison in check.tightest:
        if comparison.slack is not None and comparison.symbol != "=":
            lines.append(_text(describe_tightest(comparison), 6))
    lines += [
        _text(line, 6) for line in (check.message, *check.proof, *describe_remarks(check)) if line
    ]
    for mutant in check.mutants:
        aid = "by search" if mutant.unaided else "by a given case"
        lines.append(_text(f"mutant refuted {aid}: {mutant.name}", 6, "dim"))
    return lines


def _counterexample_lines(comparison: Comparison) -> list[Text]:
    label = f" ({comparison.label})" if comparison.label else ""
    return [
        _text(f"counterexample: {describe_case(comparison) or 'its one case'}", 6, "bold"),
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
    _print(*(_text(f"{c.id:<{width}}") + _text(c.source, 2, "dim") for c in claims))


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
