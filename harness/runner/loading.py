"""Runs a claim file by path. Everything here happens in a child process."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from flint import ctx
from msgspec.structs import replace

from harness.checks.calling import seed_global_generators
from harness.checks.claim import Claim, collecting
from harness.checks.verdicts import count_strands, outline, replay_case, run_strand
from harness.formulas.balls import PRECISIONS
from harness.mistakes import explain
from harness.profiles import Effort, Progress
from harness.results import CheckResult, ClaimResult, Verdict
from harness.runner.host import Needs
from harness.runner.sources import Source

Interim = Callable[[CheckResult | Progress], None]
Running = Callable[[str], None]


@cache
def load(source: Source) -> list[Claim] | str:
    """The file's claims, or why it does not import."""
    seed_global_generators(0)  # data that a file draws must be the same in every process
    try:
        # A ball that the file makes now cannot be made again, so it gets all the precision.
        with collecting() as claims, ctx.workprec(PRECISIONS[-1]):
            source.execute()
    except BaseException as error:  # sys.exit and pytest.importorskip too
        return explain(error, source.name)
    return claims


@cache
def _checks(source: Source) -> dict[tuple[str, str], Any]:
    claims = load(source)
    if isinstance(claims, str):
        return {}
    return {(c.id, name): check for c in reversed(claims) for name, check in c.checks.items()}


def prepare(source: Source) -> None:
    _checks(source)


def outline_claim(claim: Claim) -> ClaimResult:
    """The record of a claim whose checks have not run."""
    checks = [outline(check, name) for name, check in claim.checks.items()]
    checks = [replace(check, description=claim.expanded(check.description)) for check in checks]
    checks += [
        CheckResult(
            name=f"line {place.rpartition(':')[2]}",
            verdict=Verdict.ERROR,
            kind="import",
            message=f"{place}: this decorator is applied to nothing; is its @ missing?",
            location=place,
        )
        for place in dict.fromkeys(claim.unapplied.values())
    ]
    lacking = CheckResult(
        name="(no checks)",
        verdict=Verdict.WEAK,
        kind="import",
        message="nothing was compared: the claim has no checks",
        location=claim.location,
    )
    return ClaimResult(
        id=claim.id,
        verdict=Verdict.ERROR,
        source=claim.source,
        statement=claim.statement,
        uses=claim.uses,
        unchecked=claim.unchecked,
        expect=claim.expect,
        checks=checks or [lacking],
    )


def describe(source: Source, effort: Effort) -> list[tuple[ClaimResult, dict[str, Needs]]] | str:
    """Each claim's outline, with what each check needs."""
    claims = load(source)
    if isinstance(claims, str):
        return claims

    def needs(check: Any) -> Needs:
        return Needs(effort.seconds(check.seconds), count_strands(check, effort.scale))

    return [
        (outline_claim(claim), {name: needs(check) for name, check in claim.checks.items()})
        for claim in claims
    ]


def run(
    source: Source,
    claim_id: str,
    name: str,
    effort: Effort,
    strand: int,
    interim: Interim,
    running: Running,
) -> CheckResult:
    check = _checks(source)[claim_id, name]
    seed, scale = effort.seed, effort.scale
    return run_strand(claim_id, name, check, seed, scale, strand, interim, running, interim)


def replay(
    source: Source,
    claim_id: str,
    name: str,
    stored: Mapping[str, Any],
    interim: Interim,
    running: Running,
) -> CheckResult:
    result = replay_case(name, _checks(source)[claim_id, name], stored)
    return replace(result, coverage="the stored counterexample")
