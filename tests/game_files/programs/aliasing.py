"""Two names for one list or object see each other's changes."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


@dataclass
class Pile:
    cards: list[int]


def grow(items):
    items.append(len(items))
    items = [0]
    items.append(1)


def remember(n, seen=[]):
    seen.append(n)
    return len(seen)


def play(players):
    same = [[0] * 2] * 2
    apart = [[0] * 2 for _ in range(2)]
    same[0][1] = 5
    apart[0][1] = 5
    shallow = apart.copy()
    shallow[1].append(7)
    shallow.pop(0)
    print(same, apart, shallow, same[0] is same[1], apart[0] is apart[1])
    cards = [1]
    first, second = Pile(cards), Pile(cards)
    grow(first.cards)
    holder = (cards, 1)
    holder[0].append(9)
    print(second, first == second, first is second, first.cards is second.cards)
    piles = []
    for n in range(3):
        pile = Pile([n])
        piles.append(pile)
    pile.cards[0] = 8
    previous = pile
    for n in range(2):
        pile = Pile([n])
        print(previous, pile, previous is pile)
        previous = pile
    counts = [remember(1), remember(2), remember(3, [0, 0, 0, 0]), remember(4)]
    print(piles, counts)
