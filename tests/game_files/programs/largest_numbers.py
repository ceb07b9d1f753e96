"""Whole numbers at the edge of 64 bits, and their exact comparison with floats."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    largest = 2**62 - 1 + 2**62
    smallest = -largest - 1
    print(largest, smallest, largest + smallest, -largest, abs(smallest + 1), ~largest)
    print(smallest // 2, smallest % -1, smallest % 7, largest // -1, largest % -7, smallest >> 62)
    print((-2) ** 63, 3**39, -1 << 63, 3037000499 * 3037000499)
    for whole in [2**53, 2**53 + 1, -(2**53) - 1, largest, smallest]:
        near = float(whole)
        print(near, whole == near, whole < near, whole > near, near <= whole, whole != near)
    print(largest / 3, (2**53 + 1) / 1, (2**62 + 1) / (2**53 + 1), int(-(2.0**63)))
