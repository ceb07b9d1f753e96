"""Times a game file on CPython, with random players: play.py FILE GAMES. It needs games/ on PYTHONPATH.

It spares CPython what a designer's own simulation would not do: the file's `print` statements are taken out, its top
level runs once, and the numbers come from the `random` module.
"""

import ast
import json
import sys
import time
from pathlib import Path
from typing import Any

import evenodds


class WithoutPrinting(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        if isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "print":
            return ast.copy_location(ast.Pass(), node)
        return node


def main() -> None:
    path = Path(sys.argv[1])
    games = int(sys.argv[2])
    table = evenodds._table = evenodds._Table(path.parent)
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(compile(WithoutPrinting().visit(ast.parse(path.read_bytes())), path, "exec"), names)
    rounds = 0
    cpu, wall = time.process_time(), time.perf_counter()
    for _ in range(games):
        table.round = 0
        names["play"]([names["Player"]() for _ in range(table.seats or 2)])
        rounds += table.round
    seconds = {"cpu_seconds": time.process_time() - cpu, "wall_seconds": time.perf_counter() - wall}
    print(json.dumps(seconds | {"rounds": rounds / games}))


if __name__ == "__main__":
    main()
