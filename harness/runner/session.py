"""One run of `verify`: which checks it holds, and their results so far."""

import hashlib
import shlex
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from msgspec.structs import replace

from harness.checks.concluding import as_expected, concluded
from harness.checks.strands import joined
from harness.environment import describe_environment, timestamp
from harness.profiles import Effort, Progress
from harness.report.verify.progress import Display
from harness.results import CheckResult, ClaimResult, Shard, Verdict, VerifyRun, grouped
from harness.runner.discovery import Found, is_selection
from harness.runner.host import Job, Reply, Watch
from harness.runner.references import unknown_ids
from harness.runner.sources import Source

Key = tuple[str, str]  # claim id, check name
Executor = Callable[[Sequence[Job], Watch], Generator[tuple[Job, Reply], None, None]]


@dataclass
class _Pending:
    """A check that has no result yet, with one job for each of its strands."""

    outline: CheckResult
    jobs: list[Job]
    parts: dict[Job, CheckResult] = field(default_factory=dict)
    progress: dict[Job, Progress] = field(default_factory=dict)

    def progress_in_all(self, latest: Progress) -> Progress:
        if latest.mutant:
            return latest
        own = {job: progress for job, progress in self.progress.items() if not progress.mutant}
        cases = {job: p.cases for job, p in own.items()} | {
            j: p.cases for j, p in self.parts.items()
        }
        slacks = [p.least_slack for p in own.values() if p.least_slack is not None]
        return Progress(
            sum(cases.values()), latest.expected * len(self.jobs), min(slacks, default=None)
        )

    def as_it_stands(self, message: str) -> CheckResult:
        """A counterexample from any strand is kept."""
        failed = (part for part in self.parts.values() if part.verdict is Verdict.FAIL)
        return next(failed, replace(self.outline, message=message))


class Session:
    def __init__(self, effort: Effort, selectors: Sequence[str] = ()) -> None:
        self.effort, self.selectors = effort, list(selectors)
        self.started, self._clock = timestamp(), time.perf_counter()
        self.claims: Sequence[Found] = []
        self.results: dict[Key, CheckResult] = {}
        self.pending: dict[Key, _Pending] = {}

    def plan(self, claims: Sequence[Found], index: int, count: int) -> None:
        """Take on part `index` of `count` of these claims' checks."""
        everything = {(f.outline.id, c.name): (f, c) for f in claims for c in f.outline.checks}
        keys = sorted(everything)  # so that shards agree however their selectors were ordered
        texts = sorted({found.text_digest for found in claims})
        digest = hashlib.sha256(repr((self.effort.seed, self.effort.profile, keys, texts)).encode())
        self.shard = Shard(plan=digest.hexdigest()[:16], index=index, count=count)
        # Whether a false claim is refuted depends on all its checks, so they share a shard.
        self._false = {found.outline.id for found in claims if found.outline.expect == "fail"}
        units = grouped(keys, lambda key: key[0] if key[0] in self._false else key)
        mine = {key for unit in list(units.values())[index - 1 :: count] for key in unit}
        for key, (found, check) in everything.items():
            if key in mine and check.name in found.needs:
                self.pending[key] = _Pending(check, self._jobs(found, key))
            elif key in mine:
                self.results[key] = check
        self.claims = claims

    def reuse(self, earlier: Mapping[Source, Mapping[Key, CheckResult]]) -> None:
        """These checks need not run again."""
        for key, pending in list(self.pending.items()):
            if result := earlier.get(pending.jobs[0].source, {}).get(key):
                self.results[key] = result
                del self.pending[key]

    def results_by_source(self) -> dict[Source, dict[Key, CheckResult]]:
        sources = {found.outline.id: found.source for found in self.claims}
        parts = grouped(self.results.items(), lambda item: sources[item[0][0]])
        return {source: dict(items) for source, items in parts.items()}

    def _jobs(self, found: Found, key: Key) -> list[Job]:
        needs = found.needs[key[1]]
        arguments = ((*key, self.effort, strand) for strand in range(needs.strands))
        return [Job(found.source, "run", each, needs.seconds) for each in arguments]

    def run(self, execute: Executor, display: Display) -> None:
        keys = {job: key for key, pending in self.pending.items() for job in pending.jobs}

        def on_progress(job: Job, progress: Progress) -> None:
            if pending := self.pending.get(keys[job]):
                pending.progress[job] = progress
                display.searching(keys[job], pending.progress_in_all(progress))

        # Every first strand comes first, since a failure there makes the later ones needless.
        jobs = sorted(keys, key=lambda job: self.pending[keys[job]].jobs.index(job))
        watch = Watch(lambda job: keys[job] in self.pending, on_progress)
        with closing(execute(jobs, watch)) as replies:
            for job, reply in replies:
                if (pending := self.pending.get(key := keys[job])) is None:
                    continue
                pending.parts[job] = _result(pending.outline, reply)
                if result := joined(map(pending.parts.get, pending.jobs)):
                    self.results[key] = result
                    del self.pending[key]
                    shown = as_expected(result) if key[0] in self._false else result
                    display.finished(key[0], shown)

    def record(self, stopped_by: str = "") -> VerifyRun:
        """The run so far. A check that has not finished is an error, so no claim passes by luck."""
        unfinished = {
            key: pending.as_it_stands(f"not run: {stopped_by}")
            for key, pending in self.pending.items()
        }
        results = unfinished | self.results
        picks = is_selection(self.selectors)
        unknown = unknown_ids(self.claims, picks)
        claims = [self._claim(found, results, unknown) for found in self.claims]
        lacking = f"{stopped_by}: {len(unfinished)} of {len(results)} checks did not finish"
        return VerifyRun(
            seed=self.effort.seed,
            profile=self.effort.profile,
            claims=[claim for claim in claims if claim.checks],
            selectors=self.selectors,
            is_selection=picks,
            shards=[self.shard],
            incomplete=[lacking] if unfinished else [],
            started=self.started,
            seconds=round(time.perf_counter() - self._clock, 2),
            environment=describe_environment(),
        )

    def _claim(
        self, found: Found, results: dict[Key, CheckResult], unknown: set[str]
    ) -> ClaimResult:
        claim, source = found.outline, found.source
        checks = [results[claim.id, c.name] for c in claim.checks if (claim.id, c.name) in results]
        path = f"./{source.name}" if source.name.startswith("-") else source.name
        selector = (
            path if not found.needs else claim.id if source.bundled else f"{path}::{claim.id}"
        )
        options = ["--seed", str(self.effort.seed), "--profile", self.effort.profile]
        return replace(
            concluded(claim, checks),
            unknown_uses=[id for id in claim.uses if id in unknown],
            rerun=shlex.join(["harness", "verify", selector, *options]),
        )


def _result(outline: CheckResult, reply: Reply) -> CheckResult:
    result = reply.value or outline
    if reply.lost:
        result = replace(result, message=f"{result.message}\n{reply.lost}".strip())
    if reply.output and result.verdict is not Verdict.PASS:
        return replace(result, message=f"{result.message}\nlast output:\n{reply.output}")
    return result
