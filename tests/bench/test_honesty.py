"""A report names its losses, and whatever a target, a profile or a comparison leaves out."""

import pytest
from msgspec.structs import replace

from harness.bench import Answer, Problem, Score, Solver, Suite, speedup, target
from harness.bench.run import run_bench
from harness.bench.selection import Heat
from harness.report import write_reports
from harness.report.bench import standing, tables, terminal
from harness.report.merging import merge_files
from harness.results import BenchRow, BenchRun, write_results

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")

OUR_SECONDS = {"easy": 100, "hard": 2000, "large": 200}


def targets(rows):
    ratios = [speedup(rows, name, "ours", ["fast", "slow"]) for name in ("easy", "large")]
    yield target("All problems", ratios, at_least=4)


def run(name, *problems, **options):
    suite = Suite(
        name,
        problems=[Problem(problem, OUR_SECONDS[problem].__int__) for problem in OUR_SECONDS],
        solvers=[
            Solver("ours", lambda seconds: Answer(0, seconds=seconds), ours=True, rounds=1),
            Solver("fast", lambda _: Answer(0, seconds=1000), rounds=1),
            Solver("slow", lambda _: Answer(0, seconds=9000), rounds=1),
        ],
        score=lambda *_: Score(0),
        targets=targets,
    )
    heats = [Heat(suite, p, suite.solvers[:2]) for p in suite.problems if p.name in problems]
    return run_bench(heats, "quick", **options)


@pytest.fixture(scope="module")
def partial_run():
    return run("s", "easy", "hard")


@pytest.mark.parametrize("name", ["bench.html", "benchmarks.md", "terminal"])
def test_every_report_tells_the_whole(partial_run, name, tmp_path, capsys):
    write_reports(tmp_path, bench=partial_run)
    terminal.print_heat(partial_run.rows[2:])
    terminal.print_outcome(partial_run)
    text = capsys.readouterr().out if name == "terminal" else (tmp_path / name).read_text()
    for phrase in (
        "faster than the fastest correct peer on 1, level on 0 and slower on 1",
        "It is slower on: hard (0.5× the speed of fast)",
        "▼ slower",
        "Speed is relative to fast.",
        "met in part",
        "1 problem; 1 more not measured; not counted: 1 problem at 0.5×, lowest on hard",
        "leaves out 1 problem (large), and 1 solver on problems that were run (slow)",
    ):
        assert phrase in text


def test_a_passing_comparison_says_what_it_compared(partial_run):
    later = run("s", "easy", "large", baseline=partial_run)
    assert later.passed
    assert [(change.problem, change.growth) for change in later.compared] == [
        ("easy", pytest.approx(1))
    ]
    assert "1 of our 2 rows" in tables.bench_headline(later).notes[-1]


def test_separate_runs_merge_into_one_report(partial_run, tmp_path):
    paths = [tmp_path / f"{index}.json" for index in range(3)]
    for path, part in zip(paths, [partial_run, run("s", "large"), run("t", "easy")], strict=True):
        write_results(part, path)
    _, merged = merge_files(paths)
    assert [target.suite for target in merged.targets] == ["s", "t"]
    speed, omissions = tables.suite_opening(merged, "s")
    assert speed.startswith("Of 3 problems")
    assert omissions == "This run leaves out 1 solver on problems that were run (slow)."
    assert "2 problems (hard; large)" in tables.suite_opening(merged, "t")[1]


@pytest.mark.parametrize(("higher_is_better", "loss"), [(True, "b"), (False, "a")])
def test_a_contest_of_accuracy_has_losses_too(higher_is_better, loss):
    def row(problem, solver, accuracy, status="ok"):
        names = {"suite": "s", "problem": problem, "solver": solver, "ours": solver == "ours"}
        score = {"accuracy": accuracy, "higher_is_better": higher_is_better}
        return BenchRow(
            status=status, contest="accuracy", seconds=1 + names["ours"], **names, **score
        )

    ours = [row("a", "ours", 0.9), row("b", "ours", 0.7), row("c", "ours", 0.8)]
    ours += [row("d", "ours", None, "timeout"), row("alone", "ours", 1)]
    rows = ours + [row(problem, "peer", 0.8) for problem in "abcd"]
    [text] = standing.describe_standing(rows)
    assert "more accurate than the best peer on 1, level on 1 and less accurate on 1" in text
    assert f"less accurate on: {loss} (" in text
    assert "longer than the most accurate peer on 3" in text
    assert "no right answer on: d (timeout). On 1 other problem" in text
    assert "beats a solver of ours on 1" in tables.bench_headline(BenchRun(rows=rows)).sentence


def test_only_a_whole_suite_can_meet_a_target():
    blind = replace(target("All rows", [5], at_least=4), suite="s")
    results = [
        tables.target_cells(blind, BenchRun(rows=[], left_out=[(suite, "large", "ours")]))[0]
        for suite in ("s", "another")
    ]
    assert results == ["△ met in part", "✓ met"]


def test_figures_keyed_by_problem_are_named():
    made = target("t", {"a": 2, "b": None}, at_least=1)
    assert (made.problems, made.counted, made.unmeasured, made.met) == (["a"], 1, 1, True)
