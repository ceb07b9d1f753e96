"""Whether a page fits its window."""

from playwright.sync_api import Page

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


def overflowing(page: Page) -> list[str]:
    scrolls = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return [*(["the page scrolls sideways"] if scrolls else []), *page.evaluate(OVERFLOWING)]
