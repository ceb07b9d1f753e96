"""What `math` offers, imported both ways."""

import math
from dataclasses import dataclass
from math import ceil, floor, inf, sqrt


@dataclass
class Player:
    score: int = 0


def play(players):
    for x in [2.5, -2.5, 3.0, -0.1, 1e15 + 0.5]:
        print(floor(x), ceil(x), math.floor(x), math.ceil(x), sqrt(abs(x)), x < inf, x > -math.inf)
    print(floor(7), ceil(-7), floor(2**60 + 1), sqrt(16), math.sqrt(2), inf, -inf, 1 / inf)
    nothing = inf - inf
    print(nothing, nothing == nothing, nothing != nothing, nothing < 1, nothing >= 1, bool(nothing))
    best = -inf
    for x in [1.5, 0.5]:
        best = max(best, x)
    print(best, min(inf, 2.0), 5 % inf, -5 % inf, 5 // inf)
