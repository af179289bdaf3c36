"""`harness list` and `harness show`."""

from typing import TYPE_CHECKING

import click

from harness.commands import options

if TYPE_CHECKING:
    from harness.results import ClaimResult


def _outlines(selectors: tuple[str, ...], jobs: int) -> list["ClaimResult"]:
    from harness.profiles import Effort
    from harness.runner.discovery import discover

    with options.child_processes():
        return [found.outline for found in discover(selectors, Effort(), jobs)]


def _exit(claims: list["ClaimResult"]) -> None:
    from harness.report.escaping import printable

    problems = [check.message for claim in claims for check in claim.checks if check.message]
    for problem in problems:
        click.echo(printable(problem), err=True)
    raise SystemExit(1 if problems else 0)


@click.command("list")
@options.selectors
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array.")
@options.jobs
def list_claims(selectors: tuple[str, ...], as_json: bool, jobs: int) -> None:
    """List claims without running them. With no selector, all bundled claims."""
    from harness.report.verify import terminal
    from harness.report.verify.listing import catalogue_json

    claims = _outlines(selectors, jobs)
    if as_json:
        click.echo(catalogue_json(claims))
    else:
        terminal.print_list(claims)
    _exit(claims)


@click.command()
@click.argument("selector", metavar="ID | PATH")
def show(selector: str) -> None:
    """Show what a claim states, how it is checked, and what stays unchecked."""
    from harness.report.verify import terminal

    claims = _outlines((selector,), 1)
    for claim in claims:
        terminal.print_outline(claim)
    _exit(claims)
