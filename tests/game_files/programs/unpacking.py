"""Unpacking of tuples, lists and ranges, nested and with stars."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def pair():
    return 1, "one"


def add(a, b, c=0):
    return a + b + c


def play(players):
    number, word = pair()
    (a, b), [c, d] = (1, 2), [3, 4]
    print(number, word, a, b, c, d)
    head, *rest = [1, 2, 3]
    *front, last = range(4)
    low, *middle, high = (5, 6)
    print(head, rest, front, last, low, middle, high)
    for index, (x, y) in enumerate([(1, 2.5), (3, 4.5)]):
        print(index, x, y)
    for a, *others in [[1], [2, 3, 4]]:
        print(a, others)
    a, b = sorted([9, 8])
    c, d = (n * n for n in range(2, 4))
    (only,) = [7]
    print(a, b, c, d, only, [0, *rest, *range(2), 9], (*pair(), 2.5), sorted({*rest, 1}))
    print(add(*(1, 2)), add(1, *(2, 3)), add(*rest), max(*rest), max(0, *rest))
    print(*rest)
    print(*pair(), *front, sep="-")
