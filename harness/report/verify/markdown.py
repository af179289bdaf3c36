"""A verify run in Markdown, as a CI job summary or a committed page."""

from collections.abc import Iterator, Mapping, Sequence

from harness.report.escaping import markdown_block as block
from harness.report.escaping import markdown_code as code
from harness.report.escaping import markdown_statement, markdown_table
from harness.report.escaping import markdown_text as text
from harness.report.verify.foundations import Foundation, describe_foundation, foundations
from harness.report.verify.graph import GRAPH_CAPTION
from harness.report.verify.phrases import (
    describe_comparison,
    describe_fate,
    describe_remarks,
    describe_standing,
    describe_trouble,
)
from harness.report.verify.summary import (
    CAVEAT,
    MARKS,
    evidence_kinds,
    headline,
    totals,
    verdict_counts,
    worst_first,
)
from harness.report.verify.tightness import TIGHTNESS_CAPTION
from harness.report.wording import describe_environment, plural
from harness.results import BenchRun, CheckResult, ClaimResult, MutantResult, Verdict, VerifyRun

# GitHub shows no job summary over 1 MiB, and a character can take several bytes.
MOST_DETAIL = 600_000


def verification_markdown(run: VerifyRun, figures: Sequence[str] = ()) -> str:
    """`figures` are further paragraphs, which follow the summary."""
    rests_on = foundations(run.claims)
    paragraphs = [*_summary(run), *_troubles(run), *figures]
    if run.claims:
        paragraphs += ["## Claims", _claim_table(run, rests_on), "## Details"]
    length = sum(map(len, paragraphs))
    for claim in run.claims:
        if length > MOST_DETAIL:
            paragraphs.append("The details of the other claims are in `report.html`.")
            break
        details = list(_details(claim, rests_on.get(claim.id)))
        paragraphs += details
        length += sum(map(len, details))
    paragraphs += environment_section(run)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def verification_files(run: VerifyRun) -> dict[str, str]:
    """The contents of `verification.md` and of its drawings, by relative path."""
    from harness.report.page import graph_svg, tightness_svg

    figures = [
        "## What rests on what",
        GRAPH_CAPTION,
        "![The graph of claims](plots/graph.svg)",
        "## How close each bound comes to equality",
        TIGHTNESS_CAPTION,
        "![The slack of each inequality](plots/tightness.svg)",
    ]
    return {
        "verification.md": verification_markdown(run, figures),
        "plots/graph.svg": graph_svg(run.claims),
        "plots/tightness.svg": tightness_svg(run.claims),
    }


def environment_section(run: VerifyRun | BenchRun) -> list[str]:
    return ["## Environment", text(describe_environment(run))] if run.environment else []


def _verdict(verdict: Verdict) -> str:
    return f"{MARKS[verdict]} {verdict if verdict is Verdict.PASS else f'**{verdict}**'}"


def _summary(run: VerifyRun) -> Iterator[str]:
    summary = headline(run)
    counts = verdict_counts(run)
    yield f"# Verification: {summary.state}"
    yield f"**{summary.sentence}.** {totals(run)}."
    yield from (f"> {text(note)}" for note in summary.notes)
    yield markdown_table([f"{MARKS[v]} {v}" for v in counts], [[str(n) for n in counts.values()]])
    yield f"Seed {run.seed}, profile {text(run.profile)}, {run.seconds:.1f} s. {CAVEAT}"


def _troubles(run: VerifyRun) -> Iterator[str]:
    if troubled := worst_first(run.claims):
        yield "## Did not pass"
    for claim in troubled:
        if not claim.checks:
            yield f"{_verdict(claim.verdict)} {code(claim.id)}: no check was run."
        for check in claim.checks:
            if check.verdict is not Verdict.PASS:
                where = f" at {code(check.location)}" if check.location else ""
                yield f"{_verdict(check.verdict)} {code(claim.id)}, check {code(check.name)}{where}"
                yield block(describe_trouble(check))


def _claim_table(run: VerifyRun, rests_on: Mapping[str, Foundation]) -> str:
    def row(claim: ClaimResult) -> list[str]:
        mutants = [mutant for check in claim.checks for mutant in check.mutants]
        return [
            code(claim.id),
            _verdict(claim.verdict),
            rests_on[claim.id].state if claim.uses else "",
            evidence_kinds(claim),
            f"{sum(check.cases for check in claim.checks):,}",
            f"{sum(mutant.refuted for mutant in mutants)} of {len(mutants)}",
            text(claim.source),
        ]

    header = ["Claim", "Verdict", "What it uses", "Evidence", "Cases", "Mutants refuted", "Source"]
    return markdown_table(header, map(row, run.claims))


def _details(claim: ClaimResult, foundation: Foundation | None) -> Iterator[str]:
    yield f"### {text(claim.id)}"
    yield f"{_verdict(claim.verdict)}. {text(claim.source)}".rstrip()
    yield markdown_statement(claim.statement)
    if foundation:
        used = ", ".join(map(code, claim.uses))
        yield f"**Uses** {used}; {text(describe_foundation(foundation))}."
    yield "\n".join(line for check in claim.checks for line in _check(check))
    if claim.unchecked:
        yield f"**Unchecked:** {markdown_statement(claim.unchecked)}"
    if claim.rerun:
        yield f"**Rerun:** {code(claim.rerun)}"


def _check(check: CheckResult) -> Iterator[str]:
    facts = ", ".join(filter(None, [describe_standing(check), plural(check.cases, "case")]))
    description = markdown_statement(check.description)
    yield f"- {_verdict(check.verdict)} {code(check.name)} ({facts}). {description}".rstrip()
    if check.coverage:
        yield f"  - Covered: {text(check.coverage)}"
    if check.verdict is Verdict.PASS and check.message:
        yield f"  - {text(check.message)}"
    yield from (f"  - Proof: {text(line.strip())}" for line in check.proof)
    yield from (f"  - {text(line)}" for line in describe_remarks(check))
    for comparison in check.tightest:
        yield f"  - Tightest: {code(describe_comparison(comparison))}"
    for mutant in check.mutants:
        yield f"  - Mutant “{text(mutant.name)}”: {_fate(mutant)}"


def _fate(mutant: MutantResult) -> str:
    fate = text(describe_fate(mutant))
    if not mutant.refuted:
        return f"**{fate}**"
    if mutant.counterexample:
        fate += f", {code(describe_comparison(mutant.counterexample.comparison, violated=True))}"
    return fate
