"""What a terminal shows while checks run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple

from rich.console import Console
from rich.progress import BarColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars
from rich.text import Text

from harness.profiles import Progress
from harness.report.escaping import printable
from harness.report.verify.glossary import MARKS
from harness.report.verify.terminal import STYLES
from harness.results import CheckResult, Verdict

LOG_SECONDS = 10  # between two lines on one check, where there is no terminal


class Display:
    """A bar for the run, and one for each long search. In a log, a line now and then."""

    def __init__(self, bars: Bars, checks: int) -> None:
        self._bars, self._checks, self._done = bars, checks, 0
        self._run = bars.add_task(f"0/{checks}", total=checks)
        self._searches: dict[tuple[str, str], TaskID] = {}
        self._due: dict[tuple[str, str], float] = {}

    def finished(self, claim_id: str, check: CheckResult) -> None:
        self._done += 1
        text = f"{self._done}/{self._checks} {printable(claim_id)}"
        self._bars.update(self._run, advance=1, description=text)
        if (task := self._searches.pop((claim_id, check.name), None)) is not None:
            self._bars.remove_task(task)
        if check.verdict is not Verdict.PASS:
            badge = f"{MARKS[check.verdict]} {check.verdict:<9} ", STYLES[check.verdict]
            self._bars.console.print(Text.assemble(badge, printable(f"{claim_id}: {check.name}")))

    def searching(self, key: tuple[str, str], progress: Progress) -> None:
        cases, expected, slack, mutant = astuple(progress)
        name = f"{key[1]}, mutant {mutant!r}" if mutant else key[1]
        count = f"{cases:,} of about {expected:,}" if expected >= cases else f"{cases:,}"
        least = "" if slack is None else f", least slack {max(slack, 0):.3g}"
        text = printable(f"{name}: {count} cases{least}")
        if key not in self._searches:
            self._searches[key] = self._bars.add_task("", total=None)
            self._due[key] = time.monotonic() + LOG_SECONDS / 2
        total = expected if expected >= cases else None
        self._bars.update(self._searches[key], description=text, completed=cases, total=total)
        if self._bars.disable and time.monotonic() > self._due[key]:
            self._due[key] = time.monotonic() + LOG_SECONDS
            self._bars.console.print(Text(f"… {printable(key[0])}: {text}"))


@contextmanager
def showing(checks: int) -> Iterator[Display]:
    console = Console(stderr=True, soft_wrap=True)
    text = TextColumn("{task.description}", markup=False, style="dim")
    columns = BarColumn(20), TimeElapsedColumn(), text
    with Bars(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        yield Display(bars, checks)
