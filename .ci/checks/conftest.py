"""Checks that need Python or a browser. `.ci/run` starts them, with the release binary in EVENODDS."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest


@pytest.fixture
def root() -> Path:
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def evenodds(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[..., bytes]:
    """Moves to an empty directory, and returns a way to run the command there."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: subprocess.run([os.environ["EVENODDS"], *words], check=True, stdout=subprocess.PIPE).stdout
