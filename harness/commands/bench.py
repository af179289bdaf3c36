"""`harness bench`."""

import os
from pathlib import Path

import click

from harness.commands import options


@click.command()
@click.argument("selectors", nargs=-1, metavar="[SUITE | PATH]...")
@click.option(
    "--profile",
    type=click.Choice(["quick", "full"]),
    default="full",
    show_default=True,
    help="Which problems to run, and for how long.",
)
@click.option(
    "--compare",
    type=click.Path(path_type=Path),
    metavar="OLD.json",
    help="Fail if a solver of ours has slowed against its peers since that run.",
)
@click.option("--problem", "problems", multiple=True, metavar="GLOB", help="Only these problems.")
@click.option("--solver", "solvers", multiple=True, metavar="GLOB", help="Only these solvers.")
@click.option("--cpu-time", is_flag=True, help="Measure CPU time, for a busy machine.")
@options.out
def bench(
    selectors: tuple[str, ...],
    profile: str,
    compare: Path | None,
    problems: tuple[str, ...],
    solvers: tuple[str, ...],
    cpu_time: bool,
    out: Path,
) -> None:
    """Time the solvers beside their peers, and score every answer."""
    from harness.environment import SINGLE_THREADED

    os.environ.update(SINGLE_THREADED)  # before a suite loads numpy

    from harness.bench import SuiteError
    from harness.bench.run import run_bench
    from harness.bench.selection import select
    from harness.report import write_reports
    from harness.report.bench.terminal import print_heat, print_outcome
    from harness.results import ResultFileError, VerifyRun, read_results

    try:
        baseline = read_results(compare) if compare else None
        if isinstance(baseline, VerifyRun):
            raise options.Refusal(f"{compare} is from harness verify; --compare takes a bench.json")
        heats = select(selectors, profile, problems, solvers)
    except (SuiteError, ResultFileError) as error:
        raise options.Refusal(str(error)) from error
    options.check_writable(out)

    click.echo(f"Problems: {len(heats)}, profile {profile}, one thread")
    with options.reporting(out, "bench"), options.child_processes():
        run = run_bench(heats, profile, baseline=baseline, cpu_time=cpu_time, on_heat=print_heat)
    try:
        with options.writing(out):
            written = write_reports(out, bench=run)
    finally:
        print_outcome(run)
    click.echo(f"Wrote {', '.join(path.name for path in written if path.parent == out)} in {out}")
    raise SystemExit(0 if run.passed else 1)
