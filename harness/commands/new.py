"""`harness new`."""

import shlex
from pathlib import Path

import click

from harness.commands.options import Refusal

TEMPLATE = '''\
import math

from harness import Claim, at_most, reals

claim = Claim(
    {id},
    statement=r"For $t \\ge 0$, $2\\sin(t/2) \\le t$.",
    unchecked="Values of t above 10.",
)


# A mutant is a false variant, here the check with 2.02 for its first 2.
# The check counts only if it refutes every mutant.
@claim.for_all(t=reals(0, 10))
@claim.mutant("one percent tighter", {{"2 *": "2.02 *"}})
def chord_is_shorter(t):
    """Replace this with your lemma: compute both sides, and return how they compare."""
    return at_most(2 * math.sin(t / 2), t)
'''


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
def new(path: Path) -> None:
    """Write a working claim to start from. Never overwrites a file."""
    import json

    if path.is_dir():
        raise Refusal(f"{path} is a folder: name a file, such as {path / 'my_lemma.py'}")
    if path.suffix != ".py":
        path = path.with_name(f"{path.name}.py")
    id = json.dumps(path.stem.replace("_", "-").replace(" ", "-"), ensure_ascii=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(TEMPLATE.format(id=id))
    except OSError as error:
        raise Refusal(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"Wrote {path}. Run it with: {shlex.join(['harness', 'verify', str(path)])}")
