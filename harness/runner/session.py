"""One run of `verify`: which checks it holds, and their results so far."""

import hashlib
import shlex
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing

from msgspec.structs import replace

from harness.environment import describe_environment, timestamp
from harness.profiles import Effort
from harness.results import CheckResult, ClaimResult, Shard, Verdict, VerifyRun, worst
from harness.runner.discovery import Found
from harness.runner.host import Job, Reply

Key = tuple[str, str]  # claim id, check name
Executor = Callable[[Sequence[Job]], Generator[tuple[Job, Reply], None, None]]


class Session:
    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self.started, self._clock = timestamp(), time.perf_counter()
        self.claims: Sequence[Found] = []
        self.results: dict[Key, CheckResult] = {}
        self.pending: dict[Job, tuple[Key, CheckResult]] = {}

    def plan(self, claims: Sequence[Found], index: int, count: int) -> None:
        """Take on part `index` of `count` of these claims' checks."""
        everything = {(f.outline.id, c.name): (f, c) for f in claims for c in f.outline.checks}
        keys = sorted(everything)  # so that shards agree however their selectors were ordered
        texts = sorted({found.text_digest for found in claims})
        digest = hashlib.sha256(repr((self.effort.seed, self.effort.profile, keys, texts)).encode())
        self.shard = Shard(plan=digest.hexdigest()[:16], index=index, count=count)
        mine = set(keys[index - 1 :: count])
        for key, (found, check) in everything.items():
            if key in mine and check.name in found.budgets:
                self.pending[self._job(found, key)] = key, check
            elif key in mine:
                self.results[key] = check
        self.claims = claims

    def _job(self, found: Found, key: Key) -> Job:
        seconds = self.effort.seconds(found.budgets[key[1]])
        return Job(found.source, "run", (*key, self.effort), seconds)

    def run(self, execute: Executor, notify: Callable[[str, CheckResult], None]) -> None:
        with closing(execute(list(self.pending))) as replies:
            for job, reply in replies:
                key, outline = self.pending[job]
                self.results[key] = _result(outline, reply)
                del self.pending[job]
                notify(key[0], self.results[key])

    def record(self, stopped_by: str = "") -> VerifyRun:
        """The run so far. A check that has not finished is an error, so no claim passes by luck."""
        unfinished = {
            key: replace(outline, message=f"not run: {stopped_by}")
            for key, outline in self.pending.values()
        }
        results = unfinished | self.results
        claims = [self._claim(found, results) for found in self.claims]
        lacking = f"{stopped_by}: {len(unfinished)} of {len(results)} checks did not finish"
        return VerifyRun(
            seed=self.effort.seed,
            profile=self.effort.profile,
            claims=[claim for claim in claims if claim.checks],
            shards=[self.shard],
            incomplete=[lacking] if unfinished else [],
            started=self.started,
            seconds=round(time.perf_counter() - self._clock, 2),
            environment=describe_environment(),
        )

    def _claim(self, found: Found, results: dict[Key, CheckResult]) -> ClaimResult:
        claim, source = found.outline, found.source
        checks = [results[claim.id, c.name] for c in claim.checks if (claim.id, c.name) in results]
        path = f"./{source.name}" if source.name.startswith("-") else source.name
        selector = (
            path if not found.budgets else claim.id if source.bundled else f"{path}::{claim.id}"
        )
        options = ["--seed", str(self.effort.seed), "--profile", self.effort.profile]
        return replace(
            claim,
            checks=checks,
            verdict=worst(check.verdict for check in checks),
            rerun=shlex.join(["harness", "verify", selector, *options]),
        )


def _result(outline: CheckResult, reply: Reply) -> CheckResult:
    result = reply.value or outline
    if reply.lost:
        result = replace(result, message=f"{result.message}\n{reply.lost}".strip())
    if reply.output and result.verdict is not Verdict.PASS:
        return replace(result, message=f"{result.message}\nlast output:\n{reply.output}")
    return result
