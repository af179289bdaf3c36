"""How many textbook inequalities are proved, and how fast, beside z3, cvc5 and triples."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from harness.bench import Answer, Problem, Score, Solver, Suite, target
from harness.bench.suites.proofs import provers
from harness.bench.suites.proofs.statements import LEMMAS, Lemma
from harness.processes import ChildDied, Send, run_in_fork
from harness.results import BenchRow, BenchTarget

OURS = "lemma-harness"
# The seconds for one statement, and the step through the statements.
EFFORTS = {"quick": (1, 5), "full": (10, 1)}
WARM_UP = Lemma("warm-up", "x^4 + y^4 + 1 >= 2*x*y^2 - 1", (), True)

DESCRIPTION = """\
Textbook inequalities and lemmas of the kind that papers use, with a few false twins. They were \
written for this suite, and the algebraic ones were known while the prover was tuned. Each runs in \
a process of its own, for at most 10 s in the full profile and 1 s in the quick one. Its CPU time \
includes reading the text, and for the harness also checking the certificate.

z3 and cvc5 are asked whether the negation is satisfiable, with their default options. triples \
looks for a sum of squares, which may have a denominator and then says nothing where that is zero. \
A row is wrong if it proves a false statement or refutes a true one. The median is over the \
statements that the row's solver proved."""

Prover = Callable[[Lemma], bool | None]


@dataclass(frozen=True)
class Exam:
    lemmas: list[Lemma]
    limit: float


@dataclass(frozen=True)
class Attempt:
    truth: bool | None
    seconds: float


def exam(kind: str, limit: float, step: int) -> Exam:
    return Exam(LEMMAS[kind][::step], limit)


def attempt(prover: Prover, lemma: Lemma, limit: float) -> Attempt:
    def work(_: Send) -> Attempt:
        started = time.process_time()
        return Attempt(prover(lemma), time.process_time() - started)

    try:
        return run_in_fork(work, limit)
    except ChildDied:
        return Attempt(None, limit)


def _attempts(prover: Prover, paper: Exam) -> Answer:
    prover(WARM_UP)  # so that the forks start with its imports done
    attempts = [attempt(prover, lemma, paper.limit) for lemma in paper.lemmas]
    return Answer(attempts, seconds=sum(each.seconds for each in attempts))


def score(_: Problem, paper: Exam, attempts: Sequence[Attempt]) -> Score:
    pairs = list(zip(paper.lemmas, attempts, strict=True))
    wrong = [lemma.name for lemma, each in pairs if each.truth not in (None, lemma.is_true)]
    missed = [lemma.name for lemma, each in pairs if lemma.is_true and not each.truth]
    seconds = [each.seconds for lemma, each in pairs if lemma.is_true and each.truth]
    measures = {"proved": float(len(seconds)), "wrong": float(len(wrong))}
    if seconds:
        measures["median ms"] = round(1000 * statistics.median(seconds), 1)
    notes = {"wrong": wrong, "missed": missed if len(missed) <= 5 else []}
    return Score(
        len(seconds) / (len(seconds) + len(missed)),
        "share proved",
        correct=not wrong,
        higher_is_better=True,
        measures=measures,
        message="; ".join(f"{word}: {', '.join(names)}" for word, names in notes.items() if names),
    )


def targets(rows: Sequence[BenchRow]) -> Iterator[BenchTarget]:
    def row(kind: str, solver: str) -> BenchRow | None:
        return next((r for r in rows if r.solver == solver and r.problem.startswith(kind)), None)

    def median(kind: str, solver: str) -> float | None:
        return found.measures.get("median ms") if (found := row(kind, solver)) else None

    for kind in LEMMAS:
        share = found.accuracy if (found := row(kind, OURS)) else None
        yield target(f"Proved, {kind}", [share], at_least=0.95, style="{:.0%}")
        yield target(f"Median time, {kind}", [median(kind, OURS)], at_most=50, style="{:.0f} ms")
    ours, theirs = (median("algebraic", solver) for solver in (OURS, "triples"))
    yield target(
        "Median speed against triples", [theirs / ours if ours and theirs else None], at_least=2
    )


def _is_algebraic(problem: Problem) -> bool:
    return problem.parameters["kind"] == "algebraic"


suite = Suite(
    "proofs",
    DESCRIPTION,
    problems=[
        Problem(
            f"{kind}: {len(lemmas[::step])} statements",
            exam,
            {"kind": kind, "limit": limit, "step": step},
            profiles=[profile],
            raced=False,
            timeout=30 + 1.5 * limit * len(lemmas[::step]),
        )
        for profile, (limit, step) in EFFORTS.items()
        for kind, lemmas in LEMMAS.items()
    ],
    solvers=[
        Solver(OURS, partial(_attempts, provers.with_harness), ours=True),
        Solver("z3", partial(_attempts, provers.with_z3), requires=["z3"], applies=_is_algebraic),
        Solver("cvc5", partial(_attempts, provers.with_cvc5), requires=["cvc5"]),
        Solver(
            "triples",
            partial(_attempts, provers.with_triples),
            requires=["triples"],
            applies=_is_algebraic,
        ),
    ],
    score=score,
    targets=targets,
)
