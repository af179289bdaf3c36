from harness import at_most, integers, reals
from harness.checks.strands import joined
from harness.results import CheckResult, Comparison, Evidence, Verdict


def part(verdict, slack=0.5):
    tightest = Comparison(
        label="", left="1", symbol="≤", right="2", evidence=Evidence.NUMERIC, slack=slack
    )
    return CheckResult(name="c", verdict=Verdict(verdict), cases=10, tightest=[tightest])


def test_a_result_waits_for_every_strand_before_the_first_failure():
    assert joined([part("pass"), None, part("fail")]) is None
    result = joined([part("pass"), part("fail"), None])
    assert (result.verdict, result.cases) == ("fail", 20)


def test_the_worst_verdict_and_the_least_slack_stand():
    assert joined([part("pass"), part("undecided")]).verdict == "undecided"
    assert joined([part("weak"), part("pass")]).verdict == "weak"
    assert joined([part("pass"), part("pass", 0.1), part("pass", 0.3)]).tightest[0].slack == 0.1


def test_strands_try_different_cases(claim, run):
    seen = []
    claim.for_all(x=reals(0, 1))(lambda x: at_most(seen.append(x) or x, 2))
    result = run(profile="deep")
    assert "other strands" in result.coverage
    assert result.cases == len(seen) < 2 * len(set(seen))


def test_a_domain_that_all_strands_together_cover_is_listed_once(claim, run):
    claim.for_all(n=integers(1, 5000))(lambda n: at_most(n, 5000))
    result = run(profile="deep")
    assert (result.verdict, result.scope, result.cases) == ("pass", "listed", 5000)
