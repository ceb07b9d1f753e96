"""Drives the workbench as a user would, over a connection whose answers come late and out of order."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

import pytest
from playwright.sync_api import Browser, Dialog, FilePayload, Locator, Page, expect

from driver import serving, wait_for

expect.set_options(timeout=60_000)

# Each answer is up to 150 ms late, by a seeded sequence. While `window.heldAnswers` is a list, it waits there.
LATE_ANSWERS = """{
    const realFetch = fetch;
    let state = 1;
    const lateness = () => (state = (state * 48271) % 2147483647) % 150;
    window.fetch = async (url, options) => {
        const response = await realFetch(url, options);
        if (options?.method != 'POST') return response;
        await new Promise(wake => setTimeout(wake, lateness()));
        if (window.heldAnswers) await new Promise(release => window.heldAnswers.push(release));
        return response;
    };
}"""

RELEASE_LAST_FIRST = """async () => {
    const held = window.heldAnswers;
    window.heldAnswers = null;
    for (const release of held.reverse()) {
        release();
        await new Promise(wake => setTimeout(wake, 20));
    }
}"""

DROP = """(target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    target.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}));
}"""


class Workbench:
    """A server and a browser of one test's own. It notes each console error and each outside request."""

    page: Page

    def __init__(self, stack: ExitStack, browser: Browser) -> None:
        self.stack = stack
        self.faults: list[str] = []
        self.questions: list[str] = []
        self.agrees = False
        self.context = stack.enter_context(browser.new_context(reduced_motion="reduce"))
        self.context.set_default_timeout(60_000)
        self.context.add_init_script(LATE_ANSWERS)
        self.context.on("console", lambda message: self.faults.append(message.text))
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.context.on("request", lambda request: self.note_request(request.url))
        self.context.on("dialog", self.answer)
        self.serve()

    def note_request(self, url: str) -> None:
        if not url.removeprefix("blob:").startswith(self.server.address.rsplit("/", 2)[0] + "/"):
            self.faults.append(url)

    def answer(self, dialog: Dialog) -> None:
        self.questions.append(dialog.message)
        if self.agrees:
            dialog.accept()
        else:
            dialog.dismiss()

    def forgive(self, words: str) -> None:
        """Forgets the console errors that a test has caused on purpose."""
        self.faults[:] = [fault for fault in self.faults if words not in fault]

    def serve(self, *arguments: str, port: int = 0) -> None:
        self.server = self.stack.enter_context(serving(os.environ["EVENODDS"], *arguments, port=port))

    def open(self, game: str | None = None, **fields: str | list[str]) -> Page:
        self.page = self.context.new_page()
        address = f"#{urlencode({'game': game, 'games': '20k', **fields}, doseq=True)}" if game else ""
        self.page.goto(self.server.address + address)
        self.page.get_by_role("navigation").wait_for()
        return self.page

    @contextmanager
    def no_answers(self) -> Iterator[None]:
        """No answer arrives until the block ends, and then the last one comes first."""
        self.page.evaluate("window.heldAnswers = []")
        yield
        self.page.evaluate(RELEASE_LAST_FIRST)

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names: str) -> None:
        for name in names:
            self.button(name).click()

    def go(self, screen: str) -> None:
        self.page.get_by_role("navigation").get_by_role("button", name=screen).click()

    def field(self, label: str) -> Locator:
        return self.shown(self.page.get_by_label(label, exact=True))

    def enter(self, label: str, text: str) -> None:
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def shown(self, what: str | Locator) -> Locator:
        return (self.page.locator(what) if isinstance(what, str) else what).filter(visible=True)

    def figure(self, name: str) -> str:
        self.shown(".live[data-state=finished]").wait_for()
        return self.shown(f".tiles [data-figure='{name}'] strong").inner_text()

    def address(self) -> dict[str, str]:
        """The fields of the address, once it has caught up with the settings."""
        self.page.evaluate("new Promise(wake => setTimeout(wake, 200))")
        return dict(parse_qsl(self.page.evaluate("location.hash.slice(1)")))

    def drop(self, files: dict[str, bytes]) -> None:
        """Chooses files in the screen's first drop zone."""
        payloads = [FilePayload(name=name, mimeType="text/plain", buffer=data) for name, data in files.items()]
        self.shown(".drop").first.locator("input").set_input_files(payloads)

    def drop_on(self, selector: str, files: dict[str, str]) -> None:
        self.shown(selector).evaluate(DROP, files)

    def download(self, name: str) -> str:
        with self.page.expect_download() as download:
            self.click(f"Download {name}")
        download.value.save_as(name)
        return Path(name).read_text()

    def wait_for_jobs(self, is_expected: Callable[[int], bool]) -> None:
        address = f"{self.server.address}jobs"
        wait_for(lambda: is_expected(self.context.request.get(address).json()["running"]))


def metrics(evenodds: Callable[..., bytes], line: str) -> dict[str, Any]:
    return dict(json.loads(evenodds(*shlex.split(line), "--format", "json"))["metrics"])


def assert_shows(text: str, value: float) -> None:
    digits = re.search(r"-?\d+\.?(\d*)", text)
    assert digits, text
    assert float(digits[0]) == pytest.approx(value, abs=0.5001 / 10 ** len(digits[1])), text
