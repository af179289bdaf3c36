"""`harness decide`."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.commands import options
from harness.profiles import Effort

if TYPE_CHECKING:
    from harness.results import CheckResult
    from harness.statements.best import BestConstant


@click.command(cls=options.ExpressionCommand)
@click.argument("statement")
@click.option("--given", multiple=True, metavar="TEXT", help="A hypothesis, or several.")
@click.option("--best", metavar="NAME", help="Find the best value of this unknown.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.plot("Draw both sides and their difference into an SVG, PNG or PDF file.")
@options.profile
@options.seed
def decide(
    statement: str,
    given: tuple[str, ...],
    best: str | None,
    as_json: bool,
    plot: Path | None,
    profile: str,
    seed: int,
) -> None:
    """Prove or refute a statement, typed as plain text, Unicode or LaTeX.

    \b
    harness decide "log(1 + x) <= x" --given "x > -1"
    harness decide "t (1 - normcdf(t)) <= C" --given "t >= 0" --best C
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads takes longer

    from harness.statements.deciding import decide_statement
    from harness.statements.reading import read_statement

    scale = Effort(profile, seed).scale
    try:
        read = read_statement(statement, given)
        if plot and not 1 <= (count := len(read.variables) - bool(best)) <= 2:
            raise ValueError(f"--plot draws one or two variables, and this statement has {count}")
        if best:
            from harness.statements.best import best_in, unknown_in

            best = unknown_in(read, best)
    except ValueError as problem:
        raise options.Refusal(str(problem)) from None

    if not as_json:
        click.echo(f"read: {read}")
    if best:
        found = best_in(read, best, seed, scale)
        record = _show_best(found, as_json)
        value = found.fails_at if found.holds_at is None else found.holds_at
        read = read if value is None else read.at(found.name, value)
    else:
        record = decide_statement(read, seed, scale)
        if as_json:
            click.echo(json.dumps(_plain(record)))
        else:
            _show(record)
    if plot and record:
        from harness.statements.plot import plot_statement

        options.save_plot(plot_statement(read, record), plot)
    raise SystemExit(0 if record and record.verdict == "pass" else 1)


def _plain(record: Any) -> Any:
    import msgspec

    return msgspec.to_builtins(record)


def _show(record: "CheckResult", lead: str = "") -> None:
    from harness.report.verify.decision import decision_lines

    title, *details = decision_lines(record)
    colour = {"pass": "green", "fail": "red"}.get(record.verdict, "yellow")
    click.secho(lead + title, fg="yellow" if record.scope == "sampled" else colour, bold=True)
    for line in details:
        click.echo(f"    {line}")


def _show_best(found: "BestConstant", as_json: bool) -> "CheckResult | None":
    """Gives the record that tells most."""
    from harness.statements.best import decimal

    values = {"value": found.value, "holds_at": found.holds_at, "fails_at": found.fails_at}
    texts = {key: None if value is None else decimal(value) for key, value in values.items()}
    if as_json:
        facts = {"name": found.name, "statement": found.statement, "answer": str(found)}
        records = {"holding": _plain(found.holding), "failing": _plain(found.failing)}
        click.echo(
            json.dumps(facts | texts | {"exact": found.is_exact, "scope": found.scope} | records)
        )
    else:
        click.secho(str(found), bold=True)
        for text, record in (
            (texts["holds_at"], found.holding),
            (texts["fails_at"], found.failing),
        ):
            if text and record:
                _show(record, f"at {found.name} = {text}: ")
    return found.failing if found.holds_at is None else found.holding
