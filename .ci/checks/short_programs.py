"""Reads the lists of short programs in tests/game_files. As a script: short_programs.py LIST FOLDER writes them out."""

import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

PREAMBLE = '''"""A short program."""
import math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum
from itertools import combinations
from evenodds import Deck, ask, choose, pick, roll, rounds, rule
@dataclass
class Player:
    score: int = 0
'''


@dataclass
class ShortProgram:
    name: str
    text: str

    def marked(self, mark: str) -> tuple[int, str] | None:
        """The number of the line that has this mark, and what follows the mark."""
        for number, line in enumerate(self.text.splitlines(), 1):
            if mark in line:
                return number, line.partition(mark)[2].lstrip(":, ")
        return None


def read(path: Path) -> list[ShortProgram]:
    programs = []
    for section in path.read_text().split("\n=== ")[1:]:
        title, _, body = section.partition("\n")
        if "def play(" not in body:
            body = "def play(players):\n" + textwrap.indent(body, "    ")
        programs.append(ShortProgram(re.sub(r"\W+", "_", title.lower()), PREAMBLE + body.rstrip() + "\n"))
    return programs


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for program in read(Path(sys.argv[1])):
        (folder / f"{program.name}.py").write_text(program.text)
