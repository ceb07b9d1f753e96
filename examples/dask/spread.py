"""Spreads one evenodds job over a Dask cluster, and prints the result of the whole job.

    python spread.py --shards 32 -- sweep raptor --vary map.caches=10..40 --games 1M --out results

`evenodds` prints the job with all its files. That travels to the workers and shards travel back, so no disk is
shared. Each worker needs `evenodds`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, Future, as_completed


class JobError(Exception):
    """A message for the user, and the exit status that goes with it."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message, status)
        self.message, self.status = message, status


@dataclass(frozen=True)
class Job:
    program: str
    content: bytes
    shards: int

    def shard_name(self, index: int) -> str:
        return f"shard-{index}-of-{self.shards}.json"


def play(job: Job, index: int) -> tuple[int, bytes]:
    """Runs on a worker. Dask may repeat it, which gives the same bytes."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "job.json")
        file.write_bytes(job.content)
        succeed([job.program, "shard", str(file), f"{index}/{job.shards}", "--threads", "1", "--out", scratch])
        return index, Path(scratch, job.shard_name(index)).read_bytes()


def run(line: list[str], capture: bool) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(line, capture_output=capture, check=False)
    except OSError as error:
        raise JobError(f"error: cannot start `{line[0]}`: {error.strerror}; name it with --program") from None


def succeed(line: list[str]) -> subprocess.CompletedProcess[bytes]:
    ended = run(line, capture=True)
    if ended.returncode != 0:
        raise JobError(ended.stderr.decode().strip(), ended.returncode if ended.returncode > 0 else 3)
    return ended


def write_whole(path: Path, content: bytes) -> None:
    staged = path.with_name(f".{path.name}.tmp")
    staged.write_bytes(content)
    staged.replace(path)


def missing_shards(job: Job, keep: Path) -> list[int]:
    record, kept = keep / "evenodds-job.json", {path.name for path in keep.glob("shard-*.json")}
    indexes = {job.shard_name(index): index for index in range(1, job.shards + 1)}
    is_same_job = record.exists() and record.read_bytes() == job.content
    if not kept <= indexes.keys() or (kept and not is_same_job):
        raise JobError(f"error: `{keep}` holds shards of another job; name another folder with --keep")
    keep.mkdir(parents=True, exist_ok=True)
    write_whole(record, job.content)
    return [index for name, index in indexes.items() if name not in kept]


def collect(job: Job, wanted: list[int], keep: Path, client: Client) -> None:
    shared = client.submit(lambda: job, pure=False)
    futures = [client.submit(play, shared, index, pure=False) for index in wanted]
    for done, future in enumerate(as_completed(futures), start=job.shards - len(wanted) + 1):
        if future.status == "error":
            raise_first_error(futures)
        index, content = future.result()
        future.release()
        write_whole(keep / job.shard_name(index), content)
        print(f"{done} of {job.shards} shards", file=sys.stderr)


def raise_first_error(futures: "list[Future[tuple[int, bytes]]]") -> None:
    """Raises the error of the first shard that fails, so that a game file's error is that of its earliest game."""
    for future in futures:
        if future.status in ("pending", "lost", "error"):
            future.result()


def spread(job: Job, scheduler: str | None, keep: Path) -> None:
    wanted = missing_shards(job, keep)
    if not wanted:
        return
    # The games run in processes of their own, so a local cluster needs only threads to wait for them.
    local = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    with Client(scheduler) if scheduler else Client(**local) as client:
        collect(job, wanted, keep, client)


def split_output_flags(words: list[str]) -> tuple[list[str], list[str]]:
    """Separates what to play from the flags that say where the result goes, which are for `merge`."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for flag in ("--format", "--out"):
        parser.add_argument(flag)
    for flag in ("--png", "--parquet"):
        parser.add_argument(flag, action="store_true")
    output, command = parser.parse_known_args(words)
    return command, [
        f"--{name}" if value is True else f"--{name}={value}" for name, value in vars(output).items() if value
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scheduler", help="a Dask scheduler's address (default: a cluster on this machine)")
    parser.add_argument("--shards", type=int, default=16, help="how many parts to play (default: 16)")
    parser.add_argument("--keep", type=Path, default=Path("shards"), help="the folder for them (default: shards)")
    parser.add_argument("--program", default="evenodds", help="the command, here and on the workers")
    parser.add_argument("command", nargs="+", help="after `--`: run, compare, diff or sweep, with its arguments")
    arguments = parser.parse_args()
    if arguments.shards < 1:
        parser.error("--shards must be 1 or more")

    command, output = split_output_flags(arguments.command)
    program = os.path.abspath(arguments.program) if os.sep in arguments.program else arguments.program
    try:
        printed = succeed([program, *command, "--print-job"])
        sys.stderr.buffer.write(printed.stderr)
        sys.stderr.flush()
        job = Job(program, printed.stdout, arguments.shards)
        spread(job, arguments.scheduler, arguments.keep)
        return run([program, "merge", *output, "--", str(arguments.keep)], capture=False).returncode
    except JobError as error:
        print(error.message, file=sys.stderr)
        return error.status
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        print(f"Interrupted; run it again to go on from the shards in `{arguments.keep}`", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
