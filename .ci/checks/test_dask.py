"""The Dask driver gives the bytes of the unsharded job."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client

from driver import wait_for

JOB = ["sweep", "game/scenario.toml", "--vary", "sight=0..1", "--format", "json", "--games"]


@pytest.fixture
def driver(root, evenodds):
    """The driver's command line, beside a scenario that names a strategy file and a map."""
    evenodds("init", "raptor", "game")
    with Path("game/scenario.toml").open("a") as scenario:
        scenario.write('map.files = ["map.txt"]\n')
    return [sys.executable, "-B", str(root / "examples/dask/spread.py"), "--program", os.environ["EVENODDS"]]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address and its two workers, on loopback, in a directory that has none of the job's files."""
    home = tmp_path / "cluster"
    home.mkdir()
    started = []

    def start(module, *flags):
        line = [sys.executable, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1", "--no-dashboard"]
        started.append(subprocess.Popen([*line, "--dashboard-address", "127.0.0.1:0", *flags], cwd=home))
        return started[-1]

    def address():
        try:
            return json.loads((home / "scheduler.json").read_text())["address"]
        except (OSError, ValueError):
            return None

    try:
        start("dask_scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        scheduler = wait_for(address, seconds=120)
        flags = ["--no-nanny", "--nthreads", "1", "--name"]
        yield scheduler, {name: start("dask_worker", scheduler, *flags, name) for name in ("first", "second")}
    finally:
        for process in started:
            process.kill()
            process.wait()


def shards():
    return sorted(Path("shards").glob("shard-*.json"))


def test_a_job_survives_a_lost_worker(driver, evenodds, cluster):
    scheduler, workers = cluster
    with Client(scheduler) as client:
        client.wait_for_workers(2, timeout=120)
        line = [*driver, "--scheduler", scheduler, "--shards", "24", "--", *JOB, "600k"]
        job = subprocess.Popen(line, stdout=subprocess.PIPE)
        wait_for(lambda: shards() and all(client.processing().values()), seconds=120)
        workers["first"].kill()
        assert len(shards()) < 24, "the job ended before the worker did"
        output, _ = job.communicate(timeout=600)
    assert (job.returncode, output) == (0, evenodds(*JOB, "600k"))


def test_a_rerun_plays_only_the_missing_shards(driver, evenodds):
    line = [*driver, "--shards", "4", "--", *JOB, "2000"]
    whole = evenodds(*JOB, "2000")
    assert subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout == whole
    shards()[1].unlink()
    kept = {path: path.stat().st_ino for path in shards()}
    assert subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout == whole
    assert {path: path.stat().st_ino for path in kept} == kept

    with Path("game/my-bot.toml").open("a") as strategy:
        strategy.write("# edited\n")
    refused = subprocess.run(line, capture_output=True, text=True, check=False)
    assert (refused.returncode, "another job" in refused.stderr) == (2, True)


def test_any_file_that_evenodds_reads_reaches_the_workers(driver, evenodds, cluster):
    """An inline table over several lines is TOML 1.1; the bytes are Windows-1252; one path is absolute."""
    Path("game/map.txt").rename("game/forêt.txt")
    bot = Path("game/my-bot.toml").resolve()
    text = f"game = 'raptor'\nplayers = ['{bot}', 'rusher']\nrules = {{\n  map.files = ['forêt.txt'],\n}}\n"
    Path("game/scenario.toml").write_bytes(text.encode("cp1252"))
    line = [*driver, "--scheduler", cluster[0], "--shards", "3", "--", *JOB, "300"]
    assert subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout == evenodds(*JOB, "300")


def test_a_mistake_is_explained_by_evenodds(driver):
    ended = subprocess.run([*driver, "--", "run", "irps", "--set", "base_dise=3"], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, "`base_dice`" in ended.stderr) == (2, "", True)
