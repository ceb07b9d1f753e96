"""A dataclass can say how its objects compare, add up, count and are indexed."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass
class Player:
    score: int = 0


@dataclass(frozen=True)
class Goods:
    wood: int
    stone: int
    KINDS: ClassVar[int] = 2

    def __add__(self, other):
        return Goods(self.wood + other.wood, self.stone + other.stone)

    def __sub__(self, other):
        return self + -other

    def __neg__(self):
        return self * -1

    def __mul__(self, times):
        return Goods(self.wood * times, self.stone * times)

    def __rmul__(self, times):
        return self * times

    def __bool__(self):
        return self.wood > 0 or self.stone > 0

    def __ge__(self, price):
        return self.wood >= price.wood and self.stone >= price.stone

    def __gt__(self, price):
        return self >= price and self != price


@dataclass(eq=False)
class Card:
    rank: int
    suit: str

    def __eq__(self, other):
        return self.rank == other.rank

    def __hash__(self):
        return self.rank

    def __lt__(self, other):
        return self.rank < other.rank

    def __le__(self, other):
        return self.rank <= other.rank

    def __str__(self):
        return self.suit.title() + str(self.rank)


@dataclass
class Row:
    cells: list[int]

    def __len__(self):
        return len(self.cells)

    def __contains__(self, number):
        return number in self.cells

    def __getitem__(self, index):
        return self.cells[index]

    def __setitem__(self, index, number):
        self.cells[index] = number


def shout(word):
    return f"{word.upper()}, {word.lower()}, {word.capitalize()}, {word.replace('e', '3')}" + "!" * 2


def play(players):
    purse = Goods(3, 1)
    price = Goods(1, 1)
    print(purse + price, purse - price, -price, purse * 2, 3 * price, Goods.KINDS, purse.KINDS)
    print(bool(purse), bool(purse - purse), purse >= price, price >= purse, purse > price, price > price)
    cards = [Card(9, "cups"), Card(2, "coins"), Card(9, "swords")]
    print([str(card) for card in sorted(cards)], max(cards), cards[0] == cards[2], cards[1] <= cards[0])
    print(len(set(cards)), cards.count(Card(9, "wands")))
    row = Row([4, 5, 6])
    row[-1] += 10
    print(len(row), 5 in row, 6 in row, row[2], "full" if row else "empty")
    print(shout("gReen sea"), "green"[1:3], "green".count("e"), "green".index("n"))
