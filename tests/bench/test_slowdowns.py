import pytest

from harness.bench import Answer, Problem, Score, Solver, Suite
from harness.bench.comparison import changes
from harness.bench.run import run_bench
from harness.bench.selection import Heat
from harness.results import BenchRow, BenchRun

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def rows(spread=None, problem="p", **times):
    return [
        BenchRow(
            suite="s",
            problem=problem,
            solver=solver,
            status="ok",
            ours=solver == "ours",
            seconds=seconds,
            spread=spread,
            speedup=1.0,
        )
        for solver, seconds in times.items()
    ]


@pytest.mark.parametrize(
    ("new", "is_slowdown"),
    [
        (rows(ours=5, a=50, b=100, c=150), False),  # a slower machine
        (rows(ours=2, a=10, b=20, c=30), True),
        (rows(ours=1, a=5, b=10, c=15), True),  # hidden by a faster machine
        (rows(ours=1, a=1, b=20, c=30), False),  # one peer has improved
        (rows(ours=1, a=10, newcomer=0.1), False),
        (rows(ours=1.8, a=10, spread=1.5), False),
    ],
)
def test_a_slowdown_is_judged_against_the_peers(new, is_slowdown):
    (change,) = changes(rows(ours=1, a=10, b=20, c=30), new)
    assert change.is_slowdown == is_slowdown


def compared(tmp_path, times, baseline):
    """A run in which our solver takes the given times, one for each measurement."""

    def ours(data):
        (tmp_path / str(count := len(list(tmp_path.iterdir())))).touch()
        return Answer(0, seconds=times[count])

    solvers = [
        Solver("ours", ours, ours=True, rounds=1),
        Solver("peer", lambda data: Answer(0, seconds=1000), rounds=1),
    ]
    problem = Problem("p", list)
    suite = Suite("s", problems=[problem], solvers=solvers, score=lambda *_: Score(0))
    return run_bench([Heat(suite, problem, solvers)], "quick", baseline=BenchRun(rows=baseline))


def test_a_slowdown_that_repeats_fails_the_run(tmp_path):
    (failure,) = compared(tmp_path, [300, 300], rows(ours=1, peer=10)).failures
    assert "3.0× slower" in failure


def test_one_noisy_measurement_does_not(tmp_path):
    assert compared(tmp_path, [300, 100], rows(ours=1, peer=10)).passed


def test_an_unrelated_baseline_is_no_pass(tmp_path):
    (failure,) = compared(tmp_path, [100], rows(ours=1, peer=10, problem="other")).failures
    assert "Nothing could be compared" in failure
