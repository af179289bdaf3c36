"""The work of `harness verify`. It is slow to import, so the command starts the fork server first."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from harness.commands import options
from harness.profiles import Effort
from harness.report import write_reports
from harness.report.escaping import printable
from harness.report.verify import progress, terminal
from harness.results import VerifyRun
from harness.runner import cluster
from harness.runner.discovery import SelectionError, discover
from harness.runner.isolation import run_jobs
from harness.runner.session import Executor, Session
from harness.runner.watching import WatchedFiles

STOPS = signal.SIGINT, signal.SIGTERM


@contextmanager
def executor(scheduler: str | None, jobs: int) -> Iterator[Executor]:
    if not scheduler:
        yield partial(run_jobs, workers=jobs)
        return
    with ExitStack() as stack:
        try:
            client = stack.enter_context(cluster.connect(scheduler))
        except cluster.ClusterError as error:
            raise options.Refusal(str(error)) from None
        yield partial(cluster.run_jobs, client)


@dataclass(frozen=True)
class Verification:
    selectors: Sequence[str]
    effort: Effort
    jobs: int
    shard: tuple[int, int]
    execute: Executor
    out: Path

    def once(self, watched: WatchedFiles | None = None) -> VerifyRun:
        """Run the checks whose results `watched` does not hold, and report on all."""
        session, stopped_by = Session(self.effort, self.selectors), "interrupted"
        unchanged: set[str] = set()
        with options.reporting(self.out, "verify"):
            try:
                describe = watched.describe if watched else None
                session.plan(
                    discover(self.selectors, self.effort, self.jobs, describe), *self.shard
                )
                if watched:
                    session.reuse(watched.results)
                    unchanged = {
                        f.outline.id for f in session.claims if f.source in watched.results
                    }
                options.check_writable(self.out)
                with progress.showing(len(session.pending)) as display:
                    session.run(self.execute, display)
            except KeyboardInterrupt:
                if not session.claims:
                    raise
            except (SelectionError, cluster.ClusterError, OSError) as error:
                if not session.claims:
                    start = (
                        ""
                        if isinstance(error, SelectionError)
                        else "the checks cannot be started: "
                    )
                    raise options.Refusal(f"{start}{error}") from None
                stopped_by = f"stopped ({error})"
        for stop in STOPS:
            signal.signal(stop, signal.SIG_IGN)  # a second Ctrl-C must not cost the results
        run = session.record(stopped_by)
        self._report(run, unchanged)
        if watched:
            watched.results = session.results_by_source()
        return run

    def on_every_save(self) -> VerifyRun:
        """Until an interrupt. Returns the last run."""
        watched = WatchedFiles(self.selectors)
        handlers = {stop: signal.getsignal(stop) for stop in STOPS}
        run = self.once(watched)
        is_stopped = bool(run.incomplete)
        with suppress(KeyboardInterrupt):
            while not is_stopped:
                for stop, handler in handlers.items():
                    signal.signal(stop, handler)
                click.secho("Waiting for a file to be saved. Ctrl-C stops.", dim=True)
                watched.wait_for_save()
                click.echo()
                run = replace(run, incomplete=["a file has changed since this run"])
                try:
                    run = self.once(watched)
                    is_stopped = bool(run.incomplete)
                except options.Refusal as refusal:  # as when the selected claim is renamed
                    click.secho(printable(refusal.message), fg="red")
                    self._report(run, {claim.id for claim in run.claims})
        return run

    def _report(self, run: VerifyRun, unchanged: set[str]) -> None:
        try:
            with options.writing(self.out):
                written = write_reports(self.out, verify=run)
        finally:  # a counterexample is shown even if it cannot be saved
            terminal.print_summary(run, unchanged)
        names = ", ".join(path.name for path in written if path.parent == self.out)
        click.echo(f"Wrote {names} in {self.out}")
