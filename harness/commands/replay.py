"""`harness replay`."""

from pathlib import Path

import click

from harness.commands import options


@click.command()
@click.argument("results", type=click.Path(path_type=Path), metavar="RESULTS.json")
@click.argument(
    "paths", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[PATH]..."
)
@options.jobs
@options.timeout
def replay(results: Path, paths: tuple[Path, ...], jobs: int, timeout: float | None) -> None:
    """Evaluate the counterexamples of a run again, by value, on today's claim files.

    It runs only bundled claims, claim files under the working folder, and those in a PATH.
    Exit status 0 means that none of them is a counterexample any more.
    """
    from harness.profiles import Effort
    from harness.report.verify import terminal
    from harness.results import ResultFileError, Verdict, VerifyRun, read_results
    from harness.runner.replay import replay_run

    try:
        run = read_results(results)
    except ResultFileError as error:
        raise options.Refusal(str(error)) from None
    if not isinstance(run, VerifyRun):
        raise options.Refusal(f"{results} is from harness bench; replay takes a verify.json")
    with options.child_processes():
        replayed = replay_run(run, Effort(timeout=timeout), jobs, paths)
    terminal.print_replayed(replayed)
    raise SystemExit(0 if all(check.verdict is Verdict.PASS for _, check in replayed) else 1)
