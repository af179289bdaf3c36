"""The domains of a check side by side, as one set to search."""

import itertools
import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from harness.domains.protocol import Domain, Empty, one_of
from harness.domains.sized import Sized, resolved
from harness.domains.structures import Structures

# A point of each domain, by name. Any other entry is a value that search carries along unchanged.
Points = Mapping[str, Any]

MOST_SIZES = 64  # combinations of them that get landmarks


@dataclass(frozen=True)
class Space:
    domains: Mapping[str, Domain]

    @cached_property
    def sizes(self) -> list[str]:
        """The arguments that give another its size."""
        names = (n for d in self.domains.values() if isinstance(d, Sized) for n in d.names)
        return list(dict.fromkeys(names))

    @cached_property
    def sizing(self) -> dict[str, Domain]:
        """The domains among those arguments."""
        return {name: self.domains[name] for name in self.sizes if name in self.domains}

    @cached_property
    def _kinds(self) -> dict[str, type[Domain]]:
        return {n: d.kind if isinstance(d, Sized) else type(d) for n, d in self.domains.items()}

    @cached_property
    def has_structures(self) -> bool:
        return any(issubclass(kind, Structures) for kind in self._kinds.values())

    def at(self, points: Points) -> Mapping[str, Domain]:
        """The domains at the sizes that these points give. Raises Empty if one has no point."""
        if not self.sizes:
            return self.domains
        values = {name: domain.build(points[name]) for name, domain in self.sizing.items()}
        return resolved(self.domains, {**points, **values})

    def fitted(self, points: Points) -> Points | None:
        """After a size has changed, the points that depend on it follow."""
        if not self.sizes:
            return points
        with suppress(Empty):
            domains = self.at(points).items()
            sized = [(name, d) for name, d in domains if d is not self.domains[name]]
            return {**points, **{name: d.adapted(points[name]) for name, d in sized}}
        return None

    # Enumerating

    def every(self, most: int, *, up_to_isomorphism: bool = False) -> list[Points] | None:
        """All points, if there are at most so many."""
        found: list[Points] = []
        if (all_sizes := _product(self.sizing, most, False)) is None:
            return None
        for sizes in all_sizes:
            with suppress(Empty):
                others = {n: d for n, d in self.at(sizes).items() if n not in sizes}
                if (part := _product(others, most - len(found), up_to_isomorphism)) is None:
                    return None
                found += ({**sizes, **points} for points in part)
        return found

    def up_to(self, level: int) -> "Space":
        """The part whose structures have at most this size."""
        return Space(
            {
                name: d.up_to(level) if isinstance(d, Structures) or name in self.sizes else d
                for name, d in self.domains.items()
            }
        )

    # Starting and moving

    def random(self, held: Points, rng: np.random.Generator) -> Points | None:
        sizes = {name: domain.random(rng) for name, domain in self.sizing.items()}
        return self.filled({**held, **sizes}, rng)

    def filled(self, sizes: Points, rng: np.random.Generator) -> Points | None:
        """Random points of these sizes."""
        with suppress(Empty):
            domains = self.at(sizes).items()
            return {**sizes, **{n: d.random(rng) for n, d in domains if n not in self.sizing}}
        return None

    def landmarks(self, held: Points, rng: np.random.Generator) -> Iterator[Points]:
        """Each domain's own, in step with those of the others and then mixed with them."""
        choices = itertools.product(*(domain.landmarks() for domain in self.sizing.values()))
        for choice in itertools.islice(choices, MOST_SIZES):
            sizes = {**held, **dict(zip(self.sizing, choice, strict=True))}
            with suppress(Empty):
                others = {n: d for n, d in self.at(sizes).items() if n not in self.sizing}
                marks = {n: list(d.landmarks()) or [d.random(rng)] for n, d in others.items()}
                for step in range(max(map(len, marks.values()), default=0)):
                    yield {**sizes, **{n: own[step % len(own)] for n, own in marks.items()}}
                    if len(marks) > 1:
                        yield {**sizes, **{n: one_of(own, rng) for n, own in marks.items()}}

    @cached_property
    def _lots(self) -> list[str]:
        """Each name as often as its domain should be the one that moves."""
        counts = {
            n: 4 if isinstance(d, Sized) or d.size > 1 else 1 for n, d in self.domains.items()
        }
        return [name for name, count in counts.items() for _ in range(count)]

    def varied(self, points: Points, rng: np.random.Generator) -> Points:
        name = one_of(self._lots, rng)
        moved = {**points, name: self.at(points)[name].varied(points[name], rng)}
        return (self.fitted(moved) or points) if name in self.sizes else moved

    def grown(self, points: Points) -> Iterator[Points]:
        for name, domain in self.at(points).items():
            yield from ({**points, name: point} for point in domain.grown(points[name]))

    def relabelled(self, points: Points, rng: np.random.Generator) -> Points:
        return {**points, **{n: d.relabelled(points[n], rng) for n, d in self.at(points).items()}}

    # Telling points apart

    def niche(self, points: Points) -> tuple[tuple[int, ...], ...]:
        return tuple([domain.niche(points[name]) for name, domain in self.at(points).items()])

    def identities(
        self, many: Sequence[Points], *, up_to_isomorphism: bool = False
    ) -> list[Hashable]:
        if not many:
            return []
        columns: list[Sequence[Hashable]] = []
        for name in sorted(many[0]):
            column = [points[name] for points in many]
            if (kind := self._kinds.get(name)) is None:
                columns.append(list(map(id, column)))
            else:
                columns.append((kind.invariants if up_to_isomorphism else kind.identities)(column))
        return list(zip(*columns, strict=True))


def _product(domains: Mapping[str, Domain], most: int, classes: bool) -> list[Points] | None:
    axes = [(domain.classes if classes else domain.every)(most) for domain in domains.values()]
    listed = [axis for axis in axes if axis is not None]
    if len(listed) < len(axes) or math.prod(map(len, listed)) > most:
        return None
    return [dict(zip(domains, point, strict=True)) for point in itertools.product(*listed)]
