import shutil

import pytest
from msgspec.structs import replace

from harness.report import write_reports
from harness.results import Comparison, Counterexample, Evidence, MutantResult, VerifyRun

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, which must raise no error and fetch nothing."""
    page = browser.new_page(offline=True, viewport={"width": 1200, "height": 700})
    faults = []
    page.on("pageerror", faults.append)
    page.on(
        "request", lambda request: request.is_navigation_request() or faults.append(request.url)
    )

    def open_report(*runs):
        write_reports(tmp_path, *runs)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


@pytest.fixture
def run(claim):
    long = "$" + " + ".join(rf"\alpha_{{{index}}}" for index in range(40)) + "$ by Cauchy"
    claims = [claim(f"lemma-{index}") for index in range(20)]
    claims += [replace(claim("theorem", uses=["lemma-1"]), statement=long)]
    return VerifyRun(seed=0, claims=[*claims, claim("false-one", x="fail")])


def visible(page):
    return page.locator(".claim:visible h4 a").all_inner_texts()


def test_the_first_screen_shows_what_did_not_pass(visit, run):
    page = visit(run)
    assert "not passed" in page.inner_text("h1")
    assert page.locator("#troubles a", has_text="false-one").bounding_box()["y"] < 600


def test_filter_search_and_links(visit, run):
    page = visit(run)
    page.fill("#search", "CAUCHY alpha")
    assert visible(page) == ["theorem"]
    page.fill("#search", "")
    for choice in ("fail", "not-pass"):
        page.select_option("#kind", choice)
        assert visible(page) == ["false-one"]
    page.hover(".box[data-id=theorem]")
    assert page.locator(".box.traced").count() == 2
    page.click(".box[data-id=theorem]")
    assert page.locator(".claim:target .check").is_visible()
    assert 0 <= page.locator("#claim-theorem").bounding_box()["y"] < 700


def test_a_phone_needs_no_sideways_scrolling(visit, run, markup_run, bench_run):
    page = visit(replace(run, claims=run.claims + markup_run.claims), bench_run)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.eval_on_selector("#claim-theorem .statement", "e => e.scrollWidth <= e.clientWidth")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 2
    assert page.title().startswith("Verification")


def test_a_formula_that_cannot_wrap_scrolls_by_itself(visit, claim):
    wide = r"$\frac{" + "abcdefghij" * 20 + "}{2}$"
    sides = Comparison(label=wide, left="1", symbol="≤", right="2", evidence=Evidence.EXACT)
    plain = claim("wide")
    mutant = MutantResult(name=wide, refuted=True)
    check = replace(plain.checks[0], description=wide, tightest=[sides], mutants=[mutant])
    wordy = replace(plain, statement=f"${wide}$", unchecked=wide, checks=[check])
    page = visit(VerifyRun(seed=0, claims=[wordy]))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.locator("math:visible").count() == 5
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.fixture
def paper(claim):
    def cited(id, item, statement="", uses=()):
        return replace(claim(id, uses), source=f"Doe (2020), {item}", statement=statement)

    filler = [cited(f"fact-{n}", f"Fact 3.{n}") for n in range(12)]
    mentions = cited("mentions", "Lemma 1.2", "This gives Theorem 1.5.")
    near = [cited("longer", "Theorem 1.52"), cited("other-kind", "Lemma 1.5", "A theorem.")]
    main = cited("main", "Theorem 1.5", uses=["fact-11"])
    return VerifyRun(seed=0, claims=[*filler, mentions, *near, main])


def is_on_screen(page, selector):
    return page.is_visible(selector) and 0 <= page.locator(selector).bounding_box()["y"] < 600


def test_search_finds_a_numbered_result_first(visit, paper):
    page = visit(paper)
    everything = visible(page)
    for query in ("Theorem 1.5", "thm. 1.5", "THEOREM~1.5"):
        page.fill("#search", query)
        assert visible(page) == ["main", "mentions"]
    page.fill("#search", "")
    assert visible(page) == everything


def test_search_scrolls_to_its_first_match_or_says_that_there_is_none(visit, paper):
    page = visit(paper)
    page.locator("#claim-fact-9").scroll_into_view_if_needed()
    page.fill("#search", "fact")
    assert is_on_screen(page, "#claim-fact-0")
    assert not page.is_visible("#nothing")
    page.fill("#search", "(no such [words")
    assert is_on_screen(page, "#nothing")
    page.click("#nothing button")
    page.wait_for_selector("#claim-main")
    assert len(visible(page)) == len(paper.claims)


def test_a_link_opens_its_claim_under_a_filter_and_back_restores_search_and_focus(visit, paper):
    page = visit(paper)
    page.fill("#search", "Theorem 1.5")
    for _ in range(2):
        page.press("#claim-main dd a", "Enter")
        page.wait_for_selector("#claim-fact-11:focus .check")
        assert is_on_screen(page, "#claim-fact-11")
        page.fill("#search", "longer")
        page.go_back()
        page.wait_for_selector("#claim-main dd a:focus")
        assert page.input_value("#search") == "Theorem 1.5"
        assert visible(page) == ["main", "mentions"]


def test_an_address_opens_its_claim_under_a_filter(visit, paper):
    page = visit(paper)
    page.select_option("#kind", "fail")
    page.evaluate("location.hash = 'claim-fact-7'")
    page.wait_for_selector("#claim-fact-7 .check")
    assert is_on_screen(page, "#claim-fact-7")


def test_back_from_another_page_keeps_the_search(visit, paper):
    page = visit(paper)
    page.fill("#search", "longer")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("#search:focus")
    assert visible(page) == ["longer"]


def test_the_keyboard_traces_the_graph(visit, paper):
    page = visit(paper)
    page.focus("svg a:has([data-id=main])")
    assert page.locator(".tracing .box.traced").count() == 2
    page.focus("#search")
    assert page.locator(".tracing").count() == 0


def test_the_rerun_command_is_copied(visit, claim):
    command = "harness verify 'a <b>.py::c' --seed 0"
    page = visit(VerifyRun(seed=0, claims=[replace(claim("c"), rerun=command)]))
    page.click(".copy")
    page.wait_for_selector(".copy:text('Copied')")
    page.press("#search", "Control+V")
    assert page.input_value("#search") == command


def test_a_graph_that_refutes_a_claim_is_drawn(visit, claim):
    sides = Comparison(label="", left="2", symbol="≤", right="1", evidence=Evidence.EXACT)
    path = {"graph": {"order": 4, "edges": [[0, 1], [1, 2]]}}
    false = claim("c", x="fail")
    found = Counterexample(comparison=sides, values={"<g>": path})
    false = replace(false, checks=[replace(false.checks[0], counterexample=found)])
    page = visit(VerifyRun(seed=0, claims=[false]))
    assert page.locator("figure text:visible").all_text_contents() == ["0", "1", "2", "3"]
    assert page.locator("figure path").count() == 2
    assert page.inner_text("figcaption") == "<g>"


def test_print_shows_every_check(visit, run):
    page = visit(run)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".check:visible").count() == len(run.claims)
    assert not page.is_visible("#filters")
