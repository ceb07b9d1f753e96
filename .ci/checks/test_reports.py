"""The committed reports are the ones that the command writes today."""

import shutil
from pathlib import Path

COMMAND = "report irps raptor games/examples/market.py"


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def test_the_reports_are_current(root, evenodds):
    # The command writes over them, which takes their result.json.
    shutil.copytree(root / "reports", "reports")
    shutil.copytree(root / "games", "games")
    evenodds(*COMMAND.split())
    fresh, committed = files(Path("reports")), files(root / "reports")
    stale = sorted(name for name in fresh | committed if fresh.get(name) != committed.get(name))
    assert not stale, f"renew them with `cargo run --release -- {COMMAND}`"
