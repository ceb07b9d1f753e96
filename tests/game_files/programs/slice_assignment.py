"""Replacing and deleting slices."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    items = list(range(8))
    alias = items
    items[1:3] = [9]
    items[:0] = [7, 7]
    items[4:2] = [5]
    items[len(items) :] = range(2)
    print(items)
    items[::4] = [-1, -2, -3]
    del items[1:3]
    print(items)
    del items[::-3]
    items[1:2] = items
    print(items)
    items[:] = [n for n in items if n > 0]
    print(alias)
    del items[:]
    print(alias)
