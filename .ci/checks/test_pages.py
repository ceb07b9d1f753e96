"""The committed reports in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

# What sticks out of the window, unless a box around it scrolls; and chart text that its chart cuts off.
OVERFLOWING = """() => {
    const scrolls = box => box && (getComputedStyle(box).overflowX == 'auto' || scrolls(box.parentElement));
    const outside = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1;
    const box = element => element.getBoundingClientRect();
    const page = {left: 0, right: document.documentElement.clientWidth};
    const wide = [...document.body.querySelectorAll('*')]
        .filter(element => outside(box(element), page) && !scrolls(element.parentElement));
    const cut = [...document.querySelectorAll('svg text')]
        .filter(text => box(text).width > 0 && outside(box(text), box(text.ownerSVGElement)));
    return [...wide, ...cut].map(element => element.outerHTML.slice(0, 120));
}"""


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def problems(browser, path, width):
    page, found = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: request.url == path.as_uri() or found.append(f"request {request.url}"))
    page.on("console", lambda message: found.append(f"console {message.text}"))
    page.on("pageerror", lambda error: found.append(f"error {error}"))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(table => table.open = true)")
    if page.evaluate("document.documentElement.scrollWidth") > width:
        found.append("the page scrolls sideways")
    found += page.evaluate(OVERFLOWING)
    page.close()
    return found


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("folder", ["irps", "raptor", "."])
def test_a_report_asks_for_nothing_and_fits(browser, root, folder, width):
    assert problems(browser, root / "reports" / folder / "index.html", width) == []


def test_a_faulty_page_is_noticed(browser, tmp_path):
    (tmp_path / "page.html").write_text('<img src="missing.png"><p style="width: 900px">wide</p>')
    kinds = {problem.split()[0] for problem in problems(browser, tmp_path / "page.html", 360)}
    assert kinds == {"request", "console", "the", "<p"}
