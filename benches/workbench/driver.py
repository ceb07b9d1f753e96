"""Starts a workbench and a headless Chromium, for the benchmark and for the checks in .ci/."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from playwright.sync_api import Browser, sync_playwright

Found = TypeVar("Found")


@dataclass
class Server:
    address: str
    process: subprocess.Popen[str]

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


@contextmanager
def serving(binary: str, *arguments: str, port: int = 0) -> Iterator[Server]:
    command = [binary, "serve", *arguments, "--port", str(port), "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        server = Server(process.stdout.readline().strip(), process)
        try:
            assert server.address, f"{command} did not start"
            yield server
        finally:
            server.stop()


@contextmanager
def chromium() -> Iterator[Browser]:
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def wait_for(condition: Callable[[], Found], seconds: float = 60) -> Found:
    """Calls `condition` until it gives a true value, and returns that value.

    Use it in place of Playwright's `wait_for_function`. From its second try on, that calls `eval` in the page, which
    the workbench's content security policy forbids.
    """
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)
    return found
