"""A verify run in Markdown, as a CI job summary or a committed page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from harness.report.escaping import markdown_block as block
from harness.report.escaping import markdown_code as code
from harness.report.escaping import markdown_statement, markdown_table
from harness.report.escaping import markdown_text as text
from harness.report.verify import glossary, phrases
from harness.report.verify.cautions import Caution, cautions, count_cautions
from harness.report.verify.foundations import Foundation, describe_foundation, foundations
from harness.report.verify.glossary import MARKS
from harness.report.verify.graph import GRAPH_CAPTION
from harness.report.verify.ordering import in_order
from harness.report.verify.summary import (
    all_checks,
    describe_mutants,
    describe_scopes,
    headline,
    scope_counts,
    totals,
    verdict_counts,
    worst_first,
)
from harness.report.wording import describe_environment
from harness.results import (
    BenchRun,
    CheckResult,
    ClaimResult,
    Comparison,
    MutantResult,
    Verdict,
    VerifyRun,
)

# GitHub shows no job summary over 1 MiB, so each part that can grow has its share, in bytes.
NOTE_BYTES, TROUBLE_BYTES, TABLE_BYTES, DETAIL_BYTES = 20_000, 250_000, 200_000, 500_000
LONGEST_TROUBLE = 2000  # characters


def verification_markdown(run: VerifyRun, figures: Sequence[str] = ()) -> str:
    """`figures` are further paragraphs, which follow the summary."""
    claims, rests_on, noted = in_order(run.claims), foundations(run.claims), cautions(run.claims)
    paragraphs = [*_summary(run, noted), *_troubles(claims), *figures]
    if claims:
        details = (_details(claim, rests_on.get(claim.id), noted[claim.id]) for claim in claims)
        paragraphs += ["## Claims", _claim_table(claims, rests_on), "## Details", glossary.SLACK]
        paragraphs += _fitting(details, DETAIL_BYTES)
    paragraphs += environment_section(run)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def verification_files(run: VerifyRun) -> dict[str, str]:
    """The contents of `verification.md` and of its drawing, by relative path."""
    from harness.report.page import graph_svg

    figures = ["## What rests on what", GRAPH_CAPTION, "![The graph of claims](plots/graph.svg)"]
    return {
        "verification.md": verification_markdown(run, figures),
        "plots/graph.svg": graph_svg(run.claims),
    }


def environment_section(run: VerifyRun | BenchRun) -> list[str]:
    return ["## Environment", text(describe_environment(run))] if run.environment else []


def _verdict(verdict: Verdict) -> str:
    return f"{MARKS[verdict]} {verdict if verdict is Verdict.PASS else f'**{verdict}**'}"


def _fitting(pieces: Iterable[str], room: int) -> Iterator[str]:
    """As many as fit into so many bytes, and then a line that says so."""
    for piece in pieces:
        room -= len(piece.encode()) + 2
        if room < 0:
            yield "\nThe rest does not fit here. It is in `report.html`."
            return
        yield piece


def _summary(run: VerifyRun, noted: Mapping[str, Sequence[Caution]]) -> Iterator[str]:
    summary, checks, counts = headline(run), all_checks(run), verdict_counts(run)
    yield f"# {summary.title}"
    yield f"**{text(summary.sentence)}.** {totals(checks)}."
    notes = (*summary.notes, *count_cautions(noted))
    yield from _fitting((f"> {text(note)}" for note in notes), NOTE_BYTES)
    scopes = [
        [glossary.SCOPES[scope], f"{count:,}", glossary.SCOPE_MEANINGS[scope]]
        for scope, count in scope_counts(checks).items()
    ]
    yield markdown_table(["Scope of a pass", "Checks", "Meaning"], scopes)
    verdicts = [[_verdict(v), f"{n:,}", glossary.VERDICTS[v]] for v, n in counts.items() if n]
    yield markdown_table(["Verdict", "Claims", "Meaning"], verdicts) if verdicts else ""
    yield f"{glossary.CAVEAT} {glossary.MUTANT}"
    yield f"Seed {run.seed}, profile {text(run.profile)}, {run.seconds:.1f} s."


def _troubles(claims: Sequence[ClaimResult]) -> Iterator[str]:
    if troubled := worst_first(claims):
        yield "## Did not pass"
    yield from _fitting((each for claim in troubled for each in _trouble(claim)), TROUBLE_BYTES)


def _trouble(claim: ClaimResult) -> Iterator[str]:
    if not claim.checks:
        yield f"{_verdict(claim.verdict)} {code(claim.id)}: no check was run."
    for check in claim.checks:
        if check.verdict is not Verdict.PASS:
            where = f" at {code(check.location)}" if check.location else ""
            title = f"{_verdict(check.verdict)} {code(claim.id)}, check {code(check.name)}{where}"
            trouble = phrases.describe_trouble(check)
            shown = trouble[:LONGEST_TROUBLE] + "…" * (len(trouble) > LONGEST_TROUBLE)
            yield f"{title}\n\n{block(shown)}"


def _claim_table(claims: Sequence[ClaimResult], rests_on: Mapping[str, Foundation]) -> str:
    rows = (
        [
            code(claim.id),
            _verdict(claim.verdict),
            describe_scopes(claim.checks),
            describe_mutants(claim.checks),
            rests_on[claim.id].state if claim.uses else "",
            text(claim.source),
        ]
        for claim in claims
    )
    header = ["Claim", "Verdict", "Checks", "Mutants", "What it uses", "Source"]
    return "\n".join(_fitting(markdown_table(header, rows).split("\n"), TABLE_BYTES))


def _details(claim: ClaimResult, foundation: Foundation | None, noted: Sequence[Caution]) -> str:
    paragraphs = [
        f"### {text(claim.id)}",
        f"{_verdict(claim.verdict)}. {totals(claim.checks)}. {text(claim.source)}".rstrip(),
        *(f"> {text(caution.text)}" for caution in noted),
        markdown_statement(claim.statement),
    ]
    if foundation:
        used = ", ".join(map(code, claim.uses))
        paragraphs.append(f"**Uses** {used}; {text(describe_foundation(foundation))}.")
    paragraphs.append("\n".join(line for check in claim.checks for line in _check(check)))
    if claim.unchecked:
        paragraphs.append(f"**Unchecked:** {markdown_statement(claim.unchecked)}")
    if claim.rerun:
        paragraphs.append(f"**Rerun:** {code(claim.rerun)}")
    return "\n\n".join(filter(None, paragraphs))


def _check(check: CheckResult) -> Iterator[str]:
    scope, effort = phrases.describe_scope(check), phrases.describe_effort(check)
    title = _verdict(check.verdict) + f", **{scope}**:" * bool(scope)
    description = markdown_statement(check.description)
    yield f"- {title} {code(check.name)}{f' ({effort})' * bool(effort)}. {description}".rstrip()
    if check.coverage:
        yield f"  - Covered: {text(check.coverage)}"
    if check.verdict is Verdict.PASS and check.message:
        yield f"  - {text(check.message)}"
    if check.verdict is Verdict.PASS and check.counterexample:
        yield f"  - Counterexample: {_violation(check.counterexample.comparison)}"
    if check.proof:
        yield f"  - {phrases.proof_heading(check)}:"
        yield from (f"    - {text(line)}" for line in check.proof if line.strip())
    yield from (f"  - {text(line)}" for line in phrases.describe_remarks(check))
    for comparison in [] if check.counterexample else check.tightest:
        slack = phrases.describe_slack(comparison)
        shown = code(phrases.describe_comparison(comparison))
        yield f"  - Tightest: {shown}" + f", {slack}" * bool(slack)
    for mutant in check.mutants:
        yield f"  - Mutant “{text(mutant.name)}”: {_fate(mutant)}"


def _violation(comparison: Comparison) -> str:
    return code(phrases.describe_comparison(comparison, violated=True))


def _fate(mutant: MutantResult) -> str:
    fate = text(phrases.describe_fate(mutant))
    if not mutant.refuted:
        return f"**{fate}**"
    if mutant.counterexample:
        fate += f", {_violation(mutant.counterexample.comparison)}"
    return fate
