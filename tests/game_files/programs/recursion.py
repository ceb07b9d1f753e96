"""Functions that call themselves and each other."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


@dataclass
class Tree:
    value: int
    children: list[Tree]

    def total(self):
        return self.value + sum(child.total() for child in self.children)


@dataclass
class Link:
    value: int
    after: Link | None = None


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def subsets(items):
    if not items:
        return [[]]
    rest = subsets(items[1:])
    return rest + [[items[0], *subset] for subset in rest]


def play(players):
    print(fibonacci(15), is_even(301), subsets([1, 2, 3]))
    tree = Tree(1, [Tree(2, []), Tree(3, [Tree(4, [])])])
    print(tree.total(), tree, tree == tree.children[0])
    link = None
    for n in range(3):
        link = Link(n, link)
    print(link)
    while link is not None:
        print(link.value)
        link = link.after
    seen = set()

    def flood(x, y):
        if (x, y) in seen or not (0 <= x < 3 and 0 <= y < 3) or x == y == 1:
            return 0
        seen.add((x, y))
        return 1 + sum(flood(x + dx, y + dy) for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)])

    size = flood(0, 0)
    print(size)
