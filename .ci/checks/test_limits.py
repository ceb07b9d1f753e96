"""The largest jobs that the limits allow fit in a gigabyte, printed and written to files."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

GIGABYTE = 10**9
IDLE = "game = 'raptor'\n[decide]\naction = 'wander'\nroll = false"
ENDLESS = "--set max_rounds=100000 --game 0"


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 * GIGABYTE, 2 * GIGABYTE))


@pytest.mark.parametrize(
    ("line", "table", "rows"),
    [
        (
            "sweep raptor --vary map.caches=1..250 --vary odds.base=41..90 --vary squares=5..12 --games 4",
            "points",
            10**5,
        ),
        (f"replay raptor --players idle.toml*8 {ENDLESS}", "events", 8 * 10**5),
        (
            f"replay irps --players straight*8 --set difficulty.ace=200 --set retry_dice=0 {ENDLESS}",
            "events",
            8 * 10**5,
        ),
    ],
)
def test_a_job_at_a_limit_takes_under_a_gigabyte(evenodds, line, table, rows):
    Path("idle.toml").write_text(IDLE)
    command = [os.environ["EVENODDS"], *line.split(), "--threads", "2", "--out", "out"]
    job = subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=cap_memory)
    _, status, usage = os.wait4(job.pid, 0)
    assert (status, usage.ru_maxrss * 1024 < GIGABYTE) == (0, True), usage.ru_maxrss
    with Path(f"out/{table}.csv").open() as written:
        assert sum(1 for _ in written) > rows
