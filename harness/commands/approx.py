"""`harness approx`: the best polynomial approximation of a function of one Gaussian variable."""

import json
from pathlib import Path

import click

from harness.commands import options
from harness.commands.options import Refusal


@click.command(cls=options.ExpressionCommand)
@click.argument("expression")
@click.option("--degree", type=int, metavar="D", help="Find the best error at this degree.")
@click.option("--error", type=float, metavar="EPS", help="Find the least degree with this error.")
@click.option("--norm", type=int, default=1, metavar="1|2", help="L1, the default, or L2.")
@click.option("--no-certify", is_flag=True, help="Skip the proof, which is most of the time.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.plot("Draw f, p, the residual and the witness into an SVG, PNG or PDF file.")
def approx(
    expression: str,
    degree: int | None,
    error: float | None,
    norm: int,
    no_certify: bool,
    as_json: bool,
    plot: Path | None,
) -> None:
    """Best polynomial approximation under the Gaussian, with proved bounds.

    EXPRESSION is a function of x, such as "sign(x - 0.7)", "relu(x)" or "x tanh(x)".
    The exit status is 1 if the answer could not be certified.
    """
    if (degree is None) == (error is None):
        raise Refusal("give exactly one of --degree and --error")

    from harness.gaussian.approximation.best import best_approximation
    from harness.gaussian.approximation.degree import least_degree_approximation

    try:
        if degree is not None:
            best = best_approximation(expression, degree, norm, certify=not no_certify)
        elif error is not None:
            best = least_degree_approximation(expression, error, norm, certify=not no_certify)
    except ValueError as problem:
        raise Refusal(str(problem)) from None

    lower, upper = best.decimal_bounds()
    if as_json:
        record = {"expression": expression, "norm": norm, "degree": best.degree}
        record |= {"error": best.error, "negligible": best.negligible, "certified": best.certified}
        record |= {"lower": lower, "upper": upper}
        click.echo(json.dumps(record, allow_nan=False))
    else:
        least = "" if error is None else f", the least with error at most {error:g}"
        unproved = "no, not asked for" if no_certify else "no, only these bounds are proved"
        click.echo(f"function   {expression}")
        click.echo(f"degree     {best.degree}{least}")
        value = f"{best.error:.{15 if best.certified else 10}g}"
        if best.negligible and best.certified:
            value = f"at most {best.decimal_bounds(3)[1]}"
        elif best.negligible:
            value = f"below about {best.error:.0e}"
        click.echo(f"L{norm} error   {value}")
        click.echo(f"certified  {'yes' if best.certified else unproved}")
        click.echo(f"lower      {lower}\nupper      {upper}")
    if plot is not None:
        from harness.gaussian.approximation.plot import plot_approximation

        options.save_plot(plot_approximation(best, expression), plot)
    if not (best.certified or no_certify):
        raise click.exceptions.Exit(1)
