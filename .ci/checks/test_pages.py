"""The committed reports in a real browser."""

import pytest

from layout import overflowing


def problems(browser, path, width):
    page, found = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: request.url == path.as_uri() or found.append(f"request {request.url}"))
    page.on("console", lambda message: found.append(f"console {message.text}"))
    page.on("pageerror", lambda error: found.append(f"error {error}"))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(table => table.open = true)")
    found += overflowing(page)
    page.close()
    return found


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("folder", ["irps", "raptor", "market", "."])
def test_a_report_asks_for_nothing_and_fits(browser, root, folder, width):
    assert problems(browser, root / "reports" / folder / "index.html", width) == []


def test_a_faulty_page_is_noticed(browser, tmp_path):
    (tmp_path / "page.html").write_text('<img src="missing.png"><p style="width: 900px">wide</p>')
    kinds = {problem.split()[0] for problem in problems(browser, tmp_path / "page.html", 360)}
    assert kinds == {"request", "console", "the", "<p"}
