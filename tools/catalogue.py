"""Writes docs/claims.md: `python tools/catalogue.py verify.json PAGE`."""

import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path, PurePosixPath

from harness.report.escaping import markdown_code, markdown_table, markdown_text
from harness.report.verify.summary import describe_scopes
from harness.results import ClaimResult, VerifyRun, read_results, write_atomically

INTRODUCTION = """\
# The claim catalogue

Each bundled claim, with the result that it stands for, what its checks cover, and
what no program here checks. `harness show ID` prints a claim's statement, checks and mutants.
`tox -e report` generates this page from the claims. The verdicts are in
[reports/verification.md](../reports/verification.md).

The first paper is Diakonikolas, Kane, Pittas and Zarifis, *The Optimality of Polynomial Regression
for Agnostic Learning under Gaussian Marginals* (2021). Our copy of it lacks the formulas, so every
finite form and explicit constant is ours and none is a quotation. The second is Saket,
*Learnability of Linear Thresholds from Label Proportions* (2021), known to us by the talk's slides.
"""


def catalogue_markdown(claims: Sequence[ClaimResult]) -> str:
    """Scopes are computed, never declared, so these are the claims of a finished run."""
    sections = [INTRODUCTION]
    ordered = sorted(claims, key=lambda claim: claim.path)
    for folder, members in groupby(ordered, lambda claim: PurePosixPath(claim.path).parts[:-1]):
        title = ": ".join(folder).replace("_", " ").replace("ptf", "PTF")
        rows = [
            (
                markdown_text(claim.source),
                f"[{markdown_code(claim.id)}](../claims/{claim.path})",
                describe_scopes(claim.checks),
                markdown_text(claim.unchecked),
            )
            for claim in members
        ]
        table = markdown_table(("Result", "Claim", "Checks", "Unchecked"), rows)
        sections.append(f"## {title[:1].upper()}{title[1:]}\n\n{table}\n")
    return "\n".join(sections)


if __name__ == "__main__":
    results, page = map(Path, sys.argv[1:])
    run = read_results(results)
    assert isinstance(run, VerifyRun)
    write_atomically(page, catalogue_markdown(run.claims))
