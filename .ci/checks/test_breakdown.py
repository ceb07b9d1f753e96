"""Python's polars gets the groups of `breakdown` from a log and from events, and more games take no more memory."""

import json
import os
import subprocess
import sys

import polars
import pytest
from polars import col

# A child's peak starts at its parent's, so a small process has to stand between pytest and the job.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def assert_same_groups(output, players, keys, measure):
    groups = json.loads(output)["tables"]["groups"]
    found = {tuple(group[key] for key in keys): (group["players"], group[measure]) for group in groups}
    rows = players.group_by(keys).agg(polars.len(), col(measure).mean()).rows()
    assert len(rows) > 3
    assert found == {row[:-2]: (row[-2], pytest.approx(row[-1], rel=1e-9)) for row in rows}


def test_a_log_gives_the_same_groups(evenodds):
    table = ("irps", "--games", "20k")
    evenodds("run", *table, "--log", "log.parquet")
    log = polars.read_parquet("log.parquet")
    players = polars.concat(
        log.select(
            "game",
            shape=col(f"seat{seat}_shape").cast(polars.String),
            lane=col(f"seat{seat}_start_lane"),
            win_rate=col("winner") == seat,
        )
        for seat in (1, 2, 3, 4)
    ).with_columns(start_rivals=polars.len().over("game", "lane") - 1)
    output = evenodds("breakdown", *table, "--by", "shape,start_rivals", "--format", "json")
    assert_same_groups(output, players, ["shape", "start_rivals"], "win_rate")


def test_events_give_the_same_groups(evenodds):
    table = ("raptor", "--games", "2000")
    evenodds("run", *table, "--events", "events.parquet")
    events = polars.read_parquet("events.parquet").with_columns(col("event").cast(polars.String))
    players = events.group_by("game", "seat").agg(
        points=col("points").filter(col("round") <= 20).max().fill_null(0),
        last_round=col("round").max(),
        death_rate=(col("event") == "eaten").any(),
    )
    question = ("--at", "20", "--by", "points", "--show", "death_rate")
    output = evenodds("breakdown", *table, *question, "--format", "json")
    assert_same_groups(output, players.filter(col("last_round") > 20), ["points"], "death_rate")


def test_ten_times_the_games_take_the_same_memory():
    job = [os.environ["EVENODDS"], "breakdown", "irps", "--by", "shape,rounds", "--threads", "2", "--games"]
    few, many = (int(subprocess.check_output([sys.executable, "-c", PEAK, *job, n])) for n in ("200000", "2000000"))
    assert many < 1.25 * few
