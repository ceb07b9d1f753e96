"""A variable or list that mixes kinds of number holds the same amounts."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def half_or_none(n):
    if n % 2:
        return 0
    return n / 2


def play(players):
    total = 0
    for n in range(5):
        total += n / 2
    count = False
    count += 2
    weights = [1, 2.5, True]
    print(total, count, sum(weights), float(weights[0]), weights[2] == 1, float(half_or_none(3)), half_or_none(4))
    scores = [0] * 3
    scores[1] += 0.5
    print(scores[1], scores[0] == 0, float(max(1, 0.5)), min(2, 1.5), 1 in weights, 2.0 in [1, 2], [1, 2] == [1.0, 2.0])
    share = 6
    share /= 4
    print(share)
