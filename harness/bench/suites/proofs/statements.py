"""Textbook inequalities, as "conclusion | hypothesis; hypothesis", with a few false twins."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lemma:
    name: str
    conclusion: str
    given: tuple[str, ...]
    is_true: bool


def _lemmas(texts: dict[str, str], *, is_true: bool) -> list[Lemma]:
    parts = {name: text.partition(" | ") for name, text in texts.items()}
    return [
        Lemma(name, conclusion, tuple(filter(None, given.split("; "))), is_true)
        for name, (conclusion, _, given) in parts.items()
    ]


_ALGEBRAIC = {
    "Peter and Paul": "a*b <= a^2/(2*t) + t*b^2/2 | t > 0",
    "means of three": "(a*b*c)^(1/3) <= (a + b + c)/3 | a, b, c >= 0",
    "means of five": "a*b*c*d*f <= ((a + b + c + d + f)/5)^5 | a, b, c, d, f >= 0",
    "harmonic mean": "(a + b + c + d)*(1/a + 1/b + 1/c + 1/d) >= 16 | a, b, c, d > 0",
    "Cauchy and Schwarz": "(a*x + b*y + c*z)^2 <= (a^2 + b^2 + c^2)*(x^2 + y^2 + z^2)",
    "Sedrakyan": "a^2/x + b^2/y + c^2/z >= (a + b + c)^2/(x + y + z) | x, y, z > 0",
    "Minkowski": "sqrt((a + c)^2 + (b + d)^2) <= sqrt(a^2 + b^2) + sqrt(c^2 + d^2)",
    "Chebyshev's sum": "(a + b + c)*(x + y + z) <= 3*(a*x + b*y + c*z) | a <= b <= c; x <= y <= z",
    "Kantorovich": "(p*m + (1 - p)*L)*(p/m + (1 - p)/L) <= (m + L)^2/(4*m*L) | 0 < m <= L; 0 <= p <= 1",
    "Bernoulli": "(1 + x)^12 >= 1 + 12*x | x >= -1",
    "Weierstrass": "(1 - a)*(1 - b)*(1 - c) >= 1 - a - b - c | 0 <= a <= 1; 0 <= b <= 1; 0 <= c <= 1",
    "Schur": "a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0 | a, b, c >= 0",
    "Newton": "(a*b + b*c + c*a)^2 >= 3*a*b*c*(a + b + c)",
    "Shapiro, four terms": "a/(b + c) + b/(c + d) + c/(d + a) + d/(a + b) >= 2 | a, b, c, d > 0",
    "Robinson": "x^6 + y^6 + 1 + 3*x^2*y^2 >= x^4*y^2 + x^2*y^4 + x^4 + y^4 + x^2 + y^2",
    "Euler's triangle": "a*b*c >= (a + b - c)*(b + c - a)*(a + c - b) | a + b > c; b + c > a; a + c > b",
    "Hlawka": "abs(a + b) + abs(b + c) + abs(a + c) <= abs(a) + abs(b) + abs(c) + abs(a + b + c)",
    "bounded metric": "abs(a + b)/(1 + abs(a + b)) <= abs(a)/(1 + abs(a)) + abs(b)/(1 + abs(b))",
    "norms decrease": "(a^3 + b^3)^(1/3) <= sqrt(a^2 + b^2) | a, b >= 0",
    "Hölder continuous root": "abs(sqrt(a) - sqrt(b)) <= sqrt(abs(a - b)) | a, b >= 0",
    "mediant": "(a + c)/(b + d) <= max(a/b, c/d) | b, d > 0",
    "Popoviciu's variance": "p*(1 - p)*(x - y)^2 <= (b - a)^2/4 | 0 <= p <= 1; a <= x <= b; a <= y <= b",
    "Le Cam": "(p - q)^2 <= 1 - (sqrt(p*q) + sqrt((1 - p)*(1 - q)))^2 | 0 <= p <= 1; 0 <= q <= 1",
    "best step size": "(1 - 2*x/(m + L))^2 <= ((L - m)/(L + m))^2 | 0 < m <= x <= L",
    "accelerated rate": "(sqrt(L) - sqrt(m))/(sqrt(L) + sqrt(m)) <= 1 - sqrt(m/L) | 0 < m <= L",
    "Nesterov's weights": "(sqrt(t^4 + 4*t^2) - t^2)/2 <= 2/(k + 3) | 0 < t <= 2/(k + 2); k >= 0",
    "AdaGrad's sum": "b/sqrt(a + b) <= 2*(sqrt(a + b) - sqrt(a)) | a >= 0; b > 0",
    "self-bounding": "x <= b + a^2 + a*sqrt(b) | x <= a*sqrt(x) + b; a, b, x >= 0",
    "Bernstein inverted": "t <= sqrt(2*v*x) + 2*b*x/3 | t^2 = 2*x*(v + b*t/3); x, v, b > 0",
    "stable recurrence": "x^2 <= 1 | x^2 - t*x + d = 0; d <= 1; -1 - d <= t <= 1 + d",
    "support of a disc": "a*x + b*y <= 1 | a^2 + b^2 <= 1; x^2 + y^2 <= 1",
    "least eigenvalue": "(a + c)/2 - sqrt((a - c)^2/4 + b^2) <= min(a, c)",
}

_FALSE_ALGEBRAIC = {
    "means of three, too sharp": "1.000001*(a*b*c)^(1/3) <= (a + b + c)/3 | a, b, c >= 0",
    "Schur, for all reals": "a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0",
    "step size, too long": "(1 - 2.001*x/(m + L))^2 <= ((L - m)/(L + m))^2 | 0 < m <= x <= L",
    "an isolated point": "x >= 1 | x^3 - x^2 >= y^2",
}

_TRANSCENDENTAL = {
    "exponential, third order": "exp(x) >= 1 + x + x^2/2 + x^3/6",
    "exponential, from above": "exp(x) <= 1/(1 - x) | x < 1",
    "exponential, on a half line": "exp(-x) <= 1 - x + x^2/2 | x >= 0",
    "exponential chord": "1 - exp(-x) >= (1 - 1/e)*x | 0 <= x <= 1",
    "Bernstein's moment bound": "exp(x) - 1 - x <= x^2/(2*(1 - x/3)) | 0 <= x < 3",
    "logarithm, Padé": "log(1 + x) >= 2*x/(2 + x) | x >= 0",
    "logarithm, by a root": "log(1 + x) <= x/sqrt(1 + x) | x >= 0",
    "logarithm, second order": "log(1 - x) >= -x - x^2 | 0 <= x <= 1/2",
    "x log x": "x*log(x) >= -1/e | x > 0",
    "Bennett to Bernstein": "(1 + x)*log(1 + x) - x >= x^2/(2 + 2*x/3) | x >= 0",
    "Chernoff, lower tail": "(1 - x)*log(1 - x) + x >= x^2/2 | 0 <= x < 1",
    "entropy, from below": "-p*log(p) - (1 - p)*log(1 - p) >= 4*log(2)*p*(1 - p) | 0 < p < 1",
    "logarithmic mean": "sqrt(a*b) <= (a - b)/(log(a) - log(b)) | a > b; b > 0",
    "Fenchel and Young": "x*y <= exp(x) + y*log(y) - y | y > 0",
    "Gibbs, two points": "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 0 | 0 < p < 1; 0 < q < 1",
    "Bernoulli, real power": "(1 + x)^r >= 1 + r*x | x > -1; r >= 1",
    "compound interest": "(1 + 1/x)^(x + 1) >= e | x > 0",
    "softplus": "log(1 + exp(x)) <= log(2) + x/2 + x^2/8",
    "sine, third order": "sin(x) >= x - x^3/6 | x >= 0",
    "cosine, second order": "cos(x) >= 1 - x^2/2",
    "Kober": "cos(x) >= 1 - 2*x/pi | 0 <= x <= pi/2",
    "Cusa and Huygens": "3*sin(x) <= x*(2 + cos(x)) | x >= 0",
    "Huygens": "2*sin(x) + tan(x) >= 3*x | 0 <= x < pi/2",
    "Shafer": "atan(x) >= 3*x/(1 + 2*sqrt(1 + x^2)) | x >= 0",
    "cosine under a Gaussian": "cos(x) <= exp(-x^2/2) | 0 <= x <= pi/2",
    "hyperbolic tangent": "tanh(x) <= x | x >= 0",
    "Lazarević": "(sinh(x)/x)^3 >= cosh(x) | x > 0",
    "Mills, from above": "1 - normcdf(x) <= normpdf(x)/x | x > 0",
    "Mills, from below": "1 - normcdf(x) >= x*normpdf(x)/(1 + x^2) | x > 0",
    "error function": "erf(x) <= 2*x/sqrt(pi) | x >= 0",
}

_FALSE_TRANSCENDENTAL = {
    "exponential, second order": "exp(x) >= 1 + x + x^2/2",
    "logarithm, too far": "log(1 - x) >= -x - x^2 | 0 <= x <= 0.7",
    "softplus, too sharp": "log(1 + exp(x)) <= log(2) + x/2 + x^2/8.01",
    "Kober, too far": "cos(x) >= 1 - 2*x/pi | 0 <= x <= 1.571",
}

LEMMAS = {
    kind: _lemmas(true, is_true=True) + _lemmas(false, is_true=False)
    for kind, true, false in (
        ("algebraic", _ALGEBRAIC, _FALSE_ALGEBRAIC),
        ("transcendental", _TRANSCENDENTAL, _FALSE_TRANSCENDENTAL),
    )
}
