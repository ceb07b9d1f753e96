"""The committed reports are the ones that the command writes today."""

from pathlib import Path


def files(folder):
    # result.json is large, so it is not committed.
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != "result.json")
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def test_the_reports_are_current(root, evenodds):
    evenodds("report")
    fresh, committed = files(Path("reports")), files(root / "reports")
    stale = sorted(name for name in fresh | committed if fresh.get(name) != committed.get(name))
    assert not stale, "renew them with `cargo run --release -- report`"
