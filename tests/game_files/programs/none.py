"""A variable, a list or a field may also hold None."""

from dataclasses import dataclass
from typing import Optional


@dataclass
class Player:
    score: int = 0


@dataclass
class Square:
    owner: Optional[int] = None
    label: str | None = None


def index_of(items, wanted):
    for index, item in enumerate(items):
        if item == wanted:
            return index


def play(players):
    best = None
    for n in [3, 0, 5]:
        if best is None or n < best:
            best = n
        print(best, best is None, best == 0, best != None, bool(best), best or -1, best + 1)
    board = [None] * 3
    board[1] = Square()
    board[1].owner = 0
    print(board, board.count(None), None in board, board.index(None), [square.owner for square in board if square])
    shares = [0.0, None, 1.5]
    truths = [None, False, True]
    pairs = [(1, 2), None]
    print(shares, truths, pairs, [truth is False for truth in truths], [not truth for truth in truths])
    print(index_of([4, 5], 4), index_of([4, 5], 6), index_of(["a"], "a"), index_of(shares, None))
    hand = None
    if best == 0:
        hand = []
        hand.append("ace")
    print(hand)
