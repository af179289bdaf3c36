"""Rules for algebraic goals."""

from collections.abc import Callable
from typing import Any

RULES: list[Callable[..., Any]] = []
