import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest
from threadpoolctl import threadpool_info

from harness.bench import Answer, Problem, Score, Solver, Suite, Unavailable, speedup, target
from harness.bench.run import run_bench
from harness.bench.selection import Heat
from harness.results import BenchRow, read_results, write_results

# The processes under test are forked by design, and pytest's own threads hold no locks of theirs.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")

PROBLEM = Problem("five", lambda: [2, 3])


def score(problem, data, value):
    return Score(abs(value - sum(data)), correct=value == sum(data))


def race(*solvers, problems=(PROBLEM,), score=score, on_heat=lambda rows: None, **fields):
    suite = Suite("sums", problems=problems, solvers=solvers, score=score, **fields)
    run = run_bench([Heat(suite, p, solvers) for p in problems], "quick", on_heat=on_heat)
    return run, {row.solver: row for row in run.rows}


def taking(name, seconds, value=5, **fields):
    """A solver that reports its own time, so that ratios do not depend on the machine."""
    answer = Answer(value, seconds=seconds, claimed_optimal=np.True_, peak_bytes=np.int64(7))
    return Solver(name, lambda data: answer, **{"rounds": 1, **fields})


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_only_right_answers_have_or_set_a_speed_ratio():
    run, rows = race(
        taking("ours", 100, ours=True, rounds=4),
        taking("peer", 300),
        taking("slower peer", 600),
        taking("wrong peer", 1, value=6),
        taking("yardstick", 1, raced=False),
    )
    ratios = [row.speedup for row in rows.values()]
    assert ratios[:3] == pytest.approx([3, 1, 0.5], rel=0.02)
    assert ratios[3:] == [None, None]
    assert (rows["wrong peer"].status, rows["wrong peer"].claimed_optimal) == ("wrong", True)
    assert (rows["ours"].rounds, rows["ours"].peak_bytes, rows["peer"].spread) == (4, 7, None)
    assert run.passed
    assert {"cpu", "pytest-benchmark", "scs"} <= set(run.environment)


def test_every_mishap_is_a_row_and_leaves_no_process(tmp_path):
    def hang(data):
        (tmp_path / "pid").write_text(str(subprocess.Popen(["sleep", "100"]).pid))
        sum(range(10**12))  # compiled code, which runs no signal handler

    def refuse(data):
        raise Unavailable("no licence")

    run, rows = race(
        Solver("hang", hang, timeout=1),
        Solver("killed", lambda data: os.kill(os.getpid(), signal.SIGKILL)),
        Solver("raises", lambda data: 1 / 0),
        Solver("exits", lambda data: sys.exit(0)),
        Solver("vanishes", lambda data: os._exit(0)),
        Solver("missing", sum, requires=["no_such_module"]),
        Solver("refuses", sum, prepare=refuse),
        Solver("nothing", lambda data: None, rounds=1),
        Solver("nan", lambda data: Answer(np.nan, measures={"gap": np.inf}), rounds=1),
        Solver("ours", sum, ours=True),
    )
    assert [row.status for row in rows.values()] == (
        ["timeout"] + ["crash"] * 4 + ["skipped"] * 2 + ["wrong"] * 2 + ["ok"]
    )
    assert rows["hang"].seconds == 1
    assert "ZeroDivisionError" in rows["raises"].message
    assert rows["ours"].speedup is None
    assert run.passed
    assert is_gone(int((tmp_path / "pid").read_text()))
    write_results(run, tmp_path / "bench.json")
    assert read_results(tmp_path / "bench.json") == run


@pytest.mark.parametrize(
    "solver",
    [
        Solver("wrong", lambda data: 6, ours=True, rounds=1),
        Solver("crashes", lambda data: 1 / 0, ours=True),
        Solver("hangs", lambda data: time.sleep(100), ours=True, timeout=0.1),
    ],
    ids=lambda solver: solver.name,
)
def test_a_fault_of_ours_fails_the_run(solver):
    run, _ = race(solver, taking("peer", 1))
    assert len(run.failures) == 1
    assert solver.name in run.failures[0]


def test_a_run_without_timings_fails():
    run, _ = race(Solver("missing", sum, requires="no_such_module"))
    assert run.failures == ["No solver was timed."]


def test_a_problem_that_cannot_be_built_costs_only_its_rows():
    run, _ = race(taking("peer", 1), problems=[Problem("broken", lambda: 1 / 0), PROBLEM])
    assert [row.status for row in run.rows] == ["crash", "ok"]
    assert "ZeroDivisionError" in run.failures[0]


