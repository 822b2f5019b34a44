"""Every page of the built book, from file://, in a real browser."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

import pytest
import yaml
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
BOOK = Path(os.environ.get("TONELIB_BOOK", ROOT / "_build")) / "html"
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text())
PAGES = ["index", *(chapter["file"] for part in TOC["parts"] for chapter in part["chapters"])]
UNRENDERED = re.compile(
    r"\{\{?\w*[:}`]|\bnan\b|\bNone\b(?! [a-z])|\binf\b|\$\S.*?\$|\\[(\[a-z]|\*\*|~~~|```|np\.\w+\(|Not built"
)
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("pre, code, script, style").forEach((node) => node.remove());
    return article.textContent;
}"""


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["google-chrome", "chromium", "chromium-browser"])))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def visit(browser, url, **options):
    """The page, and a list that gathers its errors and outside requests."""
    page, faults = browser.new_page(**options), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("requestfailed", lambda request: faults.append(f"failed: {request.url}"))
    page.route(re.compile("^https?:"), lambda route: route.abort())
    page.goto(url)
    return page, faults


def inspect(page):
    faults = UNRENDERED.findall(page.evaluate(PROSE))
    faults += page.evaluate(
        "[...document.querySelectorAll('article img')].filter(i => !(i.naturalWidth && i.alt)).map(i => i.src)"
    )
    if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
        faults.append("scrolls sideways")
    for link in map(urlparse, set(page.evaluate("[...document.links].map(link => link.href)"))):
        target = Path(url2pathname(link.path))
        anchor = f'id="{unquote(link.fragment)}"'
        if link.scheme == "file" and not (
            target.is_file() and (not link.fragment or anchor in target.read_text("utf-8"))
        ):
            faults.append(f"broken: {link.geturl()}")
    return faults


@pytest.mark.parametrize("name", PAGES)
def test_a_page_works_offline_on_a_dark_phone(browser, name):
    page, faults = visit(
        browser, (BOOK / f"{name}.html").as_uri(), viewport={"width": 360, "height": 740}, color_scheme="dark"
    )
    assert faults + inspect(page) == []
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    if name.startswith("notebooks/"):
        assert page.locator("article a[href$='.ipynb']").count() == 1
        assert page.locator("article table").count() == page.locator("article a[href$='.csv']").count()
    page.close()


def test_each_kind_of_fault_is_caught(browser, tmp_path):
    body = "<article>nan <img src=no.png alt=a><a href=no.html>a</a><hr width=9999></article><script>oops</script>"
    (tmp_path / "bad.html").write_text(body)
    page, faults = visit(browser, (tmp_path / "bad.html").as_uri())
    found = " ".join(faults + inspect(page))
    assert all(sign in found for sign in ("nan", "no.png", "broken", "sideways", "oops"))


def test_importances_sort_and_filter(browser):
    page, _ = visit(browser, (BOOK / "notebooks/selection.html").as_uri())
    page.locator("table.long th").nth(1).click()
    values = [float(text.replace("−", "-")) for text in page.locator("table.long td:nth-child(2)").all_inner_texts()]
    assert len(values) == 221 and values == sorted(values)
    page.fill("input.filter", "6500")
    assert page.locator("table.long tbody tr:visible").count() == 3


def test_the_contours_change_and_play(browser):
    page, faults = visit(browser, (BOOK / "notebooks/listen.html").as_uri())
    page.evaluate("() => { Object.assign(OscillatorNode.prototype, { start() { window.played = true }, stop() {} }) }")
    before = page.locator("#explorer svg").inner_html()
    page.select_option("#explorer select[name=context]", "after tone 3")
    page.locator("#explorer button").first.click()
    assert page.locator("#explorer svg").inner_html() != before
    assert page.evaluate("window.played") and not faults
