"""What the words of a report mean, for a reader who has not seen the manual."""

from harness.results import Evidence, Scope, Verdict

# Every verdict has a shape and a word as well as a colour.
MARKS = {
    Verdict.PASS: "✓",
    Verdict.UNDECIDED: "?",
    Verdict.WEAK: "△",
    Verdict.ERROR: "!",
    Verdict.FAIL: "✗",
}
# The meaning, and then the next step.
VERDICTS = {
    Verdict.PASS: "The check held, and it refuted each of its mutants. "
    "Its scope says how much that covers.",
    Verdict.UNDECIDED: "A comparison was neither confirmed nor refuted. "
    "Its message says what would settle it.",
    Verdict.WEAK: "Nothing failed, but the check has not shown that it could: it compared too "
    "little, or it let a false statement through. Widen its cases, or give it a known counterexample.",
    Verdict.ERROR: "The check did not reach a result, which says nothing about the statement. "
    "Mend the cause that its message names, and rerun it.",
    Verdict.FAIL: "There is a counterexample. "
    "Correct the statement, or the check if it misreads the statement, and rerun it.",
}
SCOPES = {
    Scope.PROVED: "proved",
    Scope.LISTED: "all listed cases",
    Scope.SAMPLED: "sampled",
    None: "scope not recorded",
}
SCOPE_COUNTS = SCOPES | {Scope.LISTED: "on all listed cases", None: "with no recorded scope"}
SCOPE_MEANINGS = {
    Scope.PROVED: "A checked proof covers every point of the check's domain.",
    Scope.LISTED: "Each of finitely many cases held. Nothing is shown about other cases.",
    Scope.SAMPLED: "A search found no counterexample. That is evidence, not proof.",
    None: "The results are from a release that did not record what a pass covers.",
}
# These say how two sides were compared, so none of them may sound like a proof.
ARITHMETIC = {
    Evidence.EXACT: "exact arithmetic",
    Evidence.CERTIFIED: "ball arithmetic",
    Evidence.NUMERIC: "floating point",
    Evidence.STATISTICAL: "confidence intervals",
}
MUTANT = (
    "A mutant is a variant of a statement that is known to be false. "
    "A check must refute it, to show that the check can fail."
)
SLACK = (
    "Slack is the distance between the two sides, divided by the larger side. "
    "The tightest case is the one with the least slack among those tried."
)
CAVEAT = (
    "A check may cover only a part of its claim, and only a proved check is a proof. "
    "Each claim says what was covered and what stays unchecked."
)
