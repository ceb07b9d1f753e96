"""Seeded random use of every control. Nothing may fail, and the figures must be those of the settings that result."""

import random

import pytest
from playwright.sync_api import Error

from workbench import assert_shows, metrics

TYPED = ["", "0", "2", "3", "25", "-1", "1,000", "50%", "0,1,1,2", "3-5", "many", "[", "a b", "<b>", "rounds < 9"]
# These would take minutes, leave the page, or need the clipboard.
SLOW = "Write the report|Find the smallest|Train it|Compare it|Check across|Download|Copy the command|^Game$|Games to"
CONTROLS = """slow => [...document.querySelectorAll('button, input, select, textarea, summary, .canvas, g[role]')]
    .filter(control => control.checkVisibility() && !control.disabled && !control.matches('.word, .deck *, .drop *'))
    .filter(control => !new RegExp(slow).test(control.ariaLabel ?? control.textContent))"""


def use_a_control(bench, dice):
    controls = bench.page.evaluate_handle(CONTROLS, SLOW)
    control = controls.evaluate_handle("(all, at) => all[Math.floor(at * all.length)]", dice.random()).as_element()
    kind = control.evaluate("control => control.type ?? control.localName")
    if kind == "select-one":
        usable = control.evaluate("menu => [...menu.options].map(({value}) => value).filter(one => one != 'searcher')")
        if usable:
            control.select_option(dice.choice(usable))
    elif kind == "range":
        control.press(dice.choice(["ArrowLeft", "ArrowRight"]))
    elif kind in ("text", "search", "textarea"):
        control.focus()
        bench.page.keyboard.press("Control+a" if kind != "textarea" else "End")
        bench.page.keyboard.insert_text(dice.choice(TYPED))
        bench.page.keyboard.press(dice.choice(["Enter", "Tab", "Shift"]))
    else:
        control.click(force=True)


def use_at_random(bench, seed, steps):
    dice = random.Random(seed)
    bench.context.set_default_timeout(500)
    for _ in range(steps):
        bench.agrees = dice.random() < 0.5
        try:
            use_a_control(bench, dice)
        except Error:
            # An answer took the control away, or a menu lay over it.
            bench.page.keyboard.press("Escape")
        if bench.shown(".problem").count() and dice.random() < 0.3:
            bench.page.evaluate("document.querySelector('.history button').click()")
    bench.context.set_default_timeout(60_000)
    bench.page.keyboard.press("Escape")


@pytest.mark.parametrize("game", ["irps", "raptor"])
def test_random_use_ends_with_the_figures_of_its_settings(bench, evenodds, game):
    page = bench.open(game, games="500")
    use_at_random(bench, seed=1, steps=250)
    bench.go("Tune")
    # No Undo mends a pinned version that has an error.
    if bench.button("Unpin").count():
        bench.click("Unpin")
    while bench.shown(".live:is([data-state=finished], [data-state=stale])").get_attribute("data-state") == "stale":
        assert bench.button("Undo").is_enabled(), bench.shown(".live .count").inner_text()
        bench.click("Undo")
    shown = bench.figure("rounds")
    bench.go("Take it away")
    command = bench.shown(".command").first.inner_text()
    for name in page.get_by_role("group", name="Your scenario").locator(".download").all_inner_texts():
        bench.download(name)
    assert_shows(shown, metrics(evenodds, command.removeprefix("evenodds "))["rounds"]["value"])
    bench.forgive("429")
