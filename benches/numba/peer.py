"""The two games as a designer would write them in Python with Numba.

peer.py play GAME STRATEGY GAMES THREADS   prints metrics and seconds as JSON, without the time to compile
peer.py check EVENODDS                     fails unless that binary agrees within sampling error
"""

import argparse
import json
import math
import subprocess
import sys
import time
from collections.abc import Callable

import numba
import numpy as np

import irps
import raptor
from dice import BATCHES, PLAYERS, Ints

TABLES: dict[tuple[str, str], Callable[[int], Ints]] = {
    ("irps", "straight"): lambda games: irps.simulate(games, 1, False),
    ("irps", "greedy"): lambda games: irps.simulate(games, 1, True),
    ("raptor", "rusher"): lambda games: raptor.simulate(games, 1, False, 100),
    ("raptor", "balanced"): lambda games: raptor.simulate(games, 1, True, 10),
    ("raptor", "cautious"): lambda games: raptor.simulate(games, 1, True, 2),
}
CHECK_GAMES = BATCHES * 500
TOLERANCE = 4.5


def estimates(game: str, totals: Ints, games: int) -> dict[str, tuple[float, float]]:
    """Each metric with its standard error, from the spread between batches."""
    names = irps.TOTALS if game == "irps" else raptor.TOTALS
    found = {}
    for name, sums in zip(names, totals.T, strict=True):
        count = games * (PLAYERS if name in ("death_rate", "pass_rate") else 1)
        found[name] = (float(sums.sum() / count), float(np.std(sums, ddof=1) * math.sqrt(BATCHES) / count))
    return found


def play(game: str, strategy: str, games: int, threads: int) -> None:
    simulate = TABLES[game, strategy]
    numba.set_num_threads(threads)
    simulate(BATCHES)
    cpu, wall = time.process_time(), time.perf_counter()
    totals = simulate(games)
    seconds = {"cpu_seconds": time.process_time() - cpu, "wall_seconds": time.perf_counter() - wall}
    print(json.dumps(seconds | {name: value for name, (value, _) in estimates(game, totals, games).items()}))


def disagreements(binary: str) -> list[str]:
    faults = []
    for (game, strategy), simulate in TABLES.items():
        flags = ["--players", f"{strategy}*{PLAYERS}", "--games", str(CHECK_GAMES), "--format", "json"]
        output = subprocess.run([binary, "run", game, *flags], capture_output=True, check=True).stdout
        metrics = json.loads(output)["metrics"]
        for name, (value, error) in estimates(game, simulate(CHECK_GAMES), CHECK_GAMES).items():
            theirs = metrics[name]
            if abs(value - theirs["value"]) > TOLERANCE * math.hypot(error, (theirs["high"] - theirs["low"]) / 3.92):
                faults.append(f"{game} {strategy} {name}: Numba has {value}, evenodds {theirs['value']}")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("check").add_argument("binary")
    playing = commands.add_parser("play")
    for name, kind in (("game", str), ("strategy", str), ("games", int), ("threads", int)):
        playing.add_argument(name, type=kind)
    args = parser.parse_args()
    if args.command == "play":
        if (args.game, args.strategy) not in TABLES:
            parser.error("the tables are " + ", ".join(" ".join(table) for table in TABLES))
        play(args.game, args.strategy, args.games, args.threads)
    elif faults := disagreements(args.binary):
        sys.exit("\n".join(faults))
    else:
        print(f"Numba agrees with evenodds on {len(TABLES)} tables of {CHECK_GAMES:,} games.")


if __name__ == "__main__":
    main()
