import shutil

import pytest
from msgspec.structs import replace

from harness.report import write_reports
from harness.results import VerifyRun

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
    return page.locator(".claim:visible h3 a").all_inner_texts()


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
        page.select_option("#verdict", choice)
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


def test_print_shows_every_check(visit, run):
    page = visit(run)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".check:visible").count() == len(run.claims)
    assert not page.is_visible("#filters")
