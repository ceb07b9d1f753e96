"""A race along four lanes of playing cards, with dice from the pieces of your character.

Draw a piece of 3, of 2 and of 1 pips from a bag. Each colour stands for a suit. Deal four lanes of {path_length} cards,
end each with an ace, and in turn start on the first card of any lane.

On your turn roll for your own card, or for the one to its left or right. You need its value plus {difficulty_offset},
or {ace_difficulty} for an ace. Roll {base_dice} dice, one more for each of your pips in its suit, and {retry_dice} more
for each failure in a row on that card. Beat a card beside you, and you move onto it. Beat your own, and you step
forward, as you also do after {auto_advance} failures, unless it is an ace.

With twice the total that you need you may leap two cards, with three times three, and so on. A leap stops on the ace,
and on a jack, queen or king unless you have 1, 2 or 3 pips in its suit.

Come onto a rival's card, other than the first, and you duel with three dice each. The higher total wins, then the
higher single die. The loser falls back one card, and may have to duel again. The first to beat an ace wins.
"""

from dataclasses import dataclass, field
from enum import Enum, IntEnum

from evenodds import Deck, ask, chance, choose, game, roll, rounds, rule

game(seats=4, fewest=1, most=8, hidden=False, strategies=["greedy.toml", "straight.toml"])

difficulty_offset = rule(4, "a card's difficulty is its value plus this", low=-1, high=30)
ace_difficulty = rule(24, "the difficulty of an ace", low=1, high=60)
base_dice = rule(2, "the dice in every roll, before pips", low=0, high=10)
retry_dice = rule(1, "the extra dice for each failure in a row on a card", low=0, high=5)
path_length = rule(12, "the cards in a lane before its ace", low=1, high=12)
auto_advance = rule(3, "this many forward failures in a row give a free step; 0 is never", low=0, high=20)
leaps = rule(True, "a roll of twice the difficulty or more may leap")
sideways = rule(True, "a player may attempt the card to its left or right")
duels = rule(True, "rivals on one card duel, and the loser falls back")

LANES = 4
ACE_POSITION = path_length + 1
SUITS = ["spades", "clubs", "hearts", "diamonds"]
RANKS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"]


@dataclass(frozen=True)
class Card:
    value: int  # from 2, with 11 for a jack and 14 for an ace
    suit: int  # its place in SUITS
    difficulty: int

    def __str__(self) -> str:
        return f"the {RANKS[self.value - 2]} of {SUITS[self.suit]}"


CARDS = [Card(value, suit, value + difficulty_offset) for value in range(2, 14) for suit in range(4)]
ACES = [Card(14, suit, ace_difficulty) for suit in range(4)]


@dataclass
class Board:
    lanes: list[list[Card]]

    def card(self, lane: int, position: int) -> Card:
        return self.lanes[lane][position - 1]


class Way(IntEnum):
    """Which card to roll for, as a number of lanes to the right."""

    FORWARD = 0
    LEFT = -1
    RIGHT = 1


WAYS = list(Way) if sideways else [Way.FORWARD]


class Shape(Enum):
    """How a character's six pips fall into suits."""

    SIX = 6
    FIVE_ONE = 5
    FOUR_TWO = 4
    THREE_THREE = 3
    THREE_TWO_ONE = 0


@dataclass
class Player:
    shape: Shape = Shape.SIX
    pips: list[int] = field(default_factory=lambda: [0, 0, 0, 0])  # by suit
    lane: int = 0  # its lane, from 0
    position: int = 0  # its card in that lane, from 1
    streak: int = 0  # its failures in a row on the card that it last attempted
    streak_lane: int = 0  # the lane of that card
    sidesteps: int = 0  # its moves sideways
    leaps_made: int = 0  # its leaps of two cards or more
    free_steps: int = 0  # its steps after failing too often
    duels_lost: int = 0  # its falls after a duel

    def lane_to(self, way: Way) -> int:
        return (self.lane + way) % LANES

    def dice_for(self, card: Card, lane: int) -> int:
        failures = self.streak if lane == self.streak_lane else 0
        return base_dice + self.pips[card.suit] + retry_dice * failures


# Set-up


def create_characters(players: list[Player]) -> None:
    stashes = 1 if len(players) <= 4 else 2
    for size in (3, 2, 1):
        bag = Deck([0, 1, 2, 3] * stashes)
        for me in players:
            me.pips[bag.draw()] += size
    for me in players:
        me.shape = Shape.THREE_TWO_ONE if me.pips.count(0) == 1 else Shape(max(me.pips))
        print(me, "has", ", ".join(f"{pips} in {SUITS[suit]}" for suit, pips in enumerate(me.pips) if pips))


def deal_board() -> Board:
    cards = Deck(CARDS)
    aces = Deck(ACES)
    lanes = []
    for number in range(LANES):
        lane = [cards.draw() for _ in range(path_length)]
        lane.append(aces.draw())
        print(f"lane {number} is", ", ".join(str(card) for card in lane))
        lanes.append(lane)
    return Board(lanes)


