import time

import pytest

from harness.bench.suites.proofs import Attempt, Exam, attempt, provers, score, suite, targets
from harness.bench.suites.proofs.statements import LEMMAS, Lemma
from harness.statements.reading import read_statement

TRUE = Lemma("true", "a/b + b/a >= 2", ("a, b > 0",), True)
FALSE = Lemma("false", "sqrt(a) <= a", ("a >= 0",), False)


def test_every_statement_is_one_goal():
    for lemma in (lemma for lemmas in LEMMAS.values() for lemma in lemmas):
        assert len(read_statement(lemma.conclusion, lemma.given).goals) == 1


@pytest.mark.parametrize("name", ["harness", "z3", "cvc5", "triples"])
def test_every_prover_is_asked_the_same_question(name):
    pytest.importorskip(name)
    prover = getattr(provers, f"with_{name}")
    assert prover(TRUE) is True
    assert name == "triples" or prover(FALSE) is False


def test_a_proof_of_a_false_statement_makes_the_row_wrong():
    def scored(*truths):
        return score(suite.problems[0], Exam([TRUE, FALSE], 1), [Attempt(t, 0.01) for t in truths])

    assert scored(True, None).correct and scored(True, False).accuracy == 1
    assert scored(None, None).correct and scored(None, None).accuracy == 0
    assert not scored(True, True).correct and not scored(False, False).correct


def test_a_prover_that_hangs_is_stopped():
    assert attempt(lambda lemma: time.sleep(60), TRUE, 0.1) == Attempt(None, 0.1)


def test_targets_without_rows_are_not_measured():
    assert {each.met for each in targets([])} == {None}
