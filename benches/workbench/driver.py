"""Starts a workbench and a headless Chromium, for the benchmark and for the checks in .ci/."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import Browser, sync_playwright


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
