"""Ways to close a goal at once."""

from harness.formulas.expression import parts
from harness.proofs.certificate import Step
from harness.proofs.provers import algebraic
from harness.proofs.provers.analytic.search import Search
from harness.proofs.rules.analytic import algebra, cases, enclosures
from harness.proofs.rules.analytic.regions import Region

ENCLOSE = Step("enclose")

_ANGLE_MULTIPLES = (1, 2, 4)
_ALGEBRAIC_UNITS = 60


def by_enclosure(search: Search, goal: Region) -> Step | None:
    """Taylor's theorem in one variable, or the mean value form in several."""
    count = len(goal.expression.variables)
    if not count or not goal.is_bounded:
        return None
    if count > 1:
        search.charge(goal, 3 * count)
        return search.by(enclosures.mean_value_form, goal)
    return search.by(enclosures.taylor_form, goal)


def by_identity(search: Search, goal: Region) -> Step | None:
    form = search.form(goal)
    if step := search.by(algebra.cancel, goal):
        return step
    if form and any(atom.op in ("atan", "asin") for atom in form.ring.atoms_of(form.value.top)):
        for multiple in _ANGLE_MULTIPLES:
            search.charge(goal, 20, multiple)
            if step := search.by(algebra.small_angle, goal, multiple):
                return step
    return None


def by_algebra(search: Search, goal: Region) -> Step | None:
    """A polynomial in several variables goes to the prover that is made for it."""
    f = goal.expression
    is_polynomial = all(
        p.op in ("polynomial", "add", "mul") or (p.op == "power" and p.args[1].integer is not None)
        for p in parts(f)
    )
    spans = [span for span in goal.box if span.name in f.variables]
    ends = [end for span in spans for end in span.ends if end is not None]
    if len(spans) < 2 or not is_polynomial or any(end.rational is None for end in ends):
        return None
    if goal not in search.handed_over:
        search.handed_over.add(goal)
        (plain,) = cases.off_box(goal)
        step = algebraic.prove(plain, search.budget.share(_ALGEBRAIC_UNITS))
        if isinstance(step, Step):
            return Step(cases.off_box.__name__, (), (step,))
    return None
