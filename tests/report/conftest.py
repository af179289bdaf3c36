import pytest

from harness.results import (
    BenchRow,
    BenchRun,
    BenchTarget,
    CheckResult,
    ClaimResult,
    Comparison,
    Counterexample,
    Evidence,
    MutantResult,
    Verdict,
    VerifyRun,
    worst,
)

MARKUP = (
    '<script>document.title="ran"</script><img src=x> **b** [l](http://x.y) a|b `c` ``` &amp; ]]>'
)


def make_claim(id, uses=(), **verdicts):
    checks = [
        CheckResult(name=name, verdict=Verdict(verdict), cases=3, evidence=Evidence.EXACT)
        for name, verdict in (verdicts or {"holds": "pass"}).items()
    ]
    verdict = worst(check.verdict for check in checks)
    return ClaimResult(id=id, verdict=verdict, checks=checks, uses=list(uses))


@pytest.fixture
def claim():
    return make_claim


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def markup_run():
    """A run with markup and control characters wherever a user's text can stand."""
    text = MARKUP + "\n# heading\x1b\x00"
    comparison = Comparison(
        label=text,
        left=text,
        symbol="<",
        right=text,
        evidence=Evidence.NUMERIC,
        case={text: text},
        slack=0.5,
        tolerances={"atol": text},
    )
    found = Counterexample(comparison=comparison)
    mutants = [
        MutantResult(name=text, refuted=refuted, counterexample=found, message=text)
        for refuted in (True, False)
    ]
    texts = dict.fromkeys(("name", "description", "coverage", "message", "location"), text)
    checks = [
        CheckResult(
            verdict=v, counterexample=found, mutants=mutants, tightest=[comparison], **texts
        )
        for v in (Verdict.FAIL, Verdict.WEAK)
    ]
    texts = dict.fromkeys(("id", "source", "unchecked", "path", "rerun"), text)
    statement = text + r" $\text{<img src=x>} \href{javascript:x}{y} <b>`$"
    claims = [
        ClaimResult(verdict=Verdict.FAIL, checks=checks, statement=statement, **texts),
        make_claim("user", uses=[text, text + "2"]),
    ]
    return VerifyRun(
        seed=0, claims=claims, profile=text, incomplete=[text], environment={text: text}
    )


@pytest.fixture
def bench_run():
    rows = [
        BenchRow(
            suite=MARKUP,
            problem=f"{MARKUP} {size}",
            solver=solver,
            status=status,
            ours=solver == "_mine",
            family=r"$\oops$ " + MARKUP,
            size=size,
            seconds=seconds * size,
            accuracy=accuracy,
            accuracy_name="excess",
            claimed_optimal=True,
            message=MARKUP,
        )
        for size in (10, 100)
        for solver, status, seconds, accuracy in [
            ("_mine", "ok", 1e-4, 0.0),
            ("loose", "wrong", 1e-3, 0.5),
            (MARKUP, "ok", 1e-2, 1e-9),
            ("slow", "timeout", 1.0, None),
        ]
    ]
    target = BenchTarget(suite=MARKUP, description=MARKUP, required="2", measured="1", met=False)
    return BenchRun(rows=rows, targets=[target], suites={MARKUP: MARKUP})
