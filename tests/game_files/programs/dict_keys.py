"""Each kind of value that can be a key."""

from dataclasses import dataclass
from enum import Enum


@dataclass
class Player:
    score: int = 0


class Suit(Enum):
    CUPS = 1
    SWORDS = 2


@dataclass(frozen=True)
class Square:
    x: int
    y: int


@dataclass(eq=False)
class Pawn:
    size: int


def play(players):
    print({True: 1, False: 2}[1 > 2], {0.5: 1, 0.0: 2}[-0.0], {1.0: "one"}[1], {Suit.CUPS: 1}.get(Suit.SWORDS))
    grid = {(x, y): x * y for x in range(3) for y in range(3)}
    grid[1, 2] += 5
    print(grid, (3, 3) in grid, {("a", (1, 2)): 3}["a", (1, 2)])
    owners = {Square(0, 1): "me"}
    owners[Square(0, 1)] = "you"
    first, second = Pawn(1), Pawn(1)
    places = {first: 1, second: 2}
    first.size = 5
    print(owners, places[first], places[second], Pawn(1) in places, {None: 1, 2: 3}[None])
    nested = {}
    for n in range(5):
        nested.setdefault(n % 2, {}).setdefault(n % 3, []).append(n)
    print(nested)
