"""How the claims fared that each claim rests on."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.report.verify.summary import worst_first
from harness.results import ClaimResult


@dataclass(frozen=True)
class Foundation:
    """How the claims fared that one claim rests on, directly or through others."""

    state: Literal["passed", "did not pass", "known to be false", "not run"]
    culprit: str = ""  # the nearest of them in that state

    @property
    def is_broken(self) -> bool:
        return self.state in ("did not pass", "known to be false")


def foundations(claims: Sequence[ClaimResult]) -> dict[str, Foundation]:
    """The foundation of each claim that uses another, by a search upward from the bad ones."""
    verdicts = {claim.id: claim.verdict for claim in claims}
    users = defaultdict(list)
    for claim in claims:
        for used in claim.uses:
            users[used].append(claim.id)
    absent = [Foundation("not run", used) for used in users if used not in verdicts]
    troubled = [Foundation("did not pass", claim.id) for claim in worst_first(claims)]
    false = [Foundation("known to be false", c.id) for c in claims if c.expect == "fail"]
    found: dict[str, Foundation] = {}
    for causes in (troubled, false, absent):
        queue = deque((cause.culprit, cause) for cause in causes)
        while queue:
            used, cause = queue.popleft()
            for user in users.get(used, ()):
                if user not in found:
                    found[user] = cause
                    queue.append((user, cause))
    return {claim.id: found.get(claim.id, Foundation("passed")) for claim in claims if claim.uses}


def describe_foundation(foundation: Foundation) -> str:
    return {
        "passed": "all that it rests on passed",
        "did not pass": f"it rests on {foundation.culprit}, which did not pass",
        "known to be false": f"it rests on {foundation.culprit}, which is known to be false",
        "not run": f"it rests on {foundation.culprit}, which was not run",
    }[foundation.state]
