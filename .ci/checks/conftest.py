"""Checks that need Python or a browser. `.ci/run` starts them, with the release binary in EVENODDS."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import Browser

from driver import chromium
from workbench import Workbench


@pytest.fixture
def root() -> Path:
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def evenodds(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[..., bytes]:
    """Moves to an empty directory, and returns a way to run the command there."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: subprocess.run([os.environ["EVENODDS"], *words], check=True, stdout=subprocess.PIPE).stdout


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as browser:
        yield browser


@pytest.fixture
def bench(browser: Browser, evenodds: Callable[..., bytes]) -> Iterator[Workbench]:
    with ExitStack() as stack:
        bench = Workbench(stack, browser)
        yield bench
        assert bench.faults == []
