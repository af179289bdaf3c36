"""A domain whose size is another argument of the check, as in `psd_matrices("n")`."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, NoReturn, ParamSpec

from harness.domains.protocol import Domain
from harness.mistakes import ClaimError

Parameters = ParamSpec("Parameters")


class Sized(Domain):
    """It has no points of its own: `at` gives the domain for one case."""

    def __init__(
        self,
        kind: type[Domain],
        make: Callable[..., Domain],
        arguments: Mapping[str, Any],
        sizes: tuple[str, ...],
    ) -> None:
        super().__init__()
        self.kind, self.make, self.arguments, self.sizes = kind, make, arguments, sizes
        self.names = [name for size in sizes for name in _names_in(arguments.get(size))]
        self._made: dict[Any, Domain] = {}

    def spelling(self) -> str:
        return f"{self.make.__name__}({', '.join(map(repr, self.arguments.values()))})"

    def at(self, values: Mapping[str, Any]) -> Domain:
        key = self.steps, *(values[name] for name in self.names)
        if key not in self._made:
            sizes = {
                s: _filled(self.arguments[s], values) for s in self.sizes if s in self.arguments
            }
            domain = self.make(**{**self.arguments, **sizes})
            for step in self.steps:
                domain = domain.map(step, self.title, self.member)
            self._made[key] = domain
        return self._made[key]

    def do_draw(self, data: Any) -> NoReturn:
        raise ClaimError(f"{self!r} names an argument, so it must stand directly in for_all")


def sized(
    kind: type[Domain], *sizes: str
) -> Callable[[Callable[Parameters, Domain]], Callable[Parameters, Domain]]:
    """Lets these parameters of a function that makes a domain be names of arguments."""

    def decorate(make: Callable[Parameters, Domain]) -> Callable[Parameters, Domain]:
        @wraps(make)
        def make_now_or_later(*args: Parameters.args, **keywords: Parameters.kwargs) -> Domain:
            arguments = inspect.signature(make).bind(*args, **keywords).arguments
            later = Sized(kind, make, arguments, sizes)
            return later if later.names else make(*args, **keywords)

        return make_now_or_later

    return decorate


def resolved(domains: Mapping[str, Domain], values: Mapping[str, Any]) -> dict[str, Domain]:
    """The domains of one case. Raises Empty if its sizes leave one without points."""
    return {name: d.at(values) if isinstance(d, Sized) else d for name, d in domains.items()}


def _names_in(size: Any) -> list[str]:
    return [s for s in (size if isinstance(size, tuple | list) else [size]) if isinstance(s, str)]


def _filled(size: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(size, tuple | list):
        return tuple(_filled(length, values) for length in size)
    return values[size] if isinstance(size, str) else size
