"""Defaults, keywords, stars, and one function for several types."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


base = 10


def score(points, bonus=base, *, doubled=False):
    return (points + bonus) * (2 if doubled else 1)


def first(items, /, fallback=None):
    return items[0] if items else fallback


def total(*amounts):
    return sum(amounts)


def twice(value):
    return value + value


def nothing():
    """Does nothing, and returns None."""


def play(players):
    global base
    base = 0
    print(score(1), score(1, 2), score(bonus=3, points=1), score(1, doubled=True), score(0.5))
    print(first([1]), first(["a"]), first([1][:0]), first([2.5][:0], fallback=0.5), first([(1, 2)]))
    print(total(1), total(1, 2, 3), total(*[4, 5]), twice(2), twice(1.5), twice([1]), nothing(), defined_later())


def defined_later():
    return 1
