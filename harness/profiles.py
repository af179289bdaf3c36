"""How much effort a run spends."""

from dataclasses import dataclass

DEFAULT_SECONDS = 120.0
LONGEST_SECONDS = 1e8  # three years; timers overflow not far above
# Each profile's factor on the number of random cases.
SCALES = {"quick": 0.25, "full": 1.0, "deep": 10.0}


@dataclass(frozen=True)
class Effort:
    profile: str = "full"
    seed: int = 0
    timeout: float | None = None

    def __post_init__(self) -> None:
        if not self.seed >= 0:
            raise ValueError(f"a seed is an integer of at least 0, not {self.seed}")
        if self.profile not in SCALES:
            raise ValueError(f"unknown profile {self.profile!r}: choose {', '.join(SCALES)}")

    @property
    def scale(self) -> float:
        return SCALES[self.profile]

    def seconds(self, budget: float | None = None) -> float:
        """The time limit. Listed cases take as long under `quick`, so it never shrinks."""
        seconds = self.timeout or (budget or DEFAULT_SECONDS) * max(1, self.scale)
        return min(seconds, LONGEST_SECONDS)


@dataclass(frozen=True)
class Progress:
    """How much of its effort a running check has spent."""

    cases: int
    expected: int  # 0 if the plan has not said
    least_slack: float | None
    mutant: str = ""
