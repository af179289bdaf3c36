import pytest
from flint import arb, ctx, fmpq

from harness.formulas.expression import X, apply, combined, variable
from harness.formulas.ranges import Interval, value_range
from harness.formulas.series import taylor
from harness.proofs.certificate import Step
from harness.proofs.goal import Condition, Goal
from harness.proofs.provers.analytic import outline, prove
from harness.proofs.provers.attempt import Budget, Stuck, Witness
from tests.proofs.analytic.formulas import is_proved, violation
from tests.proofs.reading import goal

INEQUALITIES = """
(1+d)*log(1+d)-d >= 0.386294 d^2 | 0 <= d <= 1
t*(1-normcdf(t)) <= 0.169972 | t >= 0
(1+d)*log(1+d)-d >= d^2/(2+2d/3) | d >= 0
(1-d)*log(1-d)+d >= d^2/2 | 0 <= d < 1
exp(d)/(1+d)^(1+d) <= exp(-d^2/(2+d)) | d >= 0
exp(-d)/(1-d)^(1-d) <= exp(-d^2/2) | 0 < d < 1
exp(x) - 1 - x <= x^2/(2(1-x/3)) | 0 <= x < 3
exp(x) - 1 - x <= (x^2/2)/(1-abs(x)/3) | abs(x) < 3
1 - normcdf(t) <= normpdf(t)/t | t > 0
1 - normcdf(t) >= t*normpdf(t)/(1+t^2) | t >= 0
1 - normcdf(t) >= (1/t - 1/t^3)*normpdf(t) | t > 0
1 - normcdf(t) >= 2*normpdf(t)/(t+sqrt(t^2+4)) | t >= 0
1 - normcdf(t) <= 4*normpdf(t)/(3t+sqrt(t^2+8)) | t >= 0
erf(x) <= sqrt(1-exp(-4x^2/pi)) | x >= 0
erfc(x) <= exp(-x^2) | x >= 0
(1-x)^n <= exp(-n*x) | 0 <= x <= 1; n >= 0
(1-x)^n <= exp(-n*x) | x <= 1; n integer; n >= 1
(1+x)^n >= 1 + n*x | x >= -1; n >= 1
(1+x)^r <= 1 + r*x | x >= -1; 0 <= r <= 1
(1-x)^n <= 1/(1+n*x) | 0 <= x <= 1; n >= 0
(1-1/n)^n >= 1/4 | n >= 2
(1+1/n)^(n+1) >= e | n > 0
log(n)^3 <= n^0.1 | n >= 2.08e65
2^n >= n^2 | n >= 4
1/(n+1) <= log(n+1) - log(n) | n >= 1
log(1+exp(-x)) <= log(2) - x/2 + x^2/8
log(1+exp(x)) <= max(x,0) + log(2)
log(1+exp(x)) >= max(x,0)
log(1+exp(y)) <= log(1+exp(x)) + (y-x)/(1+exp(-x)) + (y-x)^2/8
p*log(p/q) + (1-p)*log((1-p)/(1-q)) <= (p-q)^2/(q*(1-q)) | 0<p<1; 0<q<1
p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 0 | 0<p<1; 0<q<1
-p*log2(p)-(1-p)*log2(1-p) >= 4p(1-p) | 0<p<1
-p*log2(p)-(1-p)*log2(1-p) <= 2 sqrt(p(1-p)) | 0<p<1
x*y <= x*log(x) - x + exp(y) | x > 0
log(x) <= (x^a - 1)/a | x > 0; a > 0
x^a*y^(1-a) <= a*x + (1-a)*y | x>0; y>0; 0<=a<=1
(x+y)^p <= x^p + y^p | x>=0; y>=0; 0<p<=1
exp(x) <= x + exp(x^2)
exp(-l)/sqrt(1-2l) <= exp(2l^2) | abs(l) <= 1/4
1 - exp(-x) >= (1-1/e)*min(x,1) | x >= 0
x*exp(-a*x) <= 1/(e*a) | a > 0
sqrt(x*y) <= (x-y)/(log(x)-log(y)) | x > y > 0
cos(x) >= 1 - x^2/2
1 - cos(x) >= 2x^2/pi^2 | abs(x) <= pi
abs(sin(x)-sin(y)) <= abs(x-y)
sinh(x)/x <= exp(x^2/6)
acos(x)/pi >= 0.878*(1-x)/2 | -1<=x<=1
exp(x) > 1 + x | x != 0
exp(x) != x
x^x >= exp(-1/e) | x > 0
gamma(x) >= 0.88 | 1 <= x <= 2
floor(x) <= exp(x) | 0 <= x <= 10
e^pi > pi^e
log(x) >= 5 | x > 3; x < 2
log(1+x) >= x/2 | 0 <= x; x^2 <= 4
factorial(n+1) >= 2^n | factorial(n) >= 2^(n-1); n integer; n >= 1
(1+x)^(n+1) >= 1+(n+1)x | (1+x)^n >= 1+n*x; x >= -1; n integer; n >= 0
exp(-n*eps^2/2) <= delta | n >= 2 log(1/delta)/eps^2; eps > 0; 0 < delta < 1
x^2 + x*sin(x) + 1 > 0
exp(x) > x*cos(x) | x >= 0
exp(l*(1-p))*p + exp(-l*p)*(1-p) <= exp(l^2/8) | 0 <= p <= 1
x*log(x) - x + 1 >= 3(x-1)^2/(2(x+2)) | x > 0
2 sqrt(eps*(1-eps)) <= exp(-2(1/2-eps)^2) | 0 <= eps <= 1
normpdf(x) >= sqrt(2/pi)*min(normcdf(x), 1-normcdf(x))
1 - (1-p)^n <= n*p | 0 <= p <= 1; n >= 1
log(t*x+(1-t)*y) >= t*log(x) + (1-t)*log(y) | x>0; y>0; 0<=t<=1
sin(x) + tan(x) > 2x | 0 < x < pi/2
sin(x)/x <= exp(-x^2/6) | 0 < x < pi
ceil(x) >= x
2^ceil(log2(n)) <= 2n | n >= 1
exp(x) >= x^e | x > 0
n^2*2^(-n) <= 9/8 + 0.002 | n >= 0
log(x*y) <= x*y - 1 | x*y > 0
sin(x) >= 2x/pi | 0 <= x <= pi/2
p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2(p-q)^2 | 0<p<1; 0<q<1
a*b <= a^p/p + b^q/q | a > 0; b > 0; p > 1; 1/p + 1/q = 1
c*exp(x) + s <= 2.9 | c^2 + s^2 = 1; 0 <= x <= 1
"""

