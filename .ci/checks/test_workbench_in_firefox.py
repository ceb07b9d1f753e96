"""One pass over every screen in Firefox, which Playwright cannot drive in its usual build."""

import os
import shutil
import socket
from pathlib import Path

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from driver import serving
from layout import OVERFLOWING
from workbench import assert_shows, metrics

NOTE_ERRORS = """
    window.faults = [];
    window.addEventListener('error', event => window.faults.push(event.message));
    window.addEventListener('unhandledrejection', event => window.faults.push(String(event.reason)));
    window.addEventListener('securitypolicyviolation', event => window.faults.push(event.violatedDirective));
"""
SHOWN = "//*[contains(@class, 'screen') and not(@hidden)]"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "install Firefox, or name it in FIREFOX"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Marionette first deletes whatever is at this path, so it must never be the null device.
    log = tmp_path_factory.mktemp("firefox") / "gecko.log"
    browser = Marionette(app="fxdesktop", bin=path, port=port, headless=True, gecko_log=str(log))
    browser.start_session()
    browser.set_window_rect(width=1400, height=1000)
    yield browser
    browser.quit(in_app=False)
    browser.cleanup()


class Tab:
    def __init__(self, browser):
        self.browser = browser

    def script(self, text):
        return self.browser.execute_script(text, sandbox=None)

    def until(self, condition):
        passing = (errors.NoSuchElementException, errors.StaleElementException)
        return Wait(self.browser, timeout=60, ignored_exceptions=passing).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.browser.find_element(By.CSS_SELECTOR, f".screen:not([hidden]) {selector}"))

    def wait_for_text(self, selector, words):
        self.until(lambda: words in self.find(selector).text)

    def click(self, name, within=SHOWN):
        self.until(lambda: self.browser.find_element(By.XPATH, f"{within}//button[normalize-space()='{name}']")).click()

    def point_at(self, selector):
        """Clicks with the mouse, since an element's own `click` refuses a group in SVG."""
        mouse = self.browser.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.click(element=self.find(selector)).perform()

    def leave_for(self, screen):
        assert self.script(f"return ({OVERFLOWING})()") == []
        self.click(screen, within="//nav")


def draw_irps(tab):
    first = tab.find(".playing-card").get_attribute("aria-label").split(",")[0]
    tab.point_at(".playing-card[aria-label$='lane 1, position 1']")
    tab.point_at(".playing-card[aria-label$='lane 2, position 2']")
    tab.find(f".playing-card[aria-label='{first}, lane 2, position 2']")
    tab.find(".lane-turns")


def draw_raptor(tab):
    Path("small.csv").write_text("*;;;V\n;;;\n;+;;\n;;;M\n")
    tab.find(".drop input").send_keys(str(Path("small.csv").resolve()))
    tab.wait_for_text(".panel", "4 by 4, with 1 cache")
    tab.find(".canvas").click()
    tab.wait_for_text(".panel", "4 by 4, with 2 caches")
    tab.find("[data-chart=start_squares] svg")


@pytest.mark.parametrize(
    ("game", "key", "value", "draw"), [("irps", "base_dice", 3, draw_irps), ("raptor", "lives", 2, draw_raptor)]
)
def test_every_screen_works_in_firefox(firefox, evenodds, game, key, value, draw):
    tab = Tab(firefox)
    with serving(os.environ["EVENODDS"]) as server:
        firefox.navigate(f"{server.address}#game={game}&games=5000")
        tab.script(NOTE_ERRORS)
        tab.find(f"[aria-label='{key} slider']").send_keys(Keys.ARROW_RIGHT)
        tab.wait_for_text(".chips", f"{key} = {value}")
        expected = metrics(evenodds, f"run {game} --games 5000 --set {key}={value}")["rounds"]["value"]
        assert_shows(tab.find(".live[data-state=finished] [data-figure=rounds] strong").text, expected)
        tab.click("Sweep")
        tab.find(".task .document svg")

        tab.leave_for("Draw")
        draw(tab)
        tab.find(".live[data-state=finished]")

        tab.leave_for("Strategies")
        tab.click("Edit a copy")
        tab.find("textarea:not([readonly])").send_keys("oops")
        tab.wait_for_text(".checked", "not valid TOML")
        tab.click("Delete")

        tab.leave_for("Watch")
        tab.find(".table[data-state=finished] .chances svg")
        tab.find("[aria-label='Step forward']").click()
        tab.wait_for_text(".transport", "step 1 of")

        tab.leave_for("Play")
        tab.find(".decision[data-state=open] .option").click()
        tab.find(".decision[data-state=open]")
        tab.click("Let it finish")
        tab.wait_for_text(".decision", "Your last turn")

        tab.leave_for("Take it away")
        tab.find("[aria-label='Download result.json']")
        tab.wait_for_text(".rule-text", f"The rules of {game}")
        tab.leave_for("Tune")
        assert tab.script("return window.faults") == []

        firefox.refresh()
        tab.wait_for_text(".chips", f"{key} = {value}")
        assert firefox.find_element(By.XPATH, "//button[.='Undo']").is_enabled()
