"""Cut the box until an enclosure or a chain closes each piece."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from harness.formulas.expression import ZERO, Expression
from harness.proofs.certificate import Step
from harness.proofs.goal import ALLOWED, Condition
from harness.proofs.provers.analytic import cuts, samples, shapes
from harness.proofs.provers.analytic.chains import Chain
from harness.proofs.provers.analytic.closing import ENCLOSE, by_enclosure
from harness.proofs.provers.analytic.search import (
    INAPPLICABLE,
    Plan,
    Refuted,
    Search,
    first,
)
from harness.proofs.provers.analytic.tangents import by_tangent_plane
from harness.proofs.rules.analytic import cases, enclosures, substitutions
from harness.proofs.rules.analytic.regions import HIGH, LOW, Region, Span, is_inequality
from harness.proofs.rules.analytic.signs import is_evident, is_vacuous, signs_on

Path = tuple[str, ...]  # the variable of each cut so far

_MOST_CUTS = 150
_MOST_CUTS_EACH = 24  # for each of several variables
_FEW_CUTS = 5
_DEPTHS_IN_ONE, _DEPTHS_IN_SEVERAL = (16,), (1, 2, 3, 5, 8)
_CUTS_BEFORE_TANGENTS = 2  # for each variable
_MOST_CHANCES, _MOST_RESTARTS = 12, 8
_CHAIN_SHARE, _FACE_SHARE = 0.3, 0.8
_LEAST_SHARE = 30
_MOST_WASTE = 0.4


def look_for_witness(goal: Region, points: samples.Samples, trusts_zero: bool) -> None:
    values = points.of(goal.expression)
    for i in points.admitted(goal.hypotheses):
        sign = samples.apparent_sign(values[i])
        if sign is not None and sign not in ALLOWED[goal.sign] and (sign or trusts_zero):
            raise Refuted(points.point(i))


def _undecided(goal: Region) -> list[Condition]:
    bare = signs_on(goal.bare)
    return [h for h in goal.hypotheses if bare.of(h.expression) - ALLOWED[h.sign]]


def plans(search: Search, goal: Region) -> list[Plan]:
    """In several variables, a cut may spoil a chain, so one on the whole box is a plan by itself."""
    if len(goal.expression.variables) > 1:
        return [lambda: Bisection(search).chained(goal), lambda: Bisection(search).prove(goal)]
    return [lambda: Bisection(search).prove(goal)]


class Bisection:
    """With `has_margin`, it uses a few cuts and no chain."""

    def __init__(self, search: Search, has_margin: bool = False) -> None:
        self.search, self.has_margin = search, has_margin
        self.start, self.wasted = search.budget.left, 0.0
        self.chances, self.restarts = _MOST_CHANCES, _MOST_RESTARTS

    def prove(self, goal: Region, path: Path = ()) -> Step | None:
        search = self.search
        if goal in search.proved:
            return search.proved[goal]
        search.charge(goal, 2)
        if is_evident(goal) or is_vacuous(goal):
            return ENCLOSE
        search.left_over = goal
        step = first(self._attempts(goal, path))
        if step:
            search.proved[goal] = step
        return step

    def aside(self, goal: Region, has_margin: bool = False) -> Step | None:
        """For a goal whose failure refutes nothing."""
        search, left_over, progress = self.search, self.search.left_over, self.search.progress
        share = max(search.budget.left * _FACE_SHARE, _LEAST_SHARE)
        try:
            if has_margin:
                return Bisection(search, has_margin).prove(goal)
            if (
                len(goal.expression.variables) > 2
            ):  # cuts seldom help, and rounds within rounds are dear
                return search.within(share, partial(self.chained, goal))
            return search.within(share, lambda: search.rivals(plans(search, goal)))
        except Refuted:
            return None
        finally:
            search.left_over, search.progress = left_over, progress

    def _attempts(self, goal: Region, path: Path) -> Iterator[Step | None]:
        yield by_enclosure(self.search, goal)
        if len(path) % 4 == 0 or goal.hypotheses:
            self._look_around(goal)
        if len(path) >= _CUTS_BEFORE_TANGENTS * len(goal.expression.variables):
            yield self._by_tangent_plane(goal)
        yield self._by_chain(goal, path)
        for h in _undecided(goal):
            if h.sign != "!=":
                index = goal.hypotheses.index(h)
                yield self.search.by(
                    cases.contradict,
                    goal,
                    index,
                    then=lambda g: by_enclosure(self.search, g) or self._by_chain(g, path),
                )
                yield from self._peeled(goal, h, path)
        yield self._divided(goal, path)

    def _look_around(self, goal: Region) -> None:
        self.search.charge(goal, 1 + len(goal.box) / 2)
        look_for_witness(goal, samples.inside(goal.box), not goal.expression.varies)
        if goal.sign in (">", "!="):
            corners = samples.corners(goal.box, goal.expression.variables)
            look_for_witness(goal.assuming(*goal.bounds), corners, True)

    def _by_tangent_plane(self, goal: Region) -> Step | None:
        """It is dear, so it is tried less often while it fails."""
        self.chances += 1
        if self.chances <= 0:
            return None
        step = by_tangent_plane(self.search, goal)
        self.chances = min(self.chances, _MOST_CHANCES) + (
            _MOST_CHANCES if step else -_MOST_CHANCES // 3
        )
        return step

    def _is_delicate(self, goal: Region, path: Path) -> bool:
        """Whether enclosures may never be enough. Now and then, as for xˣ near 0, we suspect so."""
        if not goal.is_bounded or not is_inequality(goal) or len(path) % 10 == 9:
            return True
        width = len(goal.expression.variables)
        self.search.charge(goal, width)
        if samples.touches_zero(goal):
            return True
        return not path and (width != 1 or self._special_cut(goal, goal.box[0])[1] is not None)

    def _by_chain(self, goal: Region, path: Path) -> Step | None:
        """A chain gets more as the bisection grows dearer, but failures never get most of it."""
        search, width = self.search, len(goal.expression.variables)
        if self.has_margin or (width > 1 and not path):
            return None
        before, spent = search.budget.left, self.start - search.budget.left
        if width > 1 and self.wasted > _LEAST_SHARE + _MOST_WASTE * spent:
            return None
        if not self._is_delicate(goal, path):
            return None
        step = search.within(_LEAST_SHARE + _CHAIN_SHARE * spent, partial(self.chained, goal))
        self.wasted += 0 if step else before - search.budget.left
        return step or self._inverted(goal, path)

    def chained(self, goal: Region) -> Step | None:
        """Short chains first, for as long as it is the depth that stops them."""
        width = len(goal.expression.variables)
        for depth in _DEPTHS_IN_SEVERAL if width > 1 else _DEPTHS_IN_ONE:
            cutoffs = self.search.cutoffs
            chain = Chain(self.search, depth, width, self.aside)
            if (step := chain.prove(goal)) or self.search.cutoffs == cutoffs:
                return step
        return None

    def _inverted(self, goal: Region, path: Path) -> Step | None:
        """A tail on which chains keep failing may be tamer in 1/x."""
        if len(goal.expression.variables) == 1 and len(path) == 2 and not goal.is_bounded:
            (name,) = goal.expression.variables
            if shapes.has_reciprocal_inside(goal.expression):
                return self.search.by(substitutions.invert, goal, name, then=self.aside)
        return None

    def _divided(self, goal: Region, path: Path) -> Step | None:
        span = self._span_to_cut(goal, path)
        width = len(goal.expression.variables)
        most = _MOST_CUTS_EACH * width if width > 1 else _MOST_CUTS
        if self.has_margin or (len(path) >= _FEW_CUTS and shapes.has_sums(goal.expression)):
            most = _FEW_CUTS
        if span is None or len(path) >= most or not cuts.is_cuttable(span):
            self.search.left_over = goal
            return None
        point = None
        if not self.has_margin and (len(goal.expression.variables) == 1 or not path):
            span, point = self._special_cut(goal, span)
        arguments = span.name, point or cuts.middle(span)
        halves = self.search.goals(cases.cut, goal, *arguments)
        # After a special cut in several variables, each half starts afresh.
        is_fresh = point is not None and len(goal.expression.variables) > 1 and self.restarts > 0
        self.restarts -= is_fresh
        prove = self._afresh if is_fresh else partial(self.prove, path=(*path, span.name))
        if halves is None or not (below := prove(halves[0])):
            return None
        before = self.search.progress
        self.search.progress += 0.5 ** (len(path) + 1)
        if not (above := prove(halves[1])):
            return None
        self.search.progress = before
        return Step(cases.cut.__name__, arguments, (below, above))

    def _afresh(self, goal: Region) -> Step | None:
        whole = partial(self.chained, goal)
        return self.search.within(self.search.budget.left * _CHAIN_SHARE, whole) or self.prove(goal)

    def _special_cut(self, goal: Region, usual: Span) -> tuple[Span, Expression | None]:
        others = (s for s in goal.box if s is not usual and s.name in goal.expression.variables)
        for span in (usual, *others):
            self.search.charge(goal, 4, span)
            if point := cuts.special_point(goal, span):
                return span, point
        return usual, None

    def _peeled(self, goal: Region, h: Condition, path: Path) -> Iterator[Step | None]:
        """A hypothesis may hold at an end and nowhere near it."""
        if h.sign != ">=" or samples.steady_sign(goal.bare, h.expression) >= 0:
            return
        spans = [span for span in goal.box if span.name in h.expression.variables]
        for span, side in ((s, side) for s in spans for side in (LOW, HIGH) if s.closed[side]):
            self.search.charge(goal, 4)
            face = goal.bare.about(h.expression, "=").at(span.name, span.ends[side] or ZERO)
            if samples.seems_zero(face, face.expression):
                rest = partial(self.prove, path=(*path, span.name))
                yield self.search.by(cases.peel, goal, span.name, side, then=self.aside, last=rest)
                return

    def _span_to_cut(self, goal: Region, path: Path) -> Span | None:
        """The one that costs the mean value form most, and now and then the one cut least."""
        undecided = _undecided(goal)
        names = goal.expression.variables.union(*(h.expression.variables for h in undecided))
        if len(goal.expression.variables) > 1 and len(path) % (2 if undecided else 8) != 1:
            try:
                losses = enclosures.mean_value_estimate(goal).losses
            except INAPPLICABLE:
                losses = {}
            if losses:
                return goal.span(max(losses, key=lambda name: losses[name]))
        spans, counts = [span for span in goal.box if span.name in names], Counter(path)
        return min(spans, key=lambda s: counts[s.name] - 2 * s.ends.count(None), default=None)
