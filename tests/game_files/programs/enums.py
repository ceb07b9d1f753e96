"""Members, their names and values, and methods on an enum."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass
class Player:
    score: int = 0


class Suit(Enum):
    CUPS = auto()
    SWORDS = auto()
    COINS = 10
    WANDS = auto()

    @property
    def is_red(self):
        return self in (Suit.CUPS, Suit.COINS)

    def following(self):
        suits = list(Suit)
        return suits[(suits.index(self) + 1) % len(Suit)]


class Step(Enum):
    UP = (0, -1)
    RIGHT = (1, 0)


class Terrain(Enum):
    HILL = "h"
    LAKE = "l"


def play(players):
    for suit in Suit:
        print(
            suit,
            suit.name,
            suit.value,
            suit.is_red,
            suit.following(),
            suit is Suit.CUPS,
            suit != Suit.WANDS,
            bool(suit),
        )
    print(list(Suit), list(reversed(Suit))[0], Suit(10), Suit["SWORDS"], Terrain("l"), f"{Suit.CUPS} {Suit.CUPS!r}")
    for step in Step:
        dx, dy = step.value
        print(step, dx, dy)
    print({terrain: terrain.value for terrain in Terrain}, sorted(Suit, key=lambda suit: suit.name))
    print(Suit.CUPS in {Suit.CUPS, Suit.WANDS}, max(Suit, key=lambda suit: suit.value))
