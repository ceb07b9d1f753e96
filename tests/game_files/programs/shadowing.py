"""A file may use the names of built-in functions for its own things."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def sum(items):
    return 99


def count(list, max=2):
    len = 0
    for id in list:
        len += min(id, max)
    return len


def play(players):
    round = 3
    next = [round]
    print(sum([1]), count([1, 5]), next, len(next))
