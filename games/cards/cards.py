"""Hire a crew from your hand, and bring home the most loot.

Each player starts with {start_coins} coins and {hand_size} cards, which the others cannot see. On your turn take a
coin, and one more for each point of your crew's trade. Then hire one card from your hand at its cost, or pass and
shuffle your dearest card into the deck. Draw a new one. After {length} rounds each crew brings home its loot, and one
with every role gets {full_crew_bonus} more. The most loot wins, and coins break a tie.
"""

# The text above is the rulebook that `evenodds rules` prints, with the keys in braces filled in.

from dataclasses import dataclass, field
from enum import Enum, auto

from evenodds import Deck, choose, game, rounds, rule, sheet


class Role(Enum):
    SAILOR = auto()
    FIGHTER = auto()
    TRADER = auto()


# The fields are the columns of the sheet. An empty cell takes the field's default.
@dataclass
class Card:
    name: str
    role: Role
    copies: int
    cost: int
    trade: int = 0
    loot: int = 0


# Each number is measured at the end of every game, and strategies can read it.
@dataclass
class Player:
    coins: int = 0
    trade: int = 0  # the coins that its crew adds to each turn
    loot: int = 0
    crew: list[Card] = field(default_factory=list)
    # A field that starts with _ is private.
    _hand: list[Card] = field(default_factory=list)

    def has(self, role: Role) -> bool:
        return any(card.role is role for card in self.crew)


# Three play, unless you ask for another number. Each plays by the first strategy, unless you name others.
game(seats=3, fewest=2, most=5, strategies=["thrifty.toml"])

# Each rule is a key, which `--set`, `diff`, `sweep` and `tune` can change.
length = rule(8, "the rounds in a game", low=3, high=20)
hand_size = rule(3, "the cards in a hand", low=1, high=6)
start_coins = rule(2, "the coins that a player starts with", low=0, high=10, by_seat=True)
full_crew_bonus = rule(4, "the loot for a crew with every role", low=0, high=20)
# So is each number in the sheet, such as `cards.first_mate.cost`.
cards = sheet("cards.csv", Card)


def take_turn(me: Player, deck: Deck[Card], rounds_left: int) -> None:
    me.coins += 1 + me.trade
    affordable = [card for card in me._hand if card.cost <= me.coins]
    # None is the option to pass. A strategy can read the card's fields, and the keywords. A lambda gets the card.
    hired = choose(
        me,
        "hire",
        [*affordable, None],
        rounds_left=rounds_left,
        new_role=lambda card: not me.has(card.role),
    )
    if hired is None:
        dearest = max(me._hand, key=lambda card: card.cost)
        me._hand.remove(dearest)
        deck.add(dearest)
        # What is printed is the story that `evenodds replay` tells. It costs nothing in other games.
        print(me, "passes")
    else:
        me._hand.remove(hired)
        me.crew.append(hired)
        me.coins -= hired.cost
        me.trade += hired.trade
        me.loot += hired.loot
        print(f"{me} hires a {hired.name}")


# This plays one game. It returns the winner, a list of winners, or None.
def play(players: list[Player]) -> list[Player]:
    deck = Deck([card for card in cards for _ in range(card.copies)])
    for seat, me in enumerate(players):
        me.coins = start_coins[seat]
        me._hand = [deck.draw() for _ in range(hand_size)]

    for number in rounds(length):
        for me in players:
            if me._hand:
                take_turn(me, deck, length - number)
            if deck:
                me._hand.append(deck.draw())

    for me in players:
        if all(me.has(role) for role in Role):
            me.loot += full_crew_bonus
        print(f"{me} brings home {me.loot} loot")
    best = max((player.loot, player.coins) for player in players)
    return [player for player in players if (player.loot, player.coins) == best]
