"""A verify run in Markdown, as a CI job summary or a committed page."""

from collections.abc import Iterator, Mapping

from harness.report.escaping import markdown_block as block
from harness.report.escaping import markdown_code as code
from harness.report.escaping import markdown_statement, markdown_table
from harness.report.escaping import markdown_text as text
from harness.report.overview import (
    CAVEAT,
    MARKS,
    Foundation,
    describe_comparison,
    describe_foundation,
    describe_trouble,
    evidence_kinds,
    foundations,
    headline,
    plural,
    totals,
    verdict_counts,
    worst_first,
)
from harness.results import CheckResult, ClaimResult, MutantResult, Verdict, VerifyRun


def verification_markdown(run: VerifyRun, figures: Mapping[str, str] | None = None) -> str:
    """`figures` maps the title of each picture to its path."""
    rests_on = foundations(run.claims)
    paragraphs = [*_summary(run), *_troubles(run)]
    for title, path in (figures or {}).items():
        paragraphs += [f"## {title}", f"![{title}]({path})"]
    if run.claims:
        paragraphs += ["## Claims", _claim_table(run, rests_on), "## Details"]
    for claim in run.claims:
        paragraphs += _details(claim, rests_on.get(claim.id))
    paragraphs += environment_section(run.environment)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def environment_section(environment: Mapping[str, str]) -> list[str]:
    listing = ", ".join(f"{name} {value}" for name, value in environment.items())
    return ["## Environment", text(listing)] if environment else []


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
    yield f"{_verdict(claim.verdict)}. {text(claim.source)}"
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
    facts = ", ".join(filter(None, [check.evidence, plural(check.cases, "case")]))
    description = markdown_statement(check.description)
    yield f"- {_verdict(check.verdict)} {code(check.name)} ({facts}). {description}".rstrip()
    if check.coverage:
        yield f"  - Covered: {text(check.coverage)}"
    for comparison in check.tightest:
        yield f"  - Tightest: {code(describe_comparison(comparison))}"
    for mutant in check.mutants:
        yield f"  - Mutant “{text(mutant.name)}”: {_fate(mutant)}"


def _fate(mutant: MutantResult) -> str:
    if not mutant.refuted:
        return f"**not refuted**. {text(mutant.message)}".rstrip()
    fate = "refuted by search" if mutant.unaided else "refuted by a given case"
    if mutant.counterexample:
        fate += f", {code(describe_comparison(mutant.counterexample.comparison, violated=True))}"
    return fate
