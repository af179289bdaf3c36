import re
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from harness.report import page, write_markdown, write_reports
from harness.report.escaping import markdown_code, markdown_statement, markdown_table, markdown_text
from harness.report.verify.junit import junit_xml
from harness.report.verify.markdown import verification_markdown
from harness.results import Shard, VerifyRun, read_results, write_results

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Parsed(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_markup_stays_text_in_html(tmp_path, markup_run, bench_run, markup):
    write_reports(tmp_path, markup_run, bench_run)
    source = (tmp_path / "report.html").read_text()
    html = Parsed(source)
    assert html.tags.count("script") == 1
    assert markup in html.text
    addresses = [value for name, value in html.attributes if name in ("src", "href")]
    assert all(address.startswith(("#", "data:")) for address in addresses)
    assert not re.search("[\x00\x1b]", source)


def test_markup_stays_text_in_markdown(tmp_path, markup_run, bench_run, markup):
    write_reports(tmp_path, markup_run, bench_run)
    for name in ("report.md", "benchmarks.md"):
        html = Parsed(MARKDOWN.render((tmp_path / name).read_text()))
        assert not {"script", "a", "b", "em"} & set(html.tags)
        assert ("src", "x") not in html.attributes
        assert html.tags.count("h1") == 1
        assert markup in html.text


@settings(max_examples=200)
@given(st.text(st.sampled_from("a1 \n.)-+=#*_`|\\<>&[]!~:;"), min_size=1).filter(str.strip))
def test_markdown_renders_as_the_text_itself(text):
    expected = " ".join(text.split())
    for escaped in (markdown_text(text), markdown_code(text)):
        assert Parsed(MARKDOWN.render(escaped)).text.strip() == expected
        table = Parsed(MARKDOWN.render(markdown_table(["", ""], [[escaped, "end"]])))
        assert table.text.split() == [*expected.split(), "end"]


def test_formulas_take_the_form_of_github_and_prices_do_not():
    assert markdown_statement(r"If $a_1<b_1$, pay \$1.") == r"If $`a_1<b_1`$, pay \$1."
    assert markdown_statement("$5 or $6") == r"\$5 or \$6"
    assert markdown_statement(r"\(a\) and \[b\]") == "$`a`$ and $`b`$"
    for operator in (r"\operatorname{tr}", r"\operatorname* {tr}"):
        assert markdown_statement(f"${operator}A$") == r"$`\mathop{\mathrm{tr}}\nolimits A`$"


def test_markup_stays_text_in_xml(tmp_path, markup_run, bench_run, markup):
    root = ElementTree.fromstring(junit_xml(markup_run))
    assert root.find("testsuite/testcase").get("name").startswith(markup)
    drawings = [p for p in write_markdown(tmp_path, markup_run, bench_run) if p.suffix == ".svg"]
    assert len(drawings) == 3
    for path in drawings:
        tags = {element.tag.rpartition("}")[2] for element in ElementTree.parse(path).iter()}
        assert "text" in tags
        assert not {"script", "img"} & tags


def test_junit_shows_nothing_but_a_pass_as_green(claim):
    mixed = claim("c", a="pass", b="fail", c="weak", d="undecided", e="error")
    root = ElementTree.fromstring(junit_xml(VerifyRun(seed=0, claims=[mixed])))
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["5", "3", "1"]
    for run in (
        VerifyRun(seed=0, claims=[]),
        VerifyRun(seed=0, claims=[claim("c")], incomplete=["x"]),
    ):
        assert ElementTree.fromstring(junit_xml(run)).get("errors") == "1"


def test_a_large_run_still_fits_a_job_summary(claim):
    def wordy(id, verdict):
        result = claim(id, x=verdict)
        check = replace(result.checks[0], message="≤ 𝔼 " * 1000)
        return replace(result, statement="𝔼 " * 500, source="𝔼 " * 100, checks=[check])

    claims = [wordy(f"c{index}", "weak") for index in range(700)]
    text = verification_markdown(VerifyRun(seed=0, claims=[*claims, wordy("last", "fail")]))
    assert len(text.encode()) < 2**20
    assert "**fail** `last`" in text
    assert text.count("The rest does not fit") == 3


def test_a_lone_shard_is_not_shown_as_a_pass(tmp_path, claim):
    run = VerifyRun(seed=0, claims=[claim("c")], shards=[Shard(plan="p", index=2, count=3)])
    write_reports(tmp_path, run)
    for name in ("report.md", "report.html"):
        text = (tmp_path / name).read_text()
        assert "Verification: partial" in text
        assert "shard 2/3" in text
        assert "Verification: passed" not in text


def test_a_fault_in_rendering_does_not_lose_the_results(tmp_path, claim, monkeypatch):
    monkeypatch.setattr(page, "html_page", lambda *_: 1 / 0)
    run = VerifyRun(seed=0, claims=[claim("c")])
    with pytest.raises(ZeroDivisionError):
        write_reports(tmp_path, run)
    assert read_results(tmp_path / "verify.json") == run
    assert (tmp_path / "junit.xml").exists()


def test_one_kind_of_run_leaves_the_files_of_the_other(tmp_path, claim, bench_run):
    def contents(paths):
        return {path: path.read_bytes() for path in paths}

    run = VerifyRun(seed=0, claims=[claim("c")])
    of_verify = contents(write_reports(tmp_path, verify=run))
    of_bench = contents(write_reports(tmp_path, bench=bench_run))
    assert contents(of_verify) == of_verify
    write_reports(tmp_path, verify=run)
    assert contents(of_bench) == of_bench


def test_committed_pages_are_reproducible_and_link_to_their_plots(tmp_path, markup_run, bench_run):
    first = write_markdown(tmp_path / "first", markup_run, bench_run)
    second = write_markdown(tmp_path / "second", markup_run, bench_run)
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]
    pages = "".join(path.read_text() for path in first if path.suffix == ".md")
    shown = [value for name, value in Parsed(MARKDOWN.render(pages)).attributes if name == "src"]
    assert {tmp_path / "first" / name for name in shown} == {p for p in first if p.suffix == ".svg"}
    assert "yes, falsely" in pages


def test_verify_reports_need_no_plotting_library(tmp_path, claim):
    write_results(VerifyRun(seed=0, claims=[claim("c")]), tmp_path / "in.json")
    program = (
        "import sys, pathlib; from harness import report, results;"
        "report.write_reports(pathlib.Path(), results.read_results(pathlib.Path('in.json')));"
        "assert not {'matplotlib', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert (tmp_path / "report.html").exists()
