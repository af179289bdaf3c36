"""What a reader is told, in the page, the Markdown and the terminal alike."""

import html
import re

import pytest
from msgspec.structs import replace

from harness.report.merging import merge_verify
from harness.report.page import html_page
from harness.report.verify import glossary, ordering, phrases, terminal
from harness.report.verify.markdown import verification_markdown
from harness.results import Comparison, Evidence, MutantResult, Scope, Verdict, VerifyRun


@pytest.fixture(params=["page", "markdown", "terminal"])
def read(request, capsys):
    def text_of(*claims, **fields):
        run = VerifyRun(seed=0, claims=list(claims), **fields)
        if request.param == "page":
            body = (
                html_page(run, None).partition("<main>")[2].partition('<section id="glossary"')[0]
            )
            return " ".join(html.unescape(re.sub("<[^>]*>", "", body)).split())
        if request.param == "markdown":
            return verification_markdown(run).replace("\\", "")
        terminal.print_summary(run)
        return capsys.readouterr().out

    return text_of


def with_checks(claim, *changes):
    checks = [replace(claim.checks[0], name=f"c{n}", **each) for n, each in enumerate(changes)]
    return replace(claim, checks=checks)


def test_sampling_is_never_worded_as_proof(read, claim):
    sampled = {"scope": Scope.SAMPLED, "evidence": Evidence.CERTIFIED, "cases": 61}
    proved = {"scope": Scope.PROVED, "cases": 1, "proof": ["It is a square."]}
    text = read(with_checks(claim("c"), proved, sampled, sampled))
    assert "3 checks: 1 proved, 2 sampled" in text
    assert "It is a square." in text
    assert glossary.SCOPE_MEANINGS[Scope.SAMPLED] in text
    assert not re.search(r"certified|\b1 case", text)


@pytest.mark.parametrize("verdict", list(Verdict)[1:])
def test_a_verdict_is_explained_where_it_appears(read, claim, verdict):
    assert glossary.VERDICTS[verdict] in read(claim("c", x=verdict))
    assert glossary.VERDICTS[verdict] not in read(claim("c"))


def test_a_pass_with_no_mutant_says_so(read, claim):
    assert "It has no mutant" in read(claim("c"))
    text = read(with_checks(claim("c"), {"mutants": [MutantResult(name="m", refuted=True)]}))
    assert "no mutant" not in text
    assert glossary.MUTANT in text


def test_a_pass_says_what_is_wrong_beneath_it(read, claim):
    chain = claim("top", uses=["middle"]), claim("middle", uses=["base"])
    failed, false = claim("base", x="fail"), replace(claim("base"), expect="fail")
    assert read(*chain, failed).count("but it rests on base, which did not pass") == 2
    assert read(*chain, false).count("but it rests on base, which is known to be false") == 2
    misspelt = replace(claim("top", uses=["bsae"]), unknown_uses=["bsae"])
    assert "Did you mean 'base'?" in read(misspelt, claim("base"))


def test_a_selection_says_so(read, claim):
    text = read(claim("c"), selectors=["a.py::c"], is_selection=True)
    assert "This is a selection: a.py::c." in text
    assert "Verification: passed" not in text
    assert "All 2 claims in claims/ passed" in read(claim("a"), claim("b"), selectors=["claims"])


def test_merged_selections_are_a_selection(claim):
    a, b = (VerifyRun(seed=0, claims=[claim(n)], selectors=[n], is_selection=True) for n in "ab")
    both = merge_verify([a, b])
    assert (both.is_selection, both.selectors) == (True, ["a", "b"])
    whole = merge_verify([a, VerifyRun(seed=0, claims=[claim("a"), claim("c")])])
    assert (whole.is_selection, whole.selectors) == (False, [])


def test_claims_follow_their_paper(claim):
    sources = [
        "Doe (2020), Theorem 1.5",
        "A sharpening of Doe (2020), Theorem 1.5",
        "Doe (2020), Lemma 1.12, Fact 1.1",
        "Doe (2020), Prop. 2.1",
        "Doe (2020), Lemma 10",
        "Doe (2020), Lemma A.3",
        "Doe (2020), Equation (1)",
        "Doe (2020), a remark on examples",
        "Roe, Lemma 2",
        "Roe, Lemma 11",
        "Poe (1999), Theorem 1",
        "",
    ]
    claims = [replace(claim(str(n)), source=source) for n, source in enumerate(sources)]
    parts = ordering.parts(claims[::-1])
    assert [part.title for part in parts] == ["Doe (2020)", "Roe", "Other sources"]
    assert [each for part in parts for each in part.claims] == claims
    assert ordering.label(claims[1]) == "A sharpening of Theorem 1.5"
    assert ordering.label(claims[7]) == ""


@pytest.mark.parametrize(
    ("left", "right", "slack", "words"),
    [
        ("-2e-18", "0", -1.0, "equality within rounding or tolerance"),
        ("2e-18", "0", 1.0, ""),
        ("2", "2", 0.0, "equality"),
        ("4", "3", 0.25, "slack 0.25"),
    ],
)
def test_slack_is_given_only_where_it_means_something(left, right, slack, words):
    found = Comparison(
        label="", left=left, symbol="≥", right=right, evidence=Evidence.NUMERIC, slack=slack
    )
    assert phrases.describe_slack(found) == words
