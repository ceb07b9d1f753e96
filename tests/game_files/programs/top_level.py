"""The top level is ordinary code, which runs before the game."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


SIZE = 3
SQUARES = [(x, y) for x in range(SIZE) for y in range(SIZE)]
NEIGHBOURS = {}
for x, y in SQUARES:
    NEIGHBOURS[x, y] = [(a, b) for a, b in SQUARES if abs(a - x) + abs(b - y) == 1]
LOW, HIGH = 1, SIZE**2
if HIGH > 5:
    MODE = "large"
else:
    MODE = "small"
visits: list[int] = []


def play(players):
    visits.append(len(NEIGHBOURS[1, 1]))
    NEIGHBOURS[1, 1].pop()
    print(visits, NEIGHBOURS[0, 0], LOW, HIGH, MODE, x, y)


if __name__ == "__main__":
    pass
