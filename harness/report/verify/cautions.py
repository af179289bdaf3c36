"""What a reader should know about a claim that its verdict does not say."""

import difflib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from harness.report.verify.foundations import Foundation, describe_foundation, foundations
from harness.report.wording import plural
from harness.results import ClaimResult, Verdict

MOST_SUGGESTIONS = 20  # each is compared with every id


@dataclass(frozen=True)
class Caution:
    text: str  # beside the claim
    heading: str  # under which the top of a report counts the claims like it


def cautions(claims: Sequence[ClaimResult]) -> dict[str, list[Caution]]:
    rests_on, advice = foundations(claims), _advice_on_unknown_ids(claims)
    return {claim.id: list(_cautions(claim, rests_on.get(claim.id), advice)) for claim in claims}


def count_cautions(found: Mapping[str, Sequence[Caution]]) -> list[str]:
    headings = (h for own in found.values() for h in dict.fromkeys(c.heading for c in own))
    return [f"{text}: {plural(count, 'claim')}." for text, count in Counter(headings).items()]


def _cautions(
    claim: ClaimResult, foundation: Foundation | None, advice: Mapping[str, str]
) -> Iterator[Caution]:
    passed = claim.verdict is Verdict.PASS
    if claim.expect == "fail":
        text = "This statement is known to be false. It passes for as long as it is refuted."
        yield Caution(text, "Known to be false, and expected to be refuted")
    elif passed:
        if foundation and foundation.is_broken:
            text = f"Its own checks passed, but {describe_foundation(foundation)}."
            yield Caution(text, "Passed, but resting on a claim that did not pass or is false")
        if not any(check.mutants for check in claim.checks):
            text = "It has no mutant (a false variant), so nothing shows that its checks can fail."
            yield Caution(text, "Passed with no mutant")
    for unknown in (id for id in claim.unknown_uses if id in advice):
        text = f"It uses {unknown!r}, but no claim with that id was found.{advice[unknown]}"
        yield Caution(text, "Using an unknown id")


def _advice_on_unknown_ids(claims: Sequence[ClaimResult]) -> dict[str, str]:
    """An id that a merge has supplied is no longer unknown."""
    ids = {claim.id for claim in claims}
    users = {id: claim.id for claim in claims for id in claim.unknown_uses if id not in ids}
    advice = dict.fromkeys(users, "")
    for unknown in list(users)[:MOST_SUGGESTIONS]:
        for nearest in difflib.get_close_matches(unknown, ids - {users[unknown]}, n=1):
            advice[unknown] = f" Did you mean {nearest!r}?"
    return advice
