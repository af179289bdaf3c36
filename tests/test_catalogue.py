"""Lints the bundled claims. `tox -e claims` runs them."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

from harness import verify
from harness.checks.stated import Stated
from harness.report.typesetting import typesetting_faults
from harness.runner.loading import load
from harness.runner.sources import bundled_sources

ROOT = Path(__file__).parents[1]
SOURCES = bundled_sources()
HEADLINE = ["moment-matching", "correlation-lemma", "noise-sensitivity-degree", "llp-two-fifths"]
# Every numbered item of the first paper.
NUMBERED = {
    "Theorem": "1.4 1.5 1.6 1.7 3.1 3.5 5.5 5.7",
    "Proposition": "2.1 2.8 3.2 3.7 4.1",
    "Lemma": "1.12 2.2 2.3 2.5 3.3 3.4 3.6 A.3 A.4 B.2 C.1",
    "Corollary": "2.4 5.2 5.4 B.1 C.2",
    "Claim": "3.8 3.9 5.6",
    "Fact": "2.6 5.1 5.3 A.5",
    "Definition": "1.1 1.2 1.3 1.8 1.9 1.10 1.11 2.7 A.1 A.2",
}


@pytest.fixture(scope="module")
def claims():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "claims")  # so that the path is restored after loading
        loaded = {id: load(source) for id, source in SOURCES.items()}
    assert not [found for found in loaded.values() if isinstance(found, str) or len(found) != 1]
    return {id: claim for id, [claim] in loaded.items()}


def test_every_numbered_result_has_a_claim(claims):
    sources = " ".join(c.source for c in claims.values() if c.source.startswith("Diakonikolas"))
    named = set(re.findall(r"[A-Z][a-z]+ [1-5A-C]\.\d+", sources))
    wanted = {f"{kind} {number}" for kind, text in NUMBERED.items() for number in text.split()}
    assert wanted - named == set()
    assert len(claims) > 50


@pytest.mark.parametrize("id", SOURCES)
def test_a_claim_is_complete(claims, id):
    claim = claims[id]
    assert claim.id == id
    assert claim.statement and claim.source and claim.unchecked and claim.checks
    assert set(claim.uses) <= claims.keys()
    assert typesetting_faults(claim.statement) == typesetting_faults(claim.unchecked) == []
    for name, check in claim.checks.items():
        assert check.mutants, name
        if not isinstance(check, Stated):  # a formula describes itself
            check.validate()
            assert check.function.__doc__, name
            # A body is the plain lemma: mutants edit its text and need no flags.
            assert not (check.function.__defaults__ or check.function.__kwdefaults__), name


def test_no_claim_rests_on_itself(claims):
    order = graphlib.TopologicalSorter({id: claim.uses for id, claim in claims.items()})
    assert sorted(order.static_order()) == sorted(claims)


@pytest.mark.parametrize("id", HEADLINE)
def test_a_headline_claim_has_a_sympy_check_and_a_randomized_one(claims, id):
    checks = verify(claims[id], profile="quick").checks
    assert any(check.kind == "for_all" and check.scope == "sampled" for check in checks)
    assert any(check.proof and check.evidence == "exact" for check in checks)


@pytest.mark.parametrize("id", SOURCES)
def test_a_claim_leaves_precision_and_randomness_to_the_harness(id):
    code = ast.unparse(ast.parse(SOURCES[id].path.read_bytes()))
    assert not re.search(r"ctx\.(prec|dps) =|np\.random\.(?!Generator)", code)


def test_the_catalogue_page_is_current(claims):
    page = (ROOT / "docs/claims.md").read_text("utf-8")
    assert sorted(re.findall(r"\[`([\w-]+)`\]\(\.\./claims/", page)) == sorted(claims)


def test_findings_point_to_real_checks(claims):
    page = (ROOT / "docs/findings.md").read_text("utf-8")
    cited = re.findall(r"`([a-z\d-]+)`, check `(\w+)`", page)
    assert len(cited) >= 6
    assert [pair for pair in cited if pair[1] not in claims[pair[0]].checks] == []