IDENTITIES = """
atan(p) + atan(1/p) = pi/2 | p > 0
sin(3x) = 3 sin(x) - 4 sin(x)^3
tan(x/2) = sin(x)/(1+cos(x))
sin(pi/12) = (sqrt(6)-sqrt(2))/4
sin(pi*n) = 0 | n integer
cos(pi*n) = (-1)^n | n integer
exp(x/2)*exp(x/3) = exp(5x/6)
4^n = (2^n)^2
log(x*y) = log(x) + log(y)
log(12) = 2 log(2) + log(3)
sqrt(x^2) = abs(x)
sqrt(8) = 2 sqrt(2)
sqrt(1/2) = sqrt(2)/2
erf(-x) + atan(-x) + asin(-x) = -erf(x) - atan(x) - asin(x)
sin(atan(x)) = x/sqrt(1+x^2)
binomial(n+1,k+1) = binomial(n,k) + binomial(n,k+1)
factorial(n+1) = (n+1)*factorial(n)
gamma(5/2) = 3 sqrt(pi)/4
x^(n+1) = x*x^n | n integer; n >= 0
(1-x^(n+1))/(1-x) + x^(n+1) = (1-x^(n+2))/(1-x) | n integer; n >= 0
(x*y)^n = x^n*y^n | n integer; n >= 0
(-1)^(2n) = 1 | n integer
(-2)^n = (-1)^n*2^n | n integer
x^(2n) = (x^n)^2 | n integer; n >= 0
sum(1/k,k,1,n) + 1 >= sum(1/j,j,1,n)
sum((k+1)^2,k,1,n) = sum(j^2+2j+1,j,1,n)
cosh(x)^2 - sinh(x)^2 = 1
tanh(2x) = 2 tanh(x)/(1+tanh(x)^2)
asinh(sinh(x)) = x
max(x,y) + min(x,y) = x + y
asin(x) = atan(x/sqrt(1-x^2))
2 atan(x) = atan(2x/(1-x^2)) | -1<x<1
atan(1) = pi/4
atan(1/2) + atan(1/3) = pi/4
sqrt(3+2 sqrt(2)) = 1 + sqrt(2)
asin(sin(x)) = x | -1 <= x <= 1
sqrt(x*y) = sqrt(x)*sqrt(y)
(x^a)^b = x^(a*b) | x > 0
a^log(b) = b^log(a) | a > 0; b > 0
x^2 + y^2 = 1 - 2x*y | x + y = 1
floor(x+1) = floor(x) + 1
normcdf(x) + normcdf(-x) = 1
softplus(x) - softplus(-x) = x
log(x^n) = n*log(x)
"""

