"""`combinations`, `permutations` and `product`."""

import itertools
from dataclasses import dataclass
from itertools import combinations, permutations, product


@dataclass
class Player:
    score: int = 0


def play(players):
    items = [1, 2, 3, 4]
    for size in range(6):
        print(list(combinations(items, size)))
    for a, b in combinations(range(3), 2):
        print(a, b)
    print(list(permutations([1, 2, 3])), list(permutations(items, 2)), list(itertools.combinations(["a", "b"], r=1)))
    print(list(product([1, 2], ["a", "b"])), list(product(range(2), repeat=3)), list(product(items, items[:0])))
    for lists in [[[1, 2], [3], [4, 5]], [[1], []], []]:
        print([sum(picked) for picked in product(*lists)])
    print(sum(1 for dice in product(range(1, 7), repeat=len(items)) if sum(dice) >= 20))
    print(max(combinations(items, 2), key=sum))
