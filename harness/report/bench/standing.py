"""Where our solvers stand against their peers, computed from every row of a suite."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from harness.report.bench.numbers import number, ratio, ratio_range
from harness.report.wording import listing, plural
from harness.results import BenchRow, grouped

LEVEL = 1.1  # a smaller lead is within the noise of most timings
MOST_LOSSES_NAMED = 12
_WORDS = {"speed": ("faster", "slower"), "accuracy": ("more accurate", "less accurate")}


@dataclass(frozen=True)
class Outcome:
    """One of our rows against the best peer on its problem."""

    row: BenchRow
    kind: Literal["won", "level", "lost", "failed", "unopposed"]
    detail: str = ""
    took_longer: bool = False  # in a contest of accuracy, where no ratio of speed is given


def outcome(row: BenchRow, heat: Sequence[BenchRow]) -> Outcome | None:
    """None for a peer's row, and for one that takes no part."""
    if not row.ours or row.status == "skipped" or row.contest == "none":
        return None
    if row.status != "ok":
        return Outcome(row, "failed", row.status)
    return _by_speed(row) if row.contest == "speed" else _by_accuracy(row, heat)


def describe_baseline(row: BenchRow) -> str:
    return row.baseline or "the fastest correct peer"


def describe_loss(row: BenchRow, heat: Sequence[BenchRow]) -> str:
    found = outcome(row, heat)
    return f"▼ {_WORDS[row.contest][1]}" if found and found.kind == "lost" else ""


def describe_standing(rows: Sequence[BenchRow]) -> list[str]:
    """A few sentences for each of our solvers in a suite. None of its rows is left out."""
    heats = grouped(rows, lambda row: row.problem)
    found = filter(None, (outcome(row, heats[row.problem]) for row in rows))
    contests = grouped(found, lambda each: (each.row.solver, each.row.contest))
    return [" ".join(_sentences(*key, outcomes)) for key, outcomes in contests.items()]


def _by_speed(row: BenchRow) -> Outcome:
    if row.speedup is None:
        return Outcome(row, "unopposed")
    if row.speedup < 1:
        return Outcome(row, "lost", f"{ratio(row.speedup)} the speed of {describe_baseline(row)}")
    return Outcome(row, "won" if row.speedup >= LEVEL else "level")


def _by_accuracy(row: BenchRow, heat: Sequence[BenchRow]) -> Outcome:
    sign = 1 if row.higher_is_better else -1
    rivals = [
        (sign * peer.accuracy, -(peer.seconds or 0), peer.solver)
        for peer in heat
        if not peer.ours and peer.status == "ok" and peer.contest == "accuracy"
        if peer.accuracy is not None and peer.accuracy_name == row.accuracy_name
    ]
    if row.accuracy is None or not rivals:
        return Outcome(row, "unopposed")
    best, negated_seconds, rival = max(rivals)
    took_longer = (row.seconds or 0) > -negated_seconds
    lead = sign * row.accuracy - best
    if abs(lead) <= 1e-12 * abs(best):  # means of the same numbers, added in another order
        return Outcome(row, "level", took_longer=took_longer)
    detail = f"{number(row.accuracy, 4)} against {number(sign * best, 4)} for {rival}"
    return Outcome(row, "won" if lead > 0 else "lost", detail, took_longer)


def _sentences(solver: str, contest: str, outcomes: Sequence[Outcome]) -> Iterator[str]:
    kinds = grouped(outcomes, lambda each: each.kind)
    won, level, lost, failed, unopposed = (
        kinds.get(kind, []) for kind in ("won", "level", "lost", "failed", "unopposed")
    )
    better, worse = _WORDS[contest]
    solver = f"“{solver}”"  # a name may hold a comma
    if met := [*won, *level, *lost]:
        ratios = [each.row.speedup for each in met if each.row.speedup]
        peer = "the fastest correct peer" if contest == "speed" else "the best peer"
        yield (
            f"Of {plural(len(met), 'problem')} compared by {contest}, {solver} is {better} than "
            f"{peer} on {len(won)}, level on {len(level)} and {worse} on {len(lost)}."
        )
        if len(ratios) > 1:
            yield f"Its speed is {ratio_range(ratios)} that peer's, {ratio(median(ratios))} at the median."
        elif ratios:
            yield f"Its speed is {ratio(ratios[0])} that of {describe_baseline(met[0].row)}."
    if lost:
        yield f"It is {worse} on: {_named(lost)}."
    if longer := [each for each in met if each.took_longer]:
        yield f"It takes longer than the most accurate peer on {len(longer)}."
    if failed:
        yield f"{solver} gave no right answer on: {_named(failed)}."
    if unopposed:
        count = plural(len(unopposed), "other problem" if met else "problem")
        yield f"On {count}, {solver} has no right peer to compare its {contest} with."


def _named(outcomes: Sequence[Outcome]) -> str:
    worst_first = sorted(outcomes, key=lambda each: each.row.speedup or 0)
    names = [f"{each.row.problem} ({each.detail})" for each in worst_first]
    return listing(names, MOST_LOSSES_NAMED, "; ")
