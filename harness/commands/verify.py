"""`harness verify`."""

import re
import signal
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from harness.commands import options
from harness.profiles import Effort


def _parse_shard(_: click.Context, __: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter(f"write I/N with 1 ≤ I ≤ N ≤ 9999, such as 2/4, not {text!r}")
    return int(match[1]), int(match[2])


@click.command()
@options.selectors
@options.profile
@options.seed
@options.jobs
@options.timeout
@click.option(
    "--shard",
    default="1/1",
    callback=_parse_shard,
    metavar="I/N",
    help="Run only part I of N; `harness report` merges the parts.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@options.out
def verify(
    selectors: tuple[str, ...],
    profile: str,
    seed: int,
    jobs: int,
    timeout: float | None,
    shard: tuple[int, int],
    scheduler: str | None,
    out: Path,
) -> None:
    """Check claims and write a report. With no selector, all bundled claims."""
    click.echo(f"seed {seed}, profile {profile}")

    from harness.report import write_reports
    from harness.report.verify import progress, terminal
    from harness.runner import cluster
    from harness.runner.discovery import discover
    from harness.runner.isolation import run_jobs
    from harness.runner.session import Executor, Session

    effort = Effort(profile, seed, timeout)
    with options.reporting(out, "verify"), options.child_processes(), ExitStack() as stack:
        execute: Executor = partial(run_jobs, workers=jobs)
        if scheduler:
            try:
                execute = partial(cluster.run_jobs, stack.enter_context(cluster.connect(scheduler)))
            except cluster.ClusterError as error:
                raise options.Refusal(str(error)) from None
        stopped_by, session = "interrupted", Session(effort)
        try:
            session.plan(discover(selectors, effort, jobs), *shard)
            options.check_writable(out)
            with progress.showing(len(session.pending)) as display:
                session.run(execute, display)
        except KeyboardInterrupt:
            if not session.claims:
                raise
        except (cluster.ClusterError, OSError) as error:
            if not session.claims:
                raise options.Refusal(f"the checks cannot be started: {error}") from None
            stopped_by = f"stopped ({error})"
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.SIG_IGN)  # a second Ctrl-C must not cost the results
        run = session.record(stopped_by)
    try:
        with options.writing(out):
            written = write_reports(out, verify=run)
    finally:  # a counterexample is shown even if it cannot be saved
        terminal.print_summary(run)
    click.echo(f"Wrote {', '.join(path.name for path in written if path.parent == out)} in {out}")
    # More shards than checks leave some shards empty, and nothing is wrong with those.
    raise SystemExit(0 if run.passed or not (run.claims or run.incomplete) else 1)
