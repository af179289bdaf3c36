"""A proof as data: a tree of rules, each with its arguments."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Step:
    """Applying `rule` to a goal leaves further goals, and `premises` proves them in order."""

    rule: str
    arguments: tuple[Any, ...] = ()
    premises: tuple["Step", ...] = ()

    @property
    def size(self) -> int:
        return 1 + sum(premise.size for premise in self.premises)


class Rejected(Exception):
    """A rule does not apply to a goal with these arguments."""


def require(condition: object, what: str) -> None:
    """A side condition of a rule."""
    if not condition:
        raise Rejected(what)
