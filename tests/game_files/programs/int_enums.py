"""The members of an IntEnum are also whole numbers."""

import enum
from dataclasses import dataclass
from enum import IntEnum


@dataclass
class Player:
    score: int = 0


class Rank(IntEnum):
    NONE = 0
    JACK = 11
    QUEEN = enum.auto()
    ACE = 1


def play(players):
    for rank in Rank:
        print(
            rank, rank.name, rank + 1, rank * 0.5, -rank, rank > Rank.ACE, rank == 11, bool(rank), int(rank), f"{rank}"
        )
    print(sorted(Rank), max(Rank), sum(Rank), Rank(12), ["a", "b"][Rank.ACE], list(range(Rank.JACK, Rank.QUEEN)))
    print(Rank(Rank.JACK + 1) is Rank.QUEEN, Rank.QUEEN - Rank.JACK, {Rank.ACE: 5}[Rank.ACE], 11 in list(Rank))
