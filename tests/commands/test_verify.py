import json

FALSE = """
    from harness import Claim

    erratum = Claim("erratum", expect="fail")
    erratum.states("x^2 >= 0")
    erratum.states("x^2 >= x", mutants={"unused": "x < x"})
    Claim("corollary", uses=["erratum", "eratum", "elsewhere", "sheppard-formula"]).states("2 > 1")
"""


def test_a_known_false_claim_passes_in_shards_and_is_not_replayed(project):
    project.write("claims/a.py", FALSE)
    for index in (1, 2):
        status, output = project.run("verify", "claims", "--shard", f"{index}/2", "--out", index)
        assert status == 0 and "✗" not in output, output
    assert project.run("report", "1/verify.json", "2/verify.json")[0] == 0
    page = (project.folder / "reports/latest/report.md").read_text()
    assert page.startswith("# Verification: passed")
    assert "All 2 claims in claims/ passed, 1 by being refuted as expected" in page
    assert "1 refuted as expected" in page and "which is known to be false" in page
    assert project.results()["corollary"]["unknown_uses"] == ["eratum", "elsewhere"]
    status, output = project.run("replay", "reports/latest/verify.json")
    assert status == 0 and "nothing to replay" in output


def test_a_rerun_is_a_selection_that_knows_the_ids_around_it(project):
    project.write("claims/one/a.py", FALSE)
    project.claim("claims/two/elsewhere.py", "")
    status, output = project.run("verify", "claims/one/a.py::corollary")
    assert status == 0 and "This is a selection" in output
    run = json.loads((project.folder / "reports/latest/verify.json").read_text())
    assert run["is_selection"] and run["claims"][0]["unknown_uses"] == ["eratum"]
