"""`round` goes to the even neighbour, and `int` towards zero."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    for x in [0.5, 1.5, 2.5, -0.5, -1.5, -2.5, 2.4999, 2.675, 0.125, 0.375, -7.9, 1234.5678, 0.49999999999999994]:
        print(round(x), round(x, 0), round(x, 1), round(x, ndigits=2), round(x, -1), int(x))
    for n in [5, 15, 25, -15, -25, 149, 150, 250, 0]:
        print(round(n), round(n, 1), round(n, -1), round(n, -2), float(n), int(n))
    print(int(True), float(False), int(), float(), bool(), round(True))
