"""Comprehensions nest, filter and keep their variables to themselves."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    n = 100
    print([n * n for n in range(5) if n != 2 if n], n)
    print([(a, b) for a in range(3) for b in range(a) if a + b > 1], [[a * b for b in range(3)] for a in range(2)])
    print({n % 3: n for n in range(7)}, sorted({n // 2 for n in range(7)}), [n for n in range(n - 2, n)])
    rows = [[1, 2], [], [3]]
    print([item for row in rows for item in row], ["odd" if len(row) % 2 else "even" for row in rows])
    words = [n for n in ["a", "b"]]
    large = [half for item in range(6) if (half := item // 2) > 0]
    print(words, large, half, n)
    stack = [1, 0, 2, 3]
    while top := stack.pop():
        print(top)
    if (size := len(stack)) == 1:
        print(size)
