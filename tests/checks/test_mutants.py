"""How mutants are refuted, and how they survive."""

from harness import (
    at_most,
    reals,
)

UNIT = reals(0, 1)


def test_how_mutants_fare(claim, run):
    @claim.mutant("by search", c=0.5)
    @claim.mutant("by domain", over={"x": reals(1, 2)})
    @claim.mutant("pinned", x=3.0)
    @claim.for_all(x=UNIT)
    @claim.example(x=0.123456)
    @claim.mutant("by at", needle=0.654321, at={"x": 0.654321})
    @claim.mutant("by example", needle=0.123456)
    @claim.mutant("example out of range", needle=0.123456, over={"x": reals(0.5, 1)})
    @claim.mutant("true", c=2)
    @claim.mutant("raises", c=None)
    @claim.mutant("wrong at", c=0.5, at={"x": 0.1})
    def bounded(x, c=1.0, needle=None):
        return at_most(2.0 if x == needle else x, c + 0)

    result = run()
    assert result.verdict == "weak"
    assert {m.name: m.unaided for m in result.mutants if m.refuted} == {
        "by search": True,
        "by domain": True,
        "pinned": True,
        "by at": False,
        "by example": False,
    }
    assert "TypeError" in result.mutants[-2].message


def test_a_violation_that_does_not_repeat_refutes_no_mutant(claim, run):
    values = iter([2, *[0] * 9])

    @claim.check
    @claim.mutant("flaky", flaky=True)
    def steady(flaky=False):
        return at_most(next(values) if flaky else 0, 1)

    assert run().verdict == "weak"
