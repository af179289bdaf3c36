from itertools import permutations

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from harness.commands.report import report
from harness.report.merging import merge_bench, merge_verify
from harness.report.verify.foundations import Foundation, foundations
from harness.report.verify.summary import headline
from harness.results import Shard, Verdict, VerifyRun, read_results, write_results


def shard(index, count, *claims, plan="plan", **fields):
    shards = [Shard(plan=plan, index=index, count=count)]
    return VerifyRun(seed=0, claims=list(claims), shards=shards, **fields)


def test_checks_of_one_claim_come_together_in_any_order(claim):
    parts = [
        shard(1, 3, claim("a", x="pass"), claim("b")),
        shard(2, 3, claim("a", y="weak")),
        shard(3, 3),
    ]
    for order in permutations(parts):
        merged = merge_verify(order)
        assert merged.claims == [claim("a", x="pass", y="weak"), claim("b")]
        assert not merged.incomplete


def test_a_missing_shard_stays_missing_until_it_is_supplied(claim):
    first, second, third = (shard(index, 3, claim(f"c{index}")) for index in (1, 2, 3))
    partial = merge_verify([first, third, third])
    for run in (partial, merge_verify([partial]), merge_verify([partial, first])):
        assert run.incomplete == ["Missing shards: 2/3"]
        assert headline(run).state == "incomplete"
    assert headline(merge_verify([partial, second])).state == "passed"


def test_shards_of_different_runs_do_not_complete_each_other(claim):
    first = shard(1, 2, claim("a"))
    for other in (shard(2, 2, claim("b"), plan="other"), shard(2, 3, claim("b"))):
        assert len(merge_verify([first, other]).incomplete) == 2


def test_an_interrupt_outlives_the_merge(claim):
    parts = [shard(1, 2, claim("a"), incomplete=["interrupted"]), shard(2, 2, claim("b"))]
    assert merge_verify(parts).incomplete == ["interrupted"]


def test_a_duplicate_never_hides_a_worse_result(claim):
    good = VerifyRun(seed=0, claims=[replace(claim("a", x="pass"), rerun="--seed 0")])
    bad = VerifyRun(seed=1, claims=[replace(claim("a", x="fail"), rerun="--seed 1")])
    for order in permutations([good, bad]):
        merged = merge_verify(order)
        assert merged.claims == bad.claims
        assert set(merged.environment["seeds"].split(" / ")) == {"0", "1"}


def test_the_verdict_is_worked_out_from_the_checks(claim):
    edited = replace(claim("a", x="fail"), verdict=Verdict.PASS)
    empty = replace(claim("b"), checks=[])
    merged = merge_verify([VerifyRun(seed=0, claims=[edited, empty])])
    assert [c.verdict for c in merged.claims] == [Verdict.FAIL, Verdict.WEAK]


def test_a_wrong_row_and_a_failure_outlive_the_merge(bench_run):
    wrong = replace(bench_run, rows=[replace(bench_run.rows[0], status="wrong")], failures=["f"])
    for order in permutations([bench_run, wrong]):
        merged = merge_bench(order)
        assert len(merged.rows) == len(bench_run.rows)
        assert merged.rows[0].status == "wrong"
        assert not merged.passed


def test_foundations_are_followed_through_other_claims(claim):
    claims = [
        claim("base"),
        claim("broken", x="fail"),
        claim("sound", uses=["base"], x="fail"),
        claim("middle", uses=["broken", "base"]),
        claim("top", uses=["absent", "middle"]),
        claim("hopeful", uses=["absent"]),
        claim("above", uses=["hopeful"]),
    ]
    assert foundations(claims) == {
        "sound": Foundation("passed"),
        "middle": Foundation("did not pass", "broken"),
        "top": Foundation("did not pass", "broken"),
        "hopeful": Foundation("not run", "absent"),
        "above": Foundation("not run", "absent"),
    }


@pytest.fixture
def command(tmp_path):
    def invoke(*contents):
        paths = [tmp_path / f"{index}.json" for index in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            if isinstance(content, bytes):
                path.write_bytes(content)
            elif content is not None:
                write_results(content, path)
        return CliRunner().invoke(report, [*map(str, paths), "--out", str(tmp_path / "out")])

    return invoke


def test_exit_status(command, claim, tmp_path):
    first, second = shard(1, 2, claim("a")), shard(2, 2, claim("b"))
    assert command(first, second).exit_code == 0
    assert len(read_results(tmp_path / "out/verify.json").claims) == 2
    alone = command(first)
    assert alone.exit_code == 1
    assert "2/2" in alone.output
    assert command(VerifyRun(seed=0, claims=[])).exit_code == 1
    assert command(shard(1, 1, claim("a", x="undecided"))).exit_code == 1


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{"format": 1, "seed": 0, "cla', "damaged"),
        (b"[]", "damaged"),
        (b"\xff\xfe", "damaged"),
        (b'{"format": 2}', "upgrade"),
        (None, "cannot read"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(command, claim, tmp_path, content, words):
    result = command(shard(1, 1, claim("a")), content)
    assert result.exit_code == 2
    assert words in result.output
    assert "1.json" in result.output
    assert not (tmp_path / "out").exists()
