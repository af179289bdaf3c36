"""What the harness itself costs: starting up, and isolating and reporting each check."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.bench import Problem, Score, Solver, Suite, target
from harness.results import BenchRow, BenchTarget, Verdict, VerifyRun, read_results

DESCRIPTION = """\
The whole command, from start to written reports, on checks that each compare two integers, with \
one job. The cost of a check is the slope between two sizes, which leaves out the start-up that \
every run pays once. A file costs two further processes, which shows when each holds one check."""

CHECK = "@claim.check\ndef check_{0}():\n    return at_most({0}, {0} + 1)\n"
HEADER = "from harness import *\nclaim = Claim('claim-{0}')\n"
HELP, SPREAD = "--help", "verify, 100 files of one check"


@dataclass(frozen=True)
class Workload:
    files: int
    checks: int  # in each file


def _harness(*arguments: str, folder: str | None = None) -> None:
    command = [sys.executable, "-P", "-m", "harness", *arguments]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)


def _passed_checks(work: Workload) -> int:
    if not work.files:
        _harness(HELP)
        return 0
    with TemporaryDirectory() as folder:
        for number in range(work.files):
            text = HEADER.format(number) + "".join(map(CHECK.format, range(work.checks)))
            Path(folder, f"claim_{number}.py").write_text(text)
        _harness("verify", ".", "--jobs", "1", "--out", ".", folder=folder)
        run = read_results(Path(folder, "verify.json"))
    assert isinstance(run, VerifyRun)
    return sum(check.verdict is Verdict.PASS for claim in run.claims for check in claim.checks)


def _score(_: Problem, work: Workload, passed: int) -> Score:
    lost = work.files * work.checks - passed
    return Score(lost, "checks lost", correct=not lost)


def _in_one_file(checks: int) -> Problem:
    return Problem(
        f"verify, {checks:,} in one file",
        Workload,
        {"files": 1, "checks": checks},
        family="trivial checks",
        size=checks,
        size_name="checks",
        profiles=["full"] if checks > 100 else ["quick", "full"],
    )


def _targets(rows: Sequence[BenchRow]) -> Iterator[BenchTarget]:
    seconds = {row.problem: row.seconds for row in rows if row.status == "ok"}

    def milliseconds(problem: str, checks: int) -> float | None:
        whole, start_up = seconds.get(problem), seconds.get(_in_one_file(1).name)
        return 1e3 * (whole - start_up) / (checks - 1) if whole and start_up else None

    few, many = (milliseconds(_in_one_file(checks).name, checks) for checks in (100, 1000))
    yield target("harness --help", [seconds.get(HELP)], at_most=0.3, style="{:.2f} s")
    yield target("Cost of a check", [few, many], at_most=30, style="{:.0f} ms")
    growth = many / few if few and many else None
    yield target("Cost of a check among 1,000 over that among 100", [growth], at_most=1.5)
    alone = milliseconds(SPREAD, 100)
    yield target("Cost of a check in a file of its own", [alone], at_most=30, style="{:.0f} ms")


suite = Suite(
    "overhead",
    DESCRIPTION,
    problems=[
        Problem(HELP, Workload, {"files": 0, "checks": 0}),
        *map(_in_one_file, (1, 100, 1000)),
        Problem(SPREAD, Workload, {"files": 100, "checks": 1}, profiles=["full"]),
    ],
    solvers=[Solver("lemma-harness", _passed_checks, ours=True)],
    score=_score,
    targets=_targets,
)
