"""Measurements as text."""

from collections.abc import Collection


def number(value: float, digits: int = 3) -> str:
    if 10 ** (digits - 1) <= abs(value) < 1e9:
        return f"{value:,.0f}"
    if 0 < abs(value) < 1e-4:
        return f"{value:.1e}"
    text = f"{value:.{digits}g}"
    return f"{value:.{digits + 3}g}" if text == "1" and value < 1 else text  # nearly all is not all


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{number(seconds * scale)} {unit}"


def ratio(value: float) -> str:
    return f"{number(value)}×"


def ratio_range(values: Collection[float]) -> str:
    return " to ".join(dict.fromkeys([ratio(min(values)), ratio(max(values))]))
