"""Tables that are written out where they are used, and text that is split into words."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


RANKS = "A 2  3\tJ\n Q K ".split()
FIRST = {"A": 11, "K": 10}.get(RANKS[0], 0)


def worth(face):
    return {1: 100, 5: 50, 1: 150}.get(face, 0)


def fresh_table(face):
    table = {1: 0, 2: 0}
    table[face] += 1
    {1: 0}[face] = 7
    return table


def play(players):
    print(RANKS, FIRST, "a,,b, c".split(","), "one".split("::"), len("".split()))
    print([worth(face) for face in range(1, 7)], {1: 2.5}.get(3), {"x": None, "y": 2}["x"])
    print([{"low": -1, "high": 1}[word] for word in ("high", "low")])
    print([face in {2, 4, 6} for face in range(4)], 3 not in {3: "three"}, 1 < 2 in {2})
    print(fresh_table(1), fresh_table(2), fresh_table(1))
    bonus = len(players)
    print([{1: bonus + face}[1] for face in range(2)])