def test_an_interrupt_keeps_the_finished_rows():
    def interrupt(rows):
        raise KeyboardInterrupt

    problems = [PROBLEM, replace(PROBLEM, name="never")]
    run, _ = race(taking("peer", 1), problems=problems, on_heat=interrupt)
    assert [row.problem for row in run.rows] == ["five"]
    assert not run.passed


def test_a_solver_cannot_change_the_data_that_scores_it():
    _, rows = race(Solver("erases", lambda data: data.clear() or 0, rounds=1))
    assert (rows["erases"].status, rows["erases"].accuracy) == ("wrong", 5)


def test_all_solvers_get_the_same_data_and_can_be_graded_against_the_best():
    def against_best(problem, own, scores):
        excess = own.accuracy - min(other.accuracy for other in scores)
        return replace(own, accuracy=excess, correct=excess < 1e-9)

    _, rows = race(
        *(
            Solver(str(extra), lambda f, extra=extra: f() + extra, rounds=1)
            for extra in (0, 1e-12, 1)
        ),
        problems=[Problem("unseeded", lambda: np.random.default_rng().random)],
        score=lambda problem, data, value: Score(value),
        regrade=against_best,
    )
    assert [row.status for row in rows.values()] == ["ok", "ok", "wrong"]
    assert rows["1"].accuracy == pytest.approx(1)


def test_a_comparison_of_quality_takes_one_call_and_has_no_ratio():
    run, _ = race(
        Solver("a", sum, ours=True), Solver("b", sum), problems=[replace(PROBLEM, raced=False)]
    )
    assert [(row.rounds, row.speedup) for row in run.rows] == [(1, None)] * 2


def test_preparation_is_outside_the_time_limit_and_precedes_every_call():
    def prepare(data):
        time.sleep(0.6)
        return iter(data)

    _, rows = race(Solver("prepared", sum, prepare=prepare, timeout=0.5, rounds=2))
    assert rows["prepared"].status == "ok"


@pytest.mark.skipif(sys.platform != "linux", reason="memory is measured on Linux only")
def test_memory_is_net_of_the_data_and_one_thread_is_used():
    def solve(data):
        np.ones(5_000_000)
        return max(pool["num_threads"] for pool in threadpool_info())

    _, rows = race(
        Solver("allocates", solve, rounds=2),
        problems=[Problem("large", np.ones, {"shape": 4_000_000})],
        score=lambda problem, data, threads: Score(threads),
    )
    assert rows["allocates"].peak_bytes == pytest.approx(40e6, rel=0.15)
    assert rows["allocates"].accuracy == 1


def test_targets():
    def row(solver, status, seconds):
        return BenchRow(suite="s", problem="p", solver=solver, status=status, seconds=seconds)

    rows = [row("ours", "ok", 2), row("wrong", "wrong", 1), row("slow", "timeout", 20)]
    assert speedup(rows, "p", "ours", ["wrong", "slow"]) == 10
    assert speedup(rows, "p", "ours", ["wrong", "absent"]) is None
    assert speedup(rows, "p", "wrong", ["slow"]) == 0
    assert target("t", [2, None, 3], at_least=2).measured == "2.0× to 3.0×"
    assert [target("t", v, at_least=2).met for v in ([2], [1, 3], [None])] == [True, False, None]
    assert target("t", [1, float("nan")], at_most=2).met is False


def test_the_command_ignores_the_pytest_setup_of_the_project(tmp_path):
    (tmp_path / "conftest.py").write_text("raise SystemExit(3)")
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --no-such-option")
    (tmp_path / "beside.py").write_text("DATA = [2, 3]")
    (tmp_path / "mine.py").write_text(
        "from beside import DATA\n"
        "from harness.bench import *\n"
        "suite = Suite('mine', problems=[Problem('p', lambda: DATA)],"
        " solvers=[Solver('s', sum, ours=True)], score=lambda p, d, v: Score(v, correct=v == 5))"
    )
    hostile = {"PYTEST_ADDOPTS": "--benchmark-disable", "PYTEST_XDIST_WORKER": "gw0"}
    command = [sys.executable, "-c", "from harness.cli import main; main()", "bench", "mine.py"]
    environment = os.environ | hostile | {"TMPDIR": str(tmp_path)}
    subprocess.run([*command, "--profile", "quick"], cwd=tmp_path, env=environment, check=True)
    (row,) = read_results(tmp_path / "reports/latest/bench.json").rows
    assert row.status == "ok"
    assert row.rounds >= 3
    assert not [*tmp_path.glob(".*"), *tmp_path.glob("harness-*")]