# Each is false, and would follow from a careless rule.
TRAPS = """
(-1)^n >= 0 | n integer
x^n >= 0 | n integer; n >= 1
x^y > 0 | x >= 0; y > 0
x^y <= 1/2 | 0 <= x <= 1/4; 1/2 >= y >= 0
sqrt(x^2) = x
(x^2)^(1/2) + x > 0
sqrt(x^2*y) + y >= 0
sqrt(x*y) + x >= 0
log(x*y) - log(x*y) + x >= 0
(x^2)^y = x^(2y) | x < 0; y = 1/2
x^(n+1) = x*abs(x)^n | n integer; n >= 0
(-1)^(2x) = 1
sin(pi*x) = 0
sin(pi*n/2) = 0 | n integer
0^x = 0 | x >= 0
x^0 = 0 | x = 0
where(x > 0, log(x) - log(x), x) >= 0
where(x > 0, sqrt(x), 0)*0 + abs(x) = x
sum(log(x)*k, k, 1, n)*0 + abs(x) = x | n integer; n >= 0
sum(k*x, k, 1, n) = sum(j*j, j, 1, n) | n integer; n >= 1
atan(x) + atan(1/x) = pi/2
asin(sin(x)) = x | 0 <= x <= 2
2 atan(x) = atan(2x/(1-x^2))
floor(x + 1/2) = floor(x) + 1/2
floor(2x) = 2 floor(x)
binomial(n, k) > 0 | n integer; k integer; n >= 0; k >= 0
1/x >= -1000 | -1 <= x <= 1
sin(x)/x >= 0.9 | -1 <= x <= 1
x/x >= 2 | -1 <= x <= 1
x^2 > 0 | -1 <= x <= 1
x^20 <= 10^(-7) | -1/2 <= x <= 1/2
exp(x) <= 1 + x + x^2/2 + x^3/6 + x^4/24 + x^5/120 + x^6/720 + 10^(-4) | 0 <= x <= 1
x*exp(-x) <= 0 | x >= 0
cbrt(x) >= 0
log(x) >= -40 | 10^(-20) <= x <= 1
x = 1 | x*y = y
log(log(log(n))) <= 5 | n >= 16
"""


@pytest.mark.parametrize("text", INEQUALITIES.strip().splitlines())
def test_inequalities(text):
    assert is_proved(goal(text))


@pytest.mark.parametrize("text", IDENTITIES.strip().splitlines())
def test_identities(text):
    assert is_proved(goal(text), 100)


@pytest.mark.parametrize("text", TRAPS.strip().splitlines())
def test_traps(text, blind):
    assert not is_proved(goal(text), 40)


def test_an_identity_in_dozens_of_variables():
    xs, ys = ([variable(f"{name}_{k}") for k in range(20)] for name in "xy")
    pairs = list(zip(xs, ys, strict=True))
    squares = [(a * d - b * c) ** 2 for k, (a, b) in enumerate(pairs) for c, d in pairs[:k]]
    xx, yy, xy = (
        combined("add", [a * b for a, b in zip(u, v, strict=True)])
        for u, v in ((xs, xs), (ys, ys), (xs, ys))
    )
    assert is_proved(Goal(Condition(xx * yy - xy**2 - combined("add", squares), "=")))


def test_enclosures_at_the_edges_of_what_arb_does():
    with ctx.workprec(200):
        assert value_range(apply("sin", X) ** 2, Interval(arb(-1), arb(1))).low == 0
        assert value_range(X * apply("exp", X), Interval(arb(0), arb.pos_inf())).low == 0
        assert value_range(X ** fmpq(1, 3), Interval(arb(0), arb(1))).low == 0
        assert taylor(apply("exp", X), arb(0), 15)[14] > 0
        assert not taylor(apply("log", X) * 0, arb(0, 1), 3)[0].is_finite()


@pytest.mark.parametrize(
    "text",
    [
        "log(x) < x - 1",
        "exp(x) <= 1 + x + y | x + y = 1",
        "2^n >= n^2 | n >= 1",
        "sin(x) >= y | y < x",
    ],
)
def test_a_witness_is_in_the_variables_of_the_goal(text):
    found = prove(goal(text), Budget(200))
    assert isinstance(found, Witness)
    assert violation(goal(text), [found.point])


def test_a_failure_says_where():
    assert "a sum" in prove(goal("sum(1/k, k, 1, n) <= 1 + log(n) | n >= 1"), Budget(20)).reason
    assert "gamma" in prove(goal("gamma(x) >= x - 2 | x >= 1"), Budget(20)).reason
    assert isinstance(prove(goal("exp(x) >= 1 + x"), Budget(0)), Stuck)


def test_the_outcome_and_the_work_do_not_depend_on_what_came_before():
    target, budgets = (
        goal("x*log(x) - x + 1 >= 3(x-1)^2/(2(x+2)) + 0*log(7) | x > 0"),
        [Budget(500), Budget(500)],
    )
    first, second = (prove(target, budget) for budget in budgets)
    assert isinstance(first, Step)
    assert (first, budgets[0].left) == (second, budgets[1].left)


def test_a_short_proof_is_told_and_a_long_one_is_summed_up():
    def told(text):
        return outline(goal(text), prove(goal(text), Budget(2000)))

    assert told("exp(x) >= 1 + x") == [
        "Let f = exp(x) − x − 1. Then f(0) = 0, f′ = 0 there, and f″ = exp(x) ≥ 0, so f ≥ 0 for all x."
    ]
    (line,) = told("abs(sigmoid(1.702x) - normcdf(x)) <= 0.0095")
    assert "pieces" in line


def test_an_outline_claims_nothing_where_the_hypotheses_fail():
    target = goal("log(1+x) >= x/2 | x >= 0; x^2 <= 4")
    assert "A hypothesis fails for x > 2." in outline(target, prove(target, Budget(200)))
