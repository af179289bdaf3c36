"""`python -m tools.planting --seed 1`: the share of planted bugs that turn a bundled claim red."""

import random
from collections import Counter

import click

from harness.results import grouped
from harness.runner.sources import bundled_sources
from tools.planting.bugs import ROOT, Bug, bugs_in, modules
from tools.planting.trials import Reach, first_red, reaches


@click.command(help=__doc__)
@click.option("--seed", type=int, required=True)
@click.option("--bugs", "count", type=click.IntRange(1), default=60, show_default=True)
@click.option("--within", multiple=True, help="Plant only where the path has this text.")
@click.option("--claims", multiple=True, help="Run only the claims whose path has this text.")
def main(seed: int, count: int, within: tuple[str, ...], claims: tuple[str, ...]) -> None:
    paths = [path for path in modules() if _has_any(str(path.relative_to(ROOT)), within)]
    traced = frozenset(map(str, paths))
    sources = [source for source in bundled_sources().values() if _has_any(source.name, claims)]
    checks = [reach for source in sources for reach in reaches(source, traced)]
    reached = {line for reach in checks for line in reach.lines}
    possible = [bug for path in paths for bug in bugs_in(path)]
    frame = [bug for bug in possible if (str(bug.path), bug.line) in reached]
    if not frame:
        raise click.UsageError("these claims reach no formula in these modules")
    click.echo(f"{len(frame)} of {len(possible)} possible bugs are on lines that a check runs")

    verdicts: Counter[str] = Counter()
    for bug in random.Random(seed).sample(frame, min(count, len(frame))):
        red = _trial(bug, checks)
        verdicts[red.partition(":")[0] if red else "survived"] += 1
        click.echo(f"{bug}\n    {red or 'SURVIVED'}")
    total = verdicts.total()
    caught = total - verdicts["survived"]
    click.echo(f"caught {caught} of {total}, {caught / total:.0%}: {dict(verdicts.most_common())}")


def _has_any(path: str, texts: tuple[str, ...]) -> bool:
    return not texts or any(text in path for text in texts)


def _trial(bug: Bug, checks: list[Reach]) -> str | None:
    """Runs the checks that reach the bug, claim by claim and the cheapest first, until one is red."""
    reaching = [check for check in checks if (str(bug.path), bug.line) in check.lines]
    by_claim = grouped(sorted(reaching, key=lambda r: r.seconds), lambda r: r.source)
    for source, group in by_claim.items():
        if red := first_red(bug, source, [reach.check for reach in group]):
            return f"{red} in {source.path.stem}"
    return None


if __name__ == "__main__":
    main()
