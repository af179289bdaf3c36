"""What the harness itself costs: starting up, and isolating and reporting each check."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.bench import Problem, Score, Solver, Suite, target
from harness.results import BenchRow, BenchTarget, Verdict, VerifyRun, read_results

DESCRIPTION = """\
The whole command, from start to written reports, on one file of checks that each compare two \
integers, with one job. The cost of a check is the slope between two sizes, which leaves out the \
start-up that every run pays once."""

CHECK = "@claim.check\ndef check_{0}():\n    return at_most({0}, {0} + 1)\n"
HEADER = "from harness import Claim, at_most\nclaim = Claim('many')\n"
SIZES = (1, 100, 1000)


def _harness(*arguments: str, folder: str | None = None) -> str:
    command = [sys.executable, "-P", "-m", "harness", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def _passed_checks(count: int) -> int:
    if not count:
        _harness("--help")
        return 0
    with TemporaryDirectory() as folder:
        Path(folder, "many.py").write_text(HEADER + "".join(map(CHECK.format, range(count))))
        _harness("verify", "many.py", "--jobs", "1", "--out", ".", folder=folder)
        run = read_results(Path(folder, "verify.json"))
    assert isinstance(run, VerifyRun)
    return sum(check.verdict is Verdict.PASS for claim in run.claims for check in claim.checks)


def _score(_: Problem, count: int, passed: int) -> Score:
    return Score(count - passed, "checks lost", correct=passed == count)


def _targets(rows: Sequence[BenchRow]) -> Iterator[BenchTarget]:
    seconds = {row.size: row.seconds for row in rows if row.status == "ok" and row.seconds}
    slopes = {
        size: (seconds[size] - seconds[1]) / (size - 1)
        for size in SIZES[1:]
        if {1, size} <= seconds.keys()
    }
    growth = slopes[1000] / slopes[100] if len(slopes) == 2 else None
    yield target("harness --help", [seconds.get(0)], at_most=0.3, style="{:.2f} s")
    yield target(
        "Cost of a check", [1e3 * s for s in slopes.values()], at_most=30, style="{:.0f} ms"
    )
    yield target("Cost of a check among 1,000 over that among 100", [growth], at_most=1.5)


def _count(checks: int) -> int:
    return checks


suite = Suite(
    "overhead",
    DESCRIPTION,
    problems=[
        Problem("--help", _count, {"checks": 0}),
        *(
            Problem(
                f"verify, {size:,} checks" if size > 1 else "verify, 1 check",
                _count,
                {"checks": size},
                family="trivial checks",
                size=size,
                size_name="checks",
                profiles=["full"] if size > 100 else ["quick", "full"],
            )
            for size in SIZES
        ),
    ],
    solvers=[Solver("lemma-harness", _passed_checks, ours=True)],
    score=_score,
    targets=_targets,
)
