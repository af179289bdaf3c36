"""Calls a check's function on one case, and collects the relations that it gives."""

import copy
import inspect
import random
from collections.abc import Callable, Iterator, Mapping, MutableMapping, MutableSet
from dataclasses import dataclass, field, is_dataclass
from typing import Any

import numpy as np
import sympy
from hypothesis.errors import Frozen, InvalidState, StopTest, UnsatisfiedAssumption

from harness.checks.relations import Relation, assumed, made
from harness.checks.values import is_graph
from harness.mistakes import ClaimError
from harness.search.sampling import forget_targets


@dataclass(frozen=True, slots=True)
class Case:
    values: Mapping[str, Any]
    seed: int = 0  # of the check's `rng`, and of the global generators
    points: Mapping[str, Any] = field(default_factory=dict)  # in the domains, before any `map`
    witness: Mapping[str, Any] | None = None  # numbers for the symbols

    def fresh_values(self) -> dict[str, Any]:
        """Copies, which a check may change."""
        if isinstance(self.values, Rebuilt):
            return self.values.fresh()
        return {name: fresh(value) for name, value in self.values.items()}

    def glimpse(self) -> Mapping[str, Any]:
        """The arguments, as far as they are at hand."""
        values = self.values.recipes if isinstance(self.values, Rebuilt) else self.values
        return {**values, **self.witness} if self.witness else values


class Rebuilt(Mapping[str, Any]):
    """Values of which some are made from their points on each use, as that is cheaper than a copy."""

    def __init__(
        self, recipes: Mapping[str, Any], makers: Mapping[str, Callable[[Any], Any]]
    ) -> None:
        self.recipes, self._makers = recipes, makers

    def __getitem__(self, name: str) -> Any:
        recipe = self.recipes[name]
        return self._makers[name](recipe) if name in self._makers else recipe

    def __iter__(self) -> Iterator[str]:
        return iter(self.recipes)

    def __len__(self) -> int:
        return len(self.recipes)

    def fresh(self) -> dict[str, Any]:
        return {name: self._makers.get(name, fresh)(x) for name, x in self.recipes.items()}


@dataclass
class Draws:
    """Stands in for `st.data()`: records what a check draws, and then hands it out again."""

    values: list[Any]
    source: Any = field(default=None, repr=False)

    def draw(self, strategy: Any, label: Any = None) -> Any:
        if self.source is None:
            return self.values.pop(0)
        self.values.append(self.source.draw(strategy, label))
        return fresh(self.values[-1])


@dataclass(frozen=True, slots=True)
class Call:
    """The relations given before the function ended, a precondition failed, or it raised."""

    relations: list[Relation]
    is_rejected: bool = False
    error: BaseException | None = None


def call(
    function: Callable[..., Any],
    arguments: Mapping[str, Any],
    seed: int,
    receive: Callable[[Relation], None] = lambda relation: None,
) -> Call:
    """`receive` sees each relation at once, since the function may go on to change its sides."""
    relations: list[Relation] = []
    tokens = made.set([]), assumed.set([])
    seed_global_generators(seed)
    forget_targets()
    try:
        for relation in _given_by(function(**arguments)):
            relations.append(relation)
            receive(relation)
        if forgotten := set(made.get()) - set(relations):
            line = min(relation.origin[1] for relation in forgotten)
            raise ClaimError(f"the relation on line {line} is never judged: return or yield it")
    except (UnsatisfiedAssumption, Frozen, InvalidState):
        return Call(relations, is_rejected=True)
    except (KeyboardInterrupt, StopTest):
        raise
    except BaseException as error:  # sys.exit and pytest.skip are errors too
        return Call(relations, error=error)
    finally:
        made.reset(tokens[0])
        assumed.reset(tokens[1])
    return Call(relations)


def _given_by(returned: Any) -> Iterator[Relation]:
    if not inspect.isgenerator(returned):
        yield _as_relation(returned)
        return
    while True:
        try:
            yield _as_relation(next(returned))
        except StopIteration as end:
            if end.value is not None:
                raise ClaimError("a check that yields must yield every relation") from None
            return


def seed_global_generators(seed: int) -> None:
    """For a check that uses them after all. Hypothesis would give every case the same sample."""
    random.seed(seed)
    np.random.seed(seed % 2**32)


def _as_relation(value: Any) -> Relation:
    if isinstance(value, Relation):
        return value
    if value is None:
        hint = "write a precondition as assume(...), and return the relation instead of asserting"
    elif isinstance(value, list | tuple):
        hint = "yield several relations one by one"
    else:
        hint = "compare the two sides with at_most, at_least, less_than or equal"
    raise ClaimError(f"the check gave {value!r:.60}, not a relation: {hint}")


def fresh(value: Any) -> Any:
    """A copy of anything that a check could change in place, so the case stays as it was."""
    if isinstance(value, float | int):
        return value
    if isinstance(value, Draws):
        live = Draws(value.values, value.source) if value.source else Draws(list(value.values))
        value.source = None
        return live
    if type(value) in (list, tuple):
        return type(value)(map(fresh, value))
    if type(value) is dict:
        return {key: fresh(item) for key, item in value.items()}
    if is_graph(value):
        return value.copy()
    return copy.deepcopy(value) if _is_mutable(value) else value


def _is_mutable(value: Any) -> bool:
    if is_dataclass(value):
        return not isinstance(value, type) and type(value).__hash__ is None
    return isinstance(value, np.ndarray | MutableSet | MutableMapping | sympy.MutableDenseMatrix)
