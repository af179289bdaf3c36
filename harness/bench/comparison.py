"""Slowdowns since an earlier run, judged against the peers so that the machine cancels out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from harness.results import BenchRow

TOLERATED_SLOWDOWN = 1.5


@dataclass(frozen=True)
class Change:
    """How our time over a peer's time has grown: the median over the peers of both runs."""

    row: BenchRow
    factor: float
    least_factor: float  # with our spread in both runs counted in our favour

    @property
    def is_slowdown(self) -> bool:
        return self.least_factor > TOLERATED_SLOWDOWN


def changes(old: Sequence[BenchRow], new: Iterable[BenchRow]) -> list[Change]:
    """One for each of our rows that raced the same correct peer in both runs."""
    earlier = {(row.suite, row.problem, row.solver): row for row in old}
    heats = defaultdict(list)
    for row in new:
        before = earlier.get((row.suite, row.problem, row.solver))
        if before and before.speedup and row.speedup and before.seconds and row.seconds:
            doubt = (row.spread or 0) / row.seconds + (before.spread or 0) / before.seconds
            heats[row.suite, row.problem].append((row, row.seconds / before.seconds, doubt))

    found = []
    for heat in heats.values():
        peers = [growth for row, growth, _ in heat if not row.ours]
        for row, growth, doubt in heat:
            if row.ours and peers:
                factor = growth / median(peers)
                found.append(Change(row, factor, factor / (1 + doubt / 2)))
    return found
