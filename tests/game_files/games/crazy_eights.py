"""Shed your hand by matching the suit or the rank of the last card. Eights are wild."""

from dataclasses import dataclass, field
from enum import Enum

from evenodds import choose, game, rounds, rule, shuffled

game(seats=3, most=5)
hand_size = rule(5, "the cards dealt to each player", low=1, high=8)


class Suit(Enum):
    CLUBS = "c"
    DIAMONDS = "d"
    HEARTS = "h"
    SPADES = "s"


@dataclass(frozen=True)
class Card:
    rank: int
    suit: Suit

    @property
    def wild(self):
        return self.rank == 8


@dataclass
class Player:
    seat: int = 0
    drawn: int = 0
    _hand: list = field(default_factory=list)

    @property
    def cards_left(self):
        return len(self._hand)


def play(players):
    stock = shuffled([Card(rank, suit) for suit in Suit for rank in range(1, 14)])
    for player in players:
        player._hand, stock = stock[:hand_size], stock[hand_size:]
    pile = [stock.pop()]
    suit = pile[-1].suit
    for _ in rounds():
        for player in players:
            playable = [c for c in player._hand if c.wild or c.suit == suit or c.rank == pile[-1].rank]
            if not playable:
                if not stock:
                    stock, pile = shuffled(pile[:-1]), pile[-1:]
                if stock:
                    player._hand.append(stock.pop())
                    player.drawn += 1
                    print("you draw", player._hand[-1], file=player)
                continue
            card = choose(player, "play", playable, same=lambda c: sum(o.suit == c.suit for o in player._hand))
            player._hand.remove(card)
            pile.append(card)
            suit = choose(player, "suit", list(Suit)) if card.wild else card.suit
            print(f"{player} plays {card.rank} of {card.suit.name}")
            if not player._hand:
                return player
