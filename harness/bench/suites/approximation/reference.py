"""Best L1 errors that were computed apart from this package, each by two methods."""

from fractions import Fraction
from typing import NamedTuple


class Reference(NamedTuple):
    f: str
    degree: int
    value: str
    digits: int = 20  # how many of its significant digits are trusted

    def within(self, lower: str, upper: str) -> bool:
        """Whether two decimals enclose the value, as far as it is trusted."""
        value = Fraction(self.value)
        doubt = 5 * value / 10**self.digits
        return Fraction(lower) - doubt <= value <= Fraction(upper) + doubt


REFERENCES = (
    Reference("-0.5 <= x <= 1.2", 1, "0.3734034011029156901132056"),
    Reference("-0.5 <= x <= 1.2", 2, "0.2576918605087209022697154"),
    Reference("-0.5 <= x <= 1.2", 3, "0.2279347601022901393952628"),
    Reference("-0.5 <= x <= 1.2", 5, "0.1830576458279668947212813"),
    Reference("-0.5 <= x <= 1.2", 10, "0.1582872197480199968293598"),
    Reference("-0.5 <= x <= 1.2", 20, "0.1160563504459286015934876"),
    Reference("-0.5 <= x <= 1.2", 50, "0.07778549764395185835970854"),
    Reference("-0.5 <= x <= 1.2", 100, "0.0563558401261517025418037"),
    Reference("-0.5 <= x <= 1.2", 200, "0.04227640008192349667831935"),
    Reference("relu", 1, "0.2366108649667811900362468"),
    Reference("relu", 2, "0.07829401147490848688995492"),
    Reference("relu", 3, "0.07829401147490848688995492"),
    Reference("relu", 5, "0.04735775152958915448328785"),
    Reference("relu", 10, "0.0218489298299962600415869"),
    Reference("relu", 20, "0.01155124726637204448389025"),
    Reference("relu", 50, "0.004792786069919503903684382"),
    Reference("relu", 100, "0.0024276391149613015380917"),
    Reference("relu", 200, "0.001221959418328776802784369"),
    Reference("sigmoid", 1, "0.01521796759686003333463809"),
    Reference("sigmoid", 3, "0.002486800389638197333415025"),
    Reference("sigmoid", 5, "0.000526219288642194767249026"),
    Reference("sigmoid", 11, "0.00001142704248313185945461557"),
    Reference("sigmoid", 51, "1.853640545516710216502238e-12"),
    Reference("sign", 1, "0.5219362171009761582820679"),
    Reference("sign", 2, "0.5219362171009761582820679"),
    Reference("sign", 3, "0.3990319262116059931995405"),
    Reference("sign", 5, "0.3359126834040930886657947"),
    Reference("sign", 10, "0.2673008702427417274677021"),
    Reference("sign", 20, "0.1932563793785767012425972"),
    Reference("sign", 50, "0.1240144400031769661621959"),
    Reference("sign", 100, "0.08814356041976568494271624"),
    Reference("sign", 200, "0.06249282447990489070054751", 17),
    Reference("sign", 1000, "0.02800903846884045", 12),
    Reference("sign(x - 0.7)", 1, "0.4839273044461460295", 12),
    Reference("sign(x - 0.7)", 2, "0.3432515251627976026534003"),
    Reference("sign(x - 0.7)", 3, "0.3228500502561975672135318"),
    Reference("sign(x - 0.7)", 5, "0.2628011154332699095974118"),
    Reference("sign(x - 0.7)", 10, "0.2054421959164765576462151"),
    Reference("sign(x - 0.7)", 20, "0.1472372032417788047321352"),
    Reference("sign(x - 0.7)", 50, "0.09621662327174734292131535"),
    Reference("sign(x - 0.7)", 100, "0.06875488067515917828299814"),
    Reference("sign(x - 0.7)", 200, "0.04877336937127161325337531"),
    Reference("sign(x - 0.7)", 1000, "0.02192018035359600", 12),
)
