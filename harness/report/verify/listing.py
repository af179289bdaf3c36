"""What the claims state and how they are checked, apart from any verdict."""

import json
from collections.abc import Sequence

from harness.results import ClaimResult


def catalogue_json(claims: Sequence[ClaimResult]) -> str:
    described = [
        {
            "id": claim.id,
            "statement": claim.statement,
            "source": claim.source,
            "uses": claim.uses,
            "unchecked": claim.unchecked,
            "path": claim.path,
            "checks": [
                {
                    "name": check.name,
                    "kind": check.kind,
                    "description": check.description,
                    "mutants": [mutant.name for mutant in check.mutants],
                }
                for check in claim.checks
            ],
        }
        for claim in claims
    ]
    return json.dumps(described, indent=1)
