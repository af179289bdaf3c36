"""The record of a decided statement. It is quick to import, since results travel between processes."""

from harness.results import CheckResult


class Decision(CheckResult, frozen=True, kw_only=True):
    """A check's record, which a notebook shows as typeset mathematics."""

    def _repr_latex_(self) -> str:
        from harness.formulas.printing import printed
        from harness.formulas.reader import read
        from harness.formulas.terms import compared

        outcome = {"proved": "Proved", "listed": "Proved", "sampled": "Not refuted, but not proved"}
        text = outcome.get(self.scope or "", self.verdict.title())
        if self.counterexample:
            case = self.counterexample.comparison.case.items()
            places = (
                printed(compared(read(name), "=", read(x)), "latex")
                for name, x in case
                if "root" not in x
            )
            text = " at ".join(filter(None, ["False", ", ".join(f"${place}$" for place in places)]))
        return f"{self.description} {text}."
