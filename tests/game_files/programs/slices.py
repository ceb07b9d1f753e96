"""Slices with every sort of bound and step."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    items = list(range(6))
    for start in [-9, -6, -2, 0, 2, 6, 9]:
        print(items[start:], items[:start], items[start::-1], items[:start:-2], items[start::3])
        for stop in [-9, -1, 0, 3, 9]:
            print([items[start:stop:step] for step in [1, 2, -1, -3, 10]])
    print(items[:], items[::-1], items[::2], items[None:2], items[:] is items)
    print((1, 2, 3, 4)[1:3], (1, "a", 2.5)[:2], tuple(items)[::-2])
