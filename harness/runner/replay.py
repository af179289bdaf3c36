"""Evaluates the stored counterexamples of a run on the claim files as they are now."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from harness.profiles import Effort
from harness.results import CheckResult, ClaimResult, Verdict, VerifyRun
from harness.runner.discovery import describe_all
from harness.runner.host import Job
from harness.runner.isolation import run_jobs
from harness.runner.sources import BUNDLED, Source, imported_names

_CLAIM_IMPORTS = {("harness", "Claim"), ("harness", "*"), ("harness", "")}


def replay_run(
    run: VerifyRun, effort: Effort, workers: int, named: Sequence[Path] = ()
) -> list[tuple[str, CheckResult]]:
    """The claim id and the new result for each check that failed."""
    failed = [(claim, c) for claim in run.claims for c in claim.checks if c.counterexample]
    failed = [(claim, c) for claim, c in failed if c.verdict is not Verdict.PASS]  # or expected
    sources = [
        s for s in dict.fromkeys(_source(claim) for claim, _ in failed) if _is_trusted(s, named)
    ]
    current = {(f.source, f.outline.id): f for f in describe_all(sources, effort, workers)}
    results: dict[int, CheckResult] = {}
    jobs: dict[Job, int] = {}
    for position, (claim, check) in enumerate(failed):
        source, stored = _source(claim), check.counterexample and check.counterexample.values
        found, broken = current.get((source, claim.id)), current.get((source, source.name))
        if source not in sources:
            advice = "is no claim file under the working folder: name it after the results, if you trust it"
            results[position] = _error(check, f"not run: {source.name} {advice}")
        elif broken:
            results[position] = _error(check, broken.outline.checks[0].message)
        elif found is None or check.name not in found.needs:
            results[position] = _error(check, f"{source.name} no longer has this check")
        elif stored is None:
            results[position] = _error(check, f"its arguments could not be stored: {claim.rerun}")
        else:
            seconds = found.needs[check.name].seconds
            jobs[Job(source, "replay", (claim.id, check.name, stored), seconds)] = position
    for job, reply in run_jobs(list(jobs), workers=workers):
        results[jobs[job]] = reply.value or _error(failed[jobs[job]][1], reply.lost)
    return [(claim.id, results[position]) for position, (claim, _) in enumerate(failed)]


def _source(claim: ClaimResult) -> Source:
    path = claim.path.replace("\0", "")
    return Source.at(BUNDLED / path if claim.bundled else Path(path))


def _is_trusted(source: Source, named: Sequence[Path]) -> bool:
    """Importing a file runs it, and a result file could name any."""
    if any(source.path.is_relative_to(path.resolve()) for path in named):
        return True
    is_near = source.bundled or source.path.is_relative_to(Path.cwd())
    imports = imported_names(source.path) if is_near and source.path.suffix == ".py" else []
    return not _CLAIM_IMPORTS.isdisjoint(imports) or (is_near and not source.path.exists())


def _error(check: CheckResult, message: str) -> CheckResult:
    return replace(check, verdict=Verdict.ERROR, message=message, counterexample=None)
