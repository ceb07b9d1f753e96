"""`frozen`, `order`, `eq`, `replace` and the special methods."""

import dataclasses
from dataclasses import dataclass, replace


@dataclass
class Player:
    score: int = 0


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "cups"


@dataclass(eq=False)
class Pawn:
    at: int = 0


@dataclasses.dataclass
class Purse:
    coins: int
    worth: int = 0

    def __post_init__(self):
        self.worth = self.coins * 5

    def __str__(self):
        return f"{self.coins} coins"


@dataclass
class Die:
    sides: int

    def __repr__(self):
        return f"d{self.sides}"


def play(players):
    hand = [Card(3, "swords"), Card(3), Card(1, "wands")]
    print(sorted(hand), max(hand), hand[0] > hand[1], hand[1] <= Card(3), Card(3) in hand, len({*hand, Card(3)}))
    print(replace(hand[0], rank=9), hand[0], replace(hand[0]) is hand[0], dataclasses.replace(hand[2], suit="coins"))
    pawns = [Pawn(), Pawn()]
    print(pawns[0] == pawns[1], pawns.index(pawns[1]), len(set(pawns)))
    purse = Purse(2)
    print(purse, [purse], f"{purse} {purse!r}", replace(purse, coins=3).worth, Die(6), [Die(8)], (Die(4), 1))