def choose_path(me: Player, board: Board, players: list[Player]) -> None:
    me.lane = choose(
        me,
        "path",
        list(range(LANES)),
        lane_chance=lambda lane: mean_chance(me, board.lanes[lane]),
        ace_pips=lambda lane: me.pips[board.card(lane, ACE_POSITION).suit],
        rivals=lambda lane: rivals_on(lane, 1, me, players),
    )
    me.position = 1
    print(f"{me} starts in lane {me.lane}")


# A turn


def take_turn(me: Player, board: Board, players: list[Player]) -> bool:
    """Plays one turn, and says whether the player has won."""
    way = choose(
        me,
        "attempt",
        WAYS,
        chance=lambda way: chance_of(me, way, board),
        is_sideways=lambda way: way is not Way.FORWARD,
        rivals=lambda way: rivals_on(me.lane_to(way), me.position, me, players),
        lead=lead_of(me, players),
    )
    lane = me.lane_to(way)
    card = board.card(lane, me.position)
    dice = me.dice_for(card, lane)
    total = roll(dice)
    print(f"{me} rolls {total} with {dice} dice for {card}, and needs {card.difficulty}")

    if total < card.difficulty:
        me.streak = me.streak + 1 if lane == me.streak_lane else 1
        me.streak_lane = lane
        if way is Way.FORWARD and me.streak == auto_advance and me.position < ACE_POSITION:
            me.free_steps += 1
            move(me, lane, me.position + 1, players)
    elif way is not Way.FORWARD:
        me.sidesteps += 1
        move(me, lane, me.position, players)
    elif me.position == ACE_POSITION:
        return True
    else:
        advance(me, total // card.difficulty, board, players)
    return False


def advance(me: Player, multiple: int, board: Board, players: list[Player]) -> None:
    """Steps one card, or leaps as many as the multiple of the difficulty that was rolled."""
    step = me.position + 1
    landing = step
    while leaps and landing < me.position + multiple and may_leap_over(me, board.card(me.lane, landing)):
        landing += 1
    if landing > step and ask(
        me,
        "leap",
        distance=landing - me.position,
        rivals_at_step=rivals_on(me.lane, step, me, players),
        rivals_at_landing=rivals_on(me.lane, landing, me, players),
    ):
        me.leaps_made += 1
        move(me, me.lane, landing, players)
    else:
        move(me, me.lane, step, players)


def may_leap_over(me: Player, card: Card) -> bool:
    """A jack takes 1 pip in its suit, a queen 2 and a king 3. Nobody leaps over an ace."""
    return card.value < 14 and me.pips[card.suit] >= card.value - 10


def move(me: Player, lane: int, position: int, players: list[Player]) -> None:
    """Puts a player on a card, and settles the duels that follow."""
    me.lane = lane
    me.position = position
    me.streak = 0
    print(f"{me} moves to card {position} of lane {lane}")
    newcomer = me
    while duels and newcomer.position > 1 and (rival := rival_of(newcomer, players)):
        loser = loser_of_duel(newcomer, rival)
        loser.position -= 1
        loser.streak = 0
        loser.duels_lost += 1
        print(f"{newcomer} duels {rival}, and {loser} falls back to card {loser.position}")
        newcomer = loser


def rival_of(me: Player, players: list[Player]) -> Player | None:
    for rival in players:
        if rival.position == me.position and rival.lane == me.lane and rival is not me:
            return rival
    return None


def loser_of_duel(first: Player, second: Player) -> Player:
    while True:
        first_throw = throw()
        second_throw = throw()
        if first_throw != second_throw:
            return first if first_throw < second_throw else second


def throw() -> tuple[int, int]:
    """Three dice, as their total and the highest."""
    dice = (roll(), roll(), roll())
    return sum(dice), max(dice)


# What strategies can ask about. Each is worked out only for a strategy that reads it.


def chance_of(me: Player, way: Way, board: Board) -> float:
    lane = me.lane_to(way)
    card = board.card(lane, me.position)
    return chance(me.dice_for(card, lane), card.difficulty)


def mean_chance(me: Player, cards: list[Card]) -> float:
    """The chance of beating a card at the first try, on average."""
    return sum(chance(base_dice + me.pips[card.suit], card.difficulty) for card in cards) / len(cards)


def rivals_on(lane: int, position: int, me: Player, players: list[Player]) -> int:
    return sum(rival is not me and rival.lane == lane and rival.position == position for rival in players)


def lead_of(me: Player, players: list[Player]) -> int:
    return me.position - max((rival.position for rival in players if rival is not me), default=me.position)


def play(players: list[Player]) -> Player | None:
    create_characters(players)
    board = deal_board()
    for me in players:
        choose_path(me, board, players)
    for _ in rounds():
        for me in players:
            if take_turn(me, board, players):
                return me
    return None
