"""The manual's recipe for a log gives the figures of the run."""

import json

import fastparquet
import polars
import pytest


def test_the_recipe_in_the_manual(root, evenodds):
    blocks = (root / "docs/commands.md").read_text().split("```")
    index = next(index for index, block in enumerate(blocks) if block.startswith("python"))
    command, recipe = blocks[index - 2].removeprefix("sh").split()[1:], blocks[index].removeprefix("python")
    metrics = json.loads(evenodds(*command, "--format", "json"))["metrics"]
    names = {}
    exec(recipe, names)
    assert names["games"]["rounds"].mean() == pytest.approx(metrics["rounds"]["value"], rel=1e-12)
    wins = dict(names["wins"].iter_rows())
    assert [wins[seat] for seat in (1, 2, 3, 4)] == [
        pytest.approx(metrics[f"win_rate.seat{seat}"]["value"], rel=1e-12) for seat in (1, 2, 3, 4)
    ]


@pytest.mark.parametrize("game", ["irps", "raptor"])
def test_parquet_and_csv_hold_the_same_rows(evenodds, game):
    for name in ("log.csv", "log.parquet"):
        evenodds("run", game, "--games", "300k", "--rotate", "--log", name)
    as_text = polars.read_parquet("log.parquet").cast(polars.String)
    assert as_text.equals(polars.read_csv("log.csv", infer_schema=False))


def test_a_reader_that_needs_null_counts_finds_whole_numbers(evenodds):
    evenodds("sweep", "pig", "--vary", "goal=10,20", "--games", "10", "--out", "out", "--parquet")
    evenodds("run", "raptor", "--games", "100", "--log", "log.parquet")
    for path, column in [("log.parquet", "game"), ("log.parquet", "rounds"), ("out/points.parquet", "goal")]:
        assert fastparquet.ParquetFile(path).to_pandas()[column].dtype.kind in "iu", column
