"""The `harness` command."""

import click

from harness.commands.approx import approx
from harness.commands.bench import bench
from harness.commands.catalogue import list_claims, show
from harness.commands.decide import decide
from harness.commands.init import init
from harness.commands.new import new
from harness.commands.replay import replay
from harness.commands.report import report
from harness.commands.verify import verify


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lemma-harness")
def main() -> None:
    """Turns theorems into programs that can fail.

    Exit status: 0 if all passed, 1 if anything else was found, 2 for wrong usage.
    """


for command in (decide, verify, list_claims, show, init, new, replay, bench, report, approx):
    main.add_command(command)
