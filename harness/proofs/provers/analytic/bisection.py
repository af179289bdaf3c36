"""Cut the box until an enclosure or a chain closes each piece."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from harness.proofs.certificate import Step
from harness.proofs.goal import ALLOWED
from harness.proofs.provers.analytic import cuts, samples
from harness.proofs.provers.analytic.chains import ENCLOSE, Chain, by_enclosure, touches_zero
from harness.proofs.provers.analytic.search import INAPPLICABLE, Refuted, Search, assembled, first
from harness.proofs.rules.analytic import cases, enclosures
from harness.proofs.rules.analytic.regions import HIGH, LOW, Region, Span
from harness.proofs.rules.analytic.signs import is_evident, is_vacuous, signs_on

_MOST_CUTS = 150
_CHAIN_DEPTHS = (14, 8)  # in one variable, and in several
_FIRST_CHAIN_SHARE, _CHAIN_SHARE, _FACE_SHARE = 0.5, 0.15, 0.6
_MOST_WASTE = 0.6


def aside(search: Search, goal: Region) -> Step | None:
    """For a goal whose failure refutes nothing."""
    left_over = search.left_over
    try:
        return Bisection(search).prove(goal)
    except Refuted:
        return None
    finally:
        search.left_over = left_over


def look_for_witness(goal: Region, points: samples.Samples, trusts_zero: bool) -> None:
    values = points.of(goal.expression)
    for i in points.admitted(goal.hypotheses):
        sign = samples.apparent_sign(values[i])
        if sign is not None and sign not in ALLOWED[goal.sign] and (sign or trusts_zero):
            raise Refuted(points.point(i))


class Bisection:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.allowance = search.budget.left * _MOST_WASTE  # for chains that fail

    def prove(self, goal: Region, path: tuple[str, ...] = ()) -> Step | None:
        """`path` has the variable of each cut so far."""
        search = self.search
        if goal in search.proved:
            return search.proved[goal]
        search.charge(goal, 2)
        if is_evident(goal) or is_vacuous(goal):
            return ENCLOSE
        search.left_over = goal
        self._look_around(goal, path)
        step = first(self._closings(goal, path)) or self._divided(goal, path)
        if step:
            search.proved[goal] = step
        return step

    def _look_around(self, goal: Region, path: tuple[str, ...]) -> None:
        self.search.charge(goal, 1 + len(goal.box) / 2)
        look_for_witness(goal, samples.inside(goal.box), not goal.expression.varies)
        if goal.sign in (">", "!="):
            bounds = (c for span in goal.box for c in span.holds())
            corners = samples.corners(goal.box, goal.expression.variables)
            look_for_witness(goal.assuming(*bounds), corners, True)

    def _closings(self, goal: Region, path: tuple[str, ...]) -> Iterator[Step | None]:
        yield self._closed(goal, path)
        for index, h in enumerate(goal.hypotheses):
            if (
                h.sign != "!="
                and signs_on(goal._replace(hypotheses=())).of(h.expression) - ALLOWED[h.sign]
            ):
                yield self.search.by(
                    cases.contradict, goal, index, then=partial(self._closed, path=path)
                )

    def _closed(self, goal: Region, path: tuple[str, ...]) -> Step | None:
        search, names = self.search, goal.expression.variables
        is_unbounded = any(None in span.ends for span in goal.box if span.name in names)
        is_delicate = is_unbounded or touches_zero(goal) or goal.sign in ("=", "!=")
        if not is_delicate and (step := by_enclosure(search, goal)):
            return step
        if not (is_delicate or not path) or self.allowance <= 0:
            return None
        before = search.budget.left
        chain = Chain(search, _CHAIN_DEPTHS[len(names) > 1], len(names), self._in_fewer)
        share = before * (_CHAIN_SHARE if path else _FIRST_CHAIN_SHARE)
        step = search.within(max(share, min(before, 15)), partial(chain.prove, goal))
        if step is None and len(names) > 1:
            self.allowance -= before - search.budget.left
        return step

    def _in_fewer(self, goal: Region) -> Step | None:
        left = self.search.budget.left
        return self.search.within(max(left * _FACE_SHARE, 15), partial(aside, self.search, goal))

    def _divided(self, goal: Region, path: tuple[str, ...]) -> Step | None:
        if step := self._peeled(goal, path):
            return step
        span = self._span_to_cut(goal, path)
        if span is None or len(path) >= _MOST_CUTS or not cuts.is_cuttable(span):
            self.search.left_over = goal
            return None
        point = None
        if len(goal.expression.variables) == 1 or span.name not in path:
            self.search.charge(goal, 4)
            point = cuts.special_point(goal, span)
        arguments = span.name, point or cuts.middle(span)
        halves = self.search.goals(cases.cut, goal, *arguments)
        prove = partial(self.prove, path=(*path, span.name))
        return halves and assembled(cases.cut, arguments, halves, (prove, prove)) or None

    def _peeled(self, goal: Region, path: tuple[str, ...]) -> Step | None:
        """A hypothesis may hold at an end and nowhere near it."""
        for h in goal.hypotheses:
            if (
                h.sign == ">="
                and samples.steady_sign(goal._replace(hypotheses=()), h.expression) < 0
            ):
                for span in goal.box:
                    for side in (LOW, HIGH):
                        if span.closed[side] and span.name in h.expression.variables:
                            self.search.charge(goal, 4)
                            face = (
                                goal._replace(hypotheses=())
                                .about(h.expression, "=")
                                .at(span.name, span.ends[side])
                            )
                            if samples.seems_zero(face, face.expression):
                                prove = partial(self.prove, path=(*path, span.name))
                                return self.search.by(
                                    cases.peel,
                                    goal,
                                    span.name,
                                    side,
                                    then=partial(aside, self.search),
                                    last=prove,
                                )
        return None

    def _span_to_cut(self, goal: Region, path: tuple[str, ...]) -> Span | None:
        """The one that costs the mean value form most, and now and then the one cut least."""
        bare = signs_on(goal._replace(hypotheses=()))
        undecided = [h for h in goal.hypotheses if bare.of(h.expression) - ALLOWED[h.sign]]
        names = goal.expression.variables.union(*(h.expression.variables for h in undecided))
        spans, counts = [span for span in goal.box if span.name in names], Counter(path)
        if len(goal.expression.variables) > 1 and len(path) % (2 if undecided else 8) != 1:
            try:
                losses = enclosures.mean_value_estimate(goal).losses
            except INAPPLICABLE:
                losses = {}
            if losses:
                return goal.span(max(losses, key=lambda name: losses[name]))
        return min(
            spans, key=lambda span: counts[span.name] - 2 * span.ends.count(None), default=None
        )
