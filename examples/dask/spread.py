"""Spreads one evenodds job over a Dask cluster, and prints the result of the whole job.

    python spread.py --shards 32 -- sweep raptor --vary map.caches=10..40 --games 1M --out results

Input files travel to the workers and shards travel back, so no disk is shared. Each worker needs `evenodds`.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, as_completed

LARGEST_INPUT = 1 << 30


class JobError(Exception):
    """A message for the user, and the exit status that goes with it."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message, status)
        self.message, self.status = message, status


@dataclass(frozen=True)
class Job:
    program: str
    command: list[str]
    shards: int
    directory: Path
    files: dict[Path, bytes]

    def shard_name(self, index: int) -> str:
        return f"shard-{index}-of-{self.shards}.json"

    def fingerprint(self) -> str:
        files = {os.path.relpath(path): hashlib.sha256(content).hexdigest() for path, content in self.files.items()}
        return json.dumps({"command": self.command, "shards": self.shards, "files": files}, sort_keys=True)


def play(job: Job, index: int) -> tuple[int, bytes]:
    """Runs on a worker, in a copy of the driver's files. Dask may repeat it, which gives the same bytes."""
    with tempfile.TemporaryDirectory() as scratch:

        def copy_of(path: Path) -> Path:
            return Path(scratch, "files", *path.parts[1:])

        copy_of(job.directory).mkdir(parents=True)
        for path, content in job.files.items():
            copy_of(path).parent.mkdir(parents=True, exist_ok=True)
            copy_of(path).write_bytes(content)
        line = [job.program, *job.command, "--shard", f"{index}/{job.shards}", "--threads", "1", "--out", scratch]
        ended = run(line, cwd=copy_of(job.directory), capture=True)
        if ended.returncode != 0:
            raise JobError(ended.stderr.strip(), ended.returncode if ended.returncode > 0 else 3)
        return index, Path(scratch, job.shard_name(index)).read_bytes()


def run(line: list[str], cwd: Path, capture: bool) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(line, cwd=cwd, capture_output=capture, text=True, check=False)
    except OSError as error:
        raise JobError(f"error: cannot start `{line[0]}`: {error.strerror}; name it with --program") from None


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def gather_files(words: list[str], directory: Path, found: dict[Path, bytes]) -> None:
    """Adds the files that `words` name, and those that a scenario or strategy among them names in turn."""
    for word in words:
        for name in {word, *re.split(r"""\s*[=,*\[\]"']\s*""", word)}:
            path = Path(os.path.abspath(directory / name))
            if path in found or not os.path.isfile(path) or path.stat().st_size > LARGEST_INPUT:
                continue
            found[path] = content = path.read_bytes()
            encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
            try:
                named = list(strings_in(tomllib.loads(content.decode(encoding, errors="replace"))))
            except tomllib.TOMLDecodeError:
                continue  # A map or a result names no file, and a mistake is for evenodds to explain.
            gather_files(named, path.parent, found)


def write_whole(path: Path, content: bytes) -> None:
    staged = path.with_name(f".{path.name}.tmp")
    staged.write_bytes(content)
    staged.replace(path)


def missing_shards(job: Job, keep: Path) -> list[int]:
    record = keep / "job.txt"
    has_shards = any(keep.glob("shard-*.json"))
    if has_shards and (not record.exists() or record.read_text() != job.fingerprint()):
        raise JobError(f"error: `{keep}` holds shards of another job; name another folder with --keep")
    keep.mkdir(parents=True, exist_ok=True)
    write_whole(record, job.fingerprint().encode())
    return [index for index in range(1, job.shards + 1) if not (keep / job.shard_name(index)).exists()]


def collect(job: Job, wanted: list[int], keep: Path, client: Client) -> None:
    shared = client.submit(lambda: job, pure=False)
    playing = as_completed([client.submit(play, shared, index, pure=False) for index in wanted])
    for done, future in enumerate(playing, start=job.shards - len(wanted) + 1):
        index, content = future.result()
        future.release()
        write_whole(keep / job.shard_name(index), content)
        print(f"{done} of {job.shards} shards", file=sys.stderr)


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
    files: dict[Path, bytes] = {}
    gather_files(command[1:], Path.cwd(), files)
    program = os.path.abspath(arguments.program) if os.sep in arguments.program else arguments.program
    job = Job(program, command, arguments.shards, Path.cwd(), files)
    try:
        spread(job, arguments.scheduler, arguments.keep)
        shards = [str(arguments.keep / job.shard_name(index)) for index in range(1, job.shards + 1)]
        return run([program, "merge", *output, "--", *shards], cwd=job.directory, capture=False).returncode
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
