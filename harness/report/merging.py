"""Several result files as one run. Merging never makes anything look better than it was."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from harness.report.verify.summary import MISSING_SHARDS, missing_shards
from harness.results import (
    BenchChange,
    BenchRow,
    BenchRun,
    CheckResult,
    ClaimResult,
    Verdict,
    VerifyRun,
    grouped,
    read_results,
    worst,
)

_STATUSES = ("skipped", "ok", "timeout", "crash", "wrong")


def merge_files(paths: Iterable[Path]) -> tuple[VerifyRun | None, BenchRun | None]:
    """One run of each kind that the files hold."""
    runs = [read_results(path) for path in dict.fromkeys(paths)]
    verify = [run for run in runs if isinstance(run, VerifyRun)]
    bench = [run for run in runs if isinstance(run, BenchRun)]
    return merge_verify(verify) if verify else None, merge_bench(bench) if bench else None


def merge_verify(runs: Sequence[VerifyRun]) -> VerifyRun:
    """The claims of all runs. Each plan that has a shard here must have all of them."""
    shards = sorted(
        {shard for run in runs for shard in run.shards}, key=lambda s: (s.plan, s.count, s.index)
    )
    parts = grouped((claim for run in runs for claim in run.claims), lambda claim: claim.id)
    claims = [_merge_claim(results) for results in parts.values()]
    if len(runs) > 1:
        claims.sort(key=lambda claim: (claim.path, claim.id))
    notes = (note for run in runs for note in run.incomplete if not _is_about_shards(note, run))
    incomplete = [*dict.fromkeys(notes), *missing_shards(shards)]
    selectors = (selector for run in runs for selector in run.selectors)
    environments = [run.environment for run in runs]
    if len({run.seed for run in runs}) > 1:
        environments += [{"seeds": str(run.seed)} for run in runs]
    return VerifyRun(
        seed=runs[0].seed,
        claims=claims,
        profile=_listing(run.profile for run in runs),
        selectors=list(dict.fromkeys(selectors)) if all(run.selectors for run in runs) else [],
        is_selection=all(run.is_selection for run in runs),
        shards=shards,
        incomplete=incomplete,
        started=min((run.started for run in runs if run.started), default=""),
        seconds=sum(run.seconds for run in runs),
        environment=_merge_environments(environments),
    )


def merge_bench(runs: Sequence[BenchRun]) -> BenchRun:
    """Of two rows for one solver and problem the worse stays, and of two alike the later."""
    rows = grouped((row for run in runs for row in run.rows), _row_key)
    targets = grouped((t for run in runs for t in run.targets), lambda t: (t.suite, t.description))
    lacking = dict.fromkeys(key for run in runs for key in run.left_out)
    return BenchRun(
        rows=[max(alike[::-1], key=lambda r: _STATUSES.index(r.status)) for alike in rows.values()],
        targets=[
            max(alike[::-1], key=lambda t: ((None, True, False).index(t.met), t.counted))
            for alike in targets.values()
        ],
        suites={name: text for run in runs for name, text in run.suites.items()},
        profile=_listing(run.profile for run in runs),
        threads=max(run.threads for run in runs),
        failures=list(dict.fromkeys(failure for run in runs for failure in run.failures)),
        left_out=[key for key in lacking if key not in rows],
        compared=list({_row_key(c): c for run in runs for c in run.compared}.values()),
        started=min((run.started for run in runs if run.started), default=""),
        seconds=sum(run.seconds for run in runs),
        environment=_merge_environments([run.environment for run in runs]),
    )


def _row_key(row: BenchRow | BenchChange) -> tuple[str, str, str]:
    return row.suite, row.problem, row.solver


def _is_about_shards(note: str, run: VerifyRun) -> bool:
    """Such a note is worked out again from the shards, so a later merge can clear it."""
    return note.startswith(MISSING_SHARDS) and bool(run.shards)


def _severity(result: ClaimResult | CheckResult) -> int:
    return list(Verdict).index(result.verdict)


def _merge_claim(parts: Sequence[ClaimResult]) -> ClaimResult:
    by_name = grouped((check for part in parts for check in part.checks), lambda check: check.name)
    checks = [max(results, key=_severity) for results in by_name.values()]
    if len(parts) > 1:
        checks.sort(key=_line)
    # A part with no checks is weak only because they went to other shards.
    telling = [part for part in parts if part.checks or part.verdict is not Verdict.WEAK] or parts
    basis = max(telling, key=_severity)  # its command reruns the failure
    verdict = worst([basis.verdict, worst(check.verdict for check in checks)])
    return replace(basis, verdict=verdict, checks=checks)


def _line(check: CheckResult) -> tuple[int, str]:
    digits = check.location.rpartition(":")[2]
    return int(digits) if digits.isdecimal() else 0, check.name


def _merge_environments(environments: Sequence[Mapping[str, str]]) -> dict[str, str]:
    entries = grouped((item for found in environments for item in found.items()), lambda i: i[0])
    return {name: _listing(value for _, value in items) for name, items in entries.items()}


def _listing(values: Iterable[str]) -> str:
    return " / ".join(dict.fromkeys(part for value in values for part in value.split(" / ")))
