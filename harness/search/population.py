"""A search that keeps the best few points of every niche, so that no one family takes over.

It minimizes a height for each of several goals, where 0 is an equality case. Two ways of finding
new points take turns: random edits of tournament winners, as in MAP-Elites (Mouret and Clune,
2015), and a beam that grows the best points of each level into the next. It is blind where
heights are flat, and slow to refine real numbers, which is the optimizer's work.
"""

import bisect
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from harness.domains.protocol import one_of
from harness.search.space import Points, Space

KEPT = 3  # in each niche
TOURNAMENTS = (3, 6, 24)  # the small ones explore, and the large one refines the leaders
TIE = 1e-9  # a height below this is an equality case
NEAR_MISS = 0.15
AGAIN = 0.35  # the chance of one more edit
RELABELLED = 0.05  # the share of edits that also rename, where names matter
BEAM_WIDTH = 2
MOST_WAITING = 32  # at one level, to be grown
MOST_GROWN = 100  # from one point
# Shares of the evaluations.
LANDMARK_SHARE, RANDOM_SHARE, BEAM_SHARE = 0.2, 0.04, 0.7
GENERATION = 32  # edits that are made before any of them is evaluated
NEWCOMERS = 6  # random points beside them
# Search ends after this many generations in a row that brought nothing new.
MOST_BARREN = 5


class Member(NamedTuple):
    height: float
    points: Points


class _Goal:
    """The points that do best for one goal."""

    def __init__(self) -> None:
        self.niches: dict[Hashable, list[Member]] = {}
        self.lots: list[list[Member]] = []  # the same lists, to draw from
        self.ungrown: dict[int, list[Member]] = defaultdict(list)  # by level, the best first

    def add(self, niche: Hashable, member: Member) -> None:
        if (members := self.niches.get(niche)) is None:
            members = self.niches[niche] = []
            self.lots.append(members)
        elif member.height < TIE and members[0].height < TIE:
            del members[0]  # one equality case is enough
        # The newer of two equals comes first, so that search drifts across a plateau.
        bisect.insort_left(members, member, key=itemgetter(0))
        del members[KEPT:]


class Population:
    def __init__(self, space: Space, *, repeats: bool = False) -> None:
        """With `repeats`, one point may have other heights when it is tried again."""
        self.space, self.repeats = space, repeats
        self.up_to_isomorphism = False
        self._seen: set[Hashable] = set()
        self._goals: dict[Hashable, _Goal] = defaultdict(_Goal)

    def remember(self, tried: Iterable[Points], *, up_to_isomorphism: bool) -> None:
        self.up_to_isomorphism = up_to_isomorphism
        self.unseen(tried)

    def unseen(self, candidates: Iterable[Points | None]) -> list[Points]:
        """Those that no earlier call was given."""
        many = list(filter(None, candidates))
        if self.repeats:
            return many
        identities = self.space.identities(many, up_to_isomorphism=self.up_to_isomorphism)
        new = {key: p for key, p in zip(identities, many, strict=True) if key not in self._seen}
        self._seen.update(new)
        return list(new.values())

    def add(self, points: Points, heights: Mapping[Hashable, float]) -> None:
        niche = self.space.niche(points)
        level = sum(map(itemgetter(0), niche))
        for key, height in heights.items():
            goal, member = self._goals[key], Member(height, points)
            goal.add(niche, member)
            if self.space.has_structures:
                bisect.insort_left(goal.ungrown[level], member, key=itemgetter(0))
                del goal.ungrown[level][MOST_WAITING:]

    def best(self, goal: Hashable) -> list[Member]:
        """The best of each niche, in order."""
        lots = self._goals[goal].lots if goal in self._goals else []
        return sorted((members[0] for members in lots), key=itemgetter(0))

    def is_near_miss(self) -> bool:
        """Whether some goal's least height is small, but no equality case."""
        return any(TIE < self.best(goal)[0].height < NEAR_MISS for goal in self._goals)

    def edits(self, rng: np.random.Generator) -> Iterator[Points]:
        goals = list(self._goals.values())
        while goals:
            lots = one_of(goals, rng).lots
            rivals = [
                (members := lots[int(u)])[int(u % 1 * len(members))]
                for u in (len(lots) * rng.random(one_of(TOURNAMENTS, rng))).tolist()
            ]
            points = self.space.varied(min(rivals, key=itemgetter(0)).points, rng)
            while rng.random() < AGAIN:
                points = self.space.varied(points, rng)
            if not self.up_to_isomorphism and rng.random() < RELABELLED:
                points = self.space.relabelled(points, rng)
            yield points

    def beam(self, rng: np.random.Generator) -> Iterator[list[Points]]:
        """Level by level, what grows from the best points not yet grown. Then it starts over."""
        while goals := [goal for goal in self._goals.values() if any(goal.ungrown.values())]:
            ungrown, level = one_of(goals, rng).ungrown, -1
            while later := [other for other in ungrown if other > level and ungrown[other]]:
                waiting, children = ungrown[level := min(later)], []
                for _, points in [waiting.pop(0) for _ in waiting[:BEAM_WIDTH]]:
                    children += _some(list(self.space.grown(points)), MOST_GROWN, rng)
                if not children:
                    waiting.clear()
                yield children


def evolve(
    population: Population,
    evaluate: Callable[[Points], object],
    held: Points,
    budget: int,
    rng: np.random.Generator,
) -> None:
    """`evaluate` adds a point to the population if it has heights. The budget counts its calls."""
    for points in islice(_proposals(population, held, budget, rng), max(budget, 0)):
        evaluate(points)


def _proposals(
    population: Population, held: Points, budget: int, rng: np.random.Generator
) -> Iterator[Points]:
    space, unseen = population.space, population.unseen

    def strangers(amount: float) -> list[Points]:
        return unseen(space.random(held, rng) for _ in range(int(amount)))

    yield from unseen(_some(list(space.landmarks(held, rng)), LANDMARK_SHARE * budget, rng))
    yield from strangers(RANDOM_SHARE * budget)
    beam, grown, edited, barren = population.beam(rng), 0, 0, 0
    while barren < MOST_BARREN:
        while grown <= BEAM_SHARE * (grown + edited) and (children := next(beam, None)) is not None:
            yield from (children := unseen(children))
            grown += len(children)
        children = unseen(islice(population.edits(rng), GENERATION))
        children += strangers(NEWCOMERS if children else GENERATION)
        yield from children
        edited, barren = edited + len(children), 0 if children else barren + 1


def _some(items: list[Points], most: float, rng: np.random.Generator) -> list[Points]:
    if len(items) <= most:
        return items
    return [items[i] for i in sorted(rng.permutation(len(items))[: int(most)])]
