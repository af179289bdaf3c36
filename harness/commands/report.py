"""`harness report`."""

from pathlib import Path

import click

from harness.commands import options


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="RESULTS.json..."
)
@click.option(
    "--markdown",
    is_flag=True,
    help="Write only verification.md and benchmarks.md with their plots, to be committed.",
)
@options.out
def report(files: tuple[Path, ...], markdown: bool, out: Path) -> None:
    """Merge result files of verify and bench, and write their reports."""
    from harness.report import write_markdown, write_reports
    from harness.report.bench.tables import bench_headline
    from harness.report.escaping import printable
    from harness.report.merging import merge_files
    from harness.report.verify.summary import headline
    from harness.results import ResultFileError

    try:
        verify, bench = merge_files(files)
        written = (write_markdown if markdown else write_reports)(out, verify, bench)
    except (ResultFileError, OSError) as error:
        raise options.Refusal(str(error)) from error

    summaries = [headline(verify)] if verify else []
    summaries += [bench_headline(bench)] if bench else []
    for summary in summaries:
        colour = "green" if summary.state == "passed" else "red"
        click.secho(printable(f"{summary.title}. {summary.sentence}."), fg=colour, bold=True)
        for note in summary.notes:
            click.echo(f"  {printable(note)}")
    click.echo(f"Wrote {', '.join(path.name for path in written if path.parent == out)} in {out}")
    raise SystemExit(0 if all(summary.state == "passed" for summary in summaries) else 1)
