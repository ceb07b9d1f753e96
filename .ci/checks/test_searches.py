"""`map` reaches its goal at full size, and its answer holds on other games. The guide does the same for `tune`."""

import json

import pytest


@pytest.mark.parametrize(("name", "sight"), [("map.txt", 1), ("lopsided.txt", 0)])
def test_a_map_is_made_fair_in_few_moves(evenodds, root, tmp_path, name, sight):
    evenodds("init", "raptor")
    (tmp_path / "lopsided.txt").write_text((root / "tests" / "cases" / "lopsided.txt").read_text())
    rules = ["--set", f"map.files={name}", "--set", f"sight={sight}"]
    result = json.loads(evenodds("map", "raptor", *rules, "--out", "out", "--format", "json"))
    assert 1 <= len(result["tables"]["moves"]) <= 6
    evenodds("run", "out/fair.toml", "--seed", "9", "--games", "4M", "--check")
