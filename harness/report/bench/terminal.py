"""The progress and summary of a benchmark run, as plain lines."""

from collections.abc import Sequence

import click

from harness.report.bench.standing import describe_loss
from harness.report.bench.tables import (
    bench_headline,
    caption,
    row_cells,
    suite_opening,
    target_cells,
)
from harness.report.escaping import printable
from harness.results import BenchRow, BenchRun


def print_heat(rows: Sequence[BenchRow]) -> None:
    """The rows of one problem."""
    title = click.style(printable(f"{rows[0].suite}: {rows[0].problem}"), bold=True)
    click.echo(f"\n{title}  {printable(caption(rows))}".rstrip())
    width = max(24, *(len(row_cells(row, rows)[0]) for row in rows))
    for row in rows:
        solver, result, time, speed, memory, accuracy, _, notes = row_cells(row, rows)
        if row.status == "wrong" and row.claimed_optimal:
            notes = f"said optimal; {notes}".rstrip("; ")
        line = f"  {solver:<{width}} {result:<15} {time:>14} {speed:>8} {memory:>10} {accuracy:>9}"
        is_trouble = row.status in ("wrong", "crash") or describe_loss(row, rows)
        click.secho(printable(f"{line}  {notes}").rstrip(), fg="red" if is_trouble else None)


def print_outcome(run: BenchRun) -> None:
    for suite in dict.fromkeys(row.suite for row in run.rows):
        click.secho(f"\n{printable(suite)}", bold=True)
        for paragraph in suite_opening(run, suite):
            click.echo(f"  {printable(paragraph)}")
    if run.compared:
        click.secho("\nOur time over the peers', beside the earlier run", bold=True)
    for change in run.compared:
        where = f"{change.suite}: {change.problem}: {change.solver}"
        click.echo(f"  {change.growth:5.2f}×  {printable(where)}")
    if run.targets:
        click.secho("\nTargets", bold=True)
    judged = [target for target in run.targets if target.met is not None]
    for target in judged:
        result, suite, description, required, measured, reach = target_cells(target, run)
        line = f"  {result:<13} {suite}: {description}: {measured} ({required}); {reach}"
        click.echo(printable(line))
    if len(judged) < len(run.targets):
        click.echo(f"  {len(run.targets) - len(judged)} not measured in this run")
    summary = bench_headline(run)
    click.echo()
    for note in summary.notes:
        click.secho(printable(note), fg="red" if note in run.failures else "yellow")
    click.secho(
        f"{summary.state.capitalize()} in {run.seconds:.0f} s. {summary.sentence}.",
        fg="green" if run.passed else "red",
        bold=True,
    )
