"""Plain, chained, annotated and augmented assignment."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    a = b = 3
    c: int = 4
    a, b, c = c, a, b + 1
    print(a, b, c)
    a += 5
    a -= 1
    a *= 7
    a //= 3
    a %= 11
    a **= 2
    a <<= 3
    a >>= 1
    a |= 5
    a &= 127
    a ^= 9
    print(a)
    first = second = [1]
    first += [2]
    first *= 2
    print(second, first is second)
    first = first + [3]
    print(first, second, first is second)
    later: list[int]
    later = []
    pass
    print(later)
