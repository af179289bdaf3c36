"""What a run, a target and a comparison cover, and what they leave out."""

from collections.abc import Collection, Iterator, Sequence

from harness.report.bench.numbers import ratio, ratio_range
from harness.report.wording import listing, plural
from harness.results import BenchRow, BenchRun, BenchTarget, grouped

MOST_NAMED = 12


def time_ratio(heat: Sequence[BenchRow], solver: str, peers: Collection[str]) -> float | None:
    """The time of the fastest of `peers` over that of `solver`, among the rows of one problem."""
    own = next((row for row in heat if row.solver == solver), None)
    if own is None or own.status == "skipped":
        return None
    if own.status != "ok" or not own.seconds:
        return 0.0
    rivals = (row for row in heat if row.solver in peers)
    times = [row.seconds for row in rivals if row.seconds and row.status in ("ok", "timeout")]
    return min(times) / own.seconds if times else None


def describe_reach(target: BenchTarget, run: BenchRun) -> str:
    """How much it counts. A target on speed also gives the ratios that it does not count."""
    noun = "problem" if target.problems else "figure"
    phrases = [plural(target.counted, noun)] if target.counted else []
    if target.counted and target.unmeasured:
        phrases.append(f"{target.unmeasured:,} more not measured")
    others = (r for r in run.rows if r.suite == target.suite and r.problem not in target.problems)
    heats = grouped((row for row in others if row.contest != "accuracy"), lambda row: row.problem)
    found = {name: time_ratio(heat, target.solver, target.peers) for name, heat in heats.items()}
    if ratios := {name: value for name, value in found.items() if value is not None}:
        lowest = min(ratios, key=ratios.__getitem__)
        phrases.append(
            f"not counted: {plural(len(ratios), 'problem')} at {ratio_range(ratios.values())}, "
            f"lowest on {lowest}"
        )
    return "; ".join(phrases)


def describe_omissions(run: BenchRun, suite: str) -> str:
    """The problems and solvers of a suite's full profile that the run lacks."""
    run_problems = {row.problem for row in run.rows if row.suite == suite}
    lacking = [(problem, solver) for name, problem, solver in run.left_out if name == suite]
    problems = list(dict.fromkeys(name for name, _ in lacking if name not in run_problems))
    solvers = list(dict.fromkeys(solver for name, solver in lacking if name in run_problems))
    phrases = []
    if problems:
        phrases.append(
            f"{plural(len(problems), 'problem')} ({listing(problems, MOST_NAMED, '; ')})"
        )
    if solvers:
        named = listing(solvers, MOST_NAMED, "; ")
        phrases.append(f"{plural(len(solvers), 'solver')} on problems that were run ({named})")
    return f"This run leaves out {', and '.join(phrases)}." if phrases else ""


def notes_on_coverage(run: BenchRun) -> Iterator[str]:
    """For the top of a report."""
    if run.left_out:
        yield (
            f"This run (profile {run.profile}) leaves out {plural(len(run.left_out), 'row')} of "
            "its suites' full profile. Each suite says which."
        )
    if absent := list(dict.fromkeys(row.solver for row in run.rows if row.status == "skipped")):
        yield f"Not installed, so not compared: {listing(absent, MOST_NAMED, '; ')}."
    if run.compared:
        worst = max(run.compared, key=lambda change: change.growth)
        total = plural(sum(row.ours for row in run.rows), "row")
        yield (
            f"Compared with an earlier run: {len(run.compared):,} of our {total}, those with a "
            "right peer in both runs. Our time over the peers' is "
            f"{ratio_range([change.growth for change in run.compared])} what it was. The highest, "
            f"{ratio(worst.growth)}, is {worst.solver} on {worst.suite}: {worst.problem}."
        )
