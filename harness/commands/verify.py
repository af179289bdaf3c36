"""`harness verify`."""

import os
import re
from contextlib import suppress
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
@click.option("--watch", is_flag=True, help="Keep running, and rerun each file when it is saved.")
@options.out
def verify(
    selectors: tuple[str, ...],
    profile: str,
    seed: int,
    jobs: int,
    timeout: float | None,
    shard: tuple[int, int],
    scheduler: str | None,
    watch: bool,
    out: Path,
) -> None:
    """Check claims and write a report. With no selector, all bundled claims."""
    click.echo(f"seed {seed}, profile {profile}")

    from harness.runner.discovery import selected_sources
    from harness.runner.isolation import start_server
    from harness.runner.sources import BUNDLED

    if not selectors and Path("claims").is_dir() and Path("claims").resolve() != BUNDLED:
        click.echo("These are the bundled claims. For those in claims/, run: harness verify claims")
    if watch:  # Python's cache misses an edit that keeps a module's size within one second
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    with options.child_processes():
        with suppress(OSError):  # the first job tries again, and reports it
            start_server(selected_sources(selectors))

        from harness.commands.verifying import Verification, executor

        with executor(scheduler, jobs) as execute:
            work = Verification(
                selectors, Effort(profile, seed, timeout), jobs, shard, execute, out
            )
            run = work.on_every_save() if watch else work.once()
    # More shards than checks leave some shards empty, and nothing is wrong with those.
    raise SystemExit(0 if run.passed or not (run.claims or run.incomplete) else 1)
