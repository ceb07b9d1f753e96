"""Explore a map for the points that make you safe, or roll along the track and risk being eaten.

The map is {map_width} by {map_height} squares. Hidden on it are {caches} caches with one point, {springs} springs with
a point for each player, and {monsters} monsters. Its {sites} sites are in plain view. Each player starts on a random
square of the 10 by 6 in the south-west, with a token on square 1 of the track.

On your turn you may step one square, straight or diagonally, and take a point that you find there. A monster costs you
your next action. On a site you may talk instead of stepping, which may earn you a point.

Then you may roll from 1 to 100. Up to {odds_triple} moves your token three squares, up to {odds_double} two, and up to
{odds_base} one. Above that you are eaten. Points raise that limit to {odds_better} or {odds_best}: it takes
{tier1_better} or {tier1_best} of them at first, {tier2_better} or {tier2_best} from square {tier2_from}, and
{tier3_better} or {tier3_best} from square {tier3_from}.

The first to get beyond square {squares} wins. The others may concede, or play on until they pass or are eaten.
"""

from dataclasses import dataclass, field
from enum import Enum, auto

from evenodds import Deck, ask, choose, game, happens, pick, roll, rounds, rule

game(
    seats=4,
    fewest=1,
    most=8,
    strategies=["balanced.toml", "cautious.toml", "chaser.toml", "racer.toml", "rusher.toml"],
)

squares = rule(9, "the squares of the track", low=1, high=30)
odds_triple = rule(5, "a roll up to this moves 3", low=0, high=100)
odds_double = rule(20, "a roll up to this moves 2", low=0, high=100)
odds_base = rule(80, "a roll above this fails, with too few points for better", low=0, high=100)
odds_better = rule(90, "a roll above this fails, with the tier's better points", low=0, high=100)
odds_best = rule(98, "a roll above this fails, with the tier's best points", low=0, high=100)
tier1_better = rule(1, "the points for the better odds, from square 1", low=0, high=30)
tier1_best = rule(2, "the points for the best odds, from square 1", low=0, high=30)
tier2_from = rule(4, "the first square of the second tier", low=1, high=31)
tier2_better = rule(4, "the points for the better odds in the second tier", low=0, high=30)
tier2_best = rule(6, "the points for the best odds in the second tier", low=0, high=30)
tier3_from = rule(7, "the first square of the third tier", low=1, high=31)
tier3_better = rule(8, "the points for the better odds in the third tier", low=0, high=30)
tier3_best = rule(10, "the points for the best odds in the third tier", low=0, high=30)

map_width = rule(20, "the map's squares from west to east", low=10, high=64)
map_height = rule(20, "the map's squares from south to north", low=10, high=64)
caches = rule(15, "squares with one point, for whoever takes it first", low=0, high=60)
springs = rule(5, "squares with one point for each player", low=0, high=15)
sites = rule(6, "villages, farms and people, which may reward a visit", low=0, high=15)
monsters = rule(3, "squares that delay whoever steps onto them", low=0, high=10)
monster_delay = rule(1, "the actions that a monster costs", low=0, high=10)
site_reward = rule(0.3, "the chance that a talk gives a point", low=0, high=1)
site_continues = rule(0.3, "the chance that a talk can go on", low=0, high=1)
site_free_move = rule(0.1, "the chance of another action after a talk", low=0, high=1)
sight = rule(0, "how far around itself a player reveals the map", low=0, high=8)

# RINGS[n] holds the ways to go exactly n steps, each as squares to the east and to the north.
RINGS = [
    [(east, north) for east in range(-n, n + 1) for north in range(-n, n + 1) if n in (abs(east), abs(north))]
    for n in range(max(map_width, map_height))
]


class Thing(Enum):
    NOTHING = auto()
    CACHE = auto()
    SPRING = auto()


@dataclass(eq=False)
class Square:
    x: int  # from 0 in the west
    y: int  # from 0 in the south
    thing: Thing = Thing.NOTHING
    is_revealed: bool = False

    def __repr__(self) -> str:
        return f"({self.x + 1}, {self.y + 1})"

    def steps_to(self, other: "Square") -> int:
        return max(abs(self.x - other.x), abs(self.y - other.y))


@dataclass
class Player:
    at: Square = field(default_factory=lambda: Square(0, 0))
    square: int = 1  # its token's square on the track
    points: int = 0
    delay: int = 0  # the actions that it still has to miss
    passed: bool = False  # it got beyond the track, first or not
    eaten: bool = False
    conceded: bool = False
    finds: list[Square] = field(default_factory=list)  # the revealed squares that have a point for it
    open_sites: list[Square] = field(default_factory=list)  # the sites where it can still talk

    @property
    def is_playing(self) -> bool:
        return not (self.passed or self.eaten or self.conceded)

    @property
    def death_chance(self) -> float:
        """The chance that a roll fails now."""
        return (100 - limit_for(self.square, self.points)) / 100


@dataclass
class World:
    players: list[Player]
    rows: list[list[Square]]
    monsters: list[Square]
    unrevealed: int

    def neighbours(self, centre: Square) -> list[Square]:
        places = [(centre.x + east, centre.y + north) for east, north in RINGS[1]]
        return [self.rows[y][x] for x, y in places if is_on_map(x, y)]

    def unrevealed_at(self, steps: int, centre: Square) -> list[Square]:
        """The unrevealed squares that are exactly so many steps away."""
        found = []
        for east, north in RINGS[steps]:
            x = centre.x + east
            y = centre.y + north
            if is_on_map(x, y) and not self.rows[y][x].is_revealed:
                found.append(self.rows[y][x])
        return found

    def reveal_around(self, centre: Square) -> None:
        for steps in range(sight + 1):
            for square in self.unrevealed_at(steps, centre):
                square.is_revealed = True
                self.unrevealed -= 1
                if square.thing in (Thing.CACHE, Thing.SPRING):
                    for player in self.players:
                        player.finds.append(square)


def is_on_map(x: int, y: int) -> bool:
    return 0 <= x < map_width and 0 <= y < map_height


# Set-up


def set_up(players: list[Player]) -> World:
    rows = [[Square(x, y) for x in range(map_width)] for y in range(map_height)]
    empty = Deck([square for row in rows for square in row])
    for _ in range(caches):
        empty.draw().thing = Thing.CACHE
    for _ in range(springs):
        empty.draw().thing = Thing.SPRING
    site_squares = [empty.draw() for _ in range(sites)]
    monster_squares = [empty.draw() for _ in range(monsters)]
    world = World(players, rows, monster_squares, unrevealed=map_width * map_height)
    print("the sites are at", site_squares)
    for me in players:
        me.open_sites = site_squares.copy()
        me.at = rows[roll(sides=6) - 1][roll(sides=10) - 1]
        world.reveal_around(me.at)
        print(me, "starts at", me.at)
    return world


# The map


def actions_of(me: Player, world: World) -> list[str]:
    actions = []
    if me.finds:
        actions.append("collect")
    if me.open_sites:
        actions.append("visit")
    if world.unrevealed:
        actions.append("explore")
    actions.append("wander")
    actions.append("wait")
    return actions


def targets_of(action: str, me: Player, world: World) -> list[Square]:
    """An action heads for the nearest of these."""
    match action:
        case "collect":
            return me.finds
        case "visit":
            return me.open_sites
        case "explore":
            steps = 1
            while not (found := world.unrevealed_at(steps, me.at)):
                steps += 1
            return found
        case "wander":
            return world.neighbours(me.at)
        case _:
            return [me.at]


def steps_to_nearest(targets: list[Square], me: Player) -> int:
    return min(me.at.steps_to(target) for target in targets)


def act(me: Player, world: World) -> bool:
    """Takes one action, and says whether it was a talk."""
    action = choose(
        me,
        "action",
        actions_of(me, world),
        distance=lambda action: steps_to_nearest(targets_of(action, me, world), me),
        unrevealed=world.unrevealed,
    )
    targets = targets_of(action, me, world)
    steps = steps_to_nearest(targets, me)
    if steps > 0:
        step_towards(pick([target for target in targets if me.at.steps_to(target) == steps]), me, world)
    elif action == "collect":
        offer_point(me, world)
    elif action == "visit":
        talk(me)
        return True
    return False


def step_towards(target: Square, me: Player, world: World) -> None:
    east = (target.x > me.at.x) - (target.x < me.at.x)
    north = (target.y > me.at.y) - (target.y < me.at.y)
    me.at = world.rows[me.at.y + north][me.at.x + east]
    print(me, "steps to", me.at)
    world.reveal_around(me.at)
    if me.at in world.monsters:
        me.delay = monster_delay
        print(me, "meets a monster")
    if me.at in me.finds:
        offer_point(me, world)


def offer_point(me: Player, world: World) -> None:
    if not ask(me, "take"):
        return
    me.points += 1
    print(f"{me} takes a point, and has {me.points}")
    if me.at.thing is Thing.SPRING:
        me.finds.remove(me.at)
    else:
        for player in world.players:
            player.finds.remove(me.at)


def talk(me: Player) -> None:
    if happens(site_reward):
        me.points += 1
        me.open_sites.remove(me.at)
        print(f"{me} talks, earns a point, and has {me.points}")
    # `site_continues` is a share of all talks, and only those without a reward get this far.
    elif happens(min(site_continues / (1 - site_reward), 1.0)):
        print(me, "talks, and may go on")
    else:
        me.open_sites.remove(me.at)
        print(me, "talks, and gets nothing")


# The track


def limit_for(square: int, points: int) -> int:
    """The highest roll that is survived."""
    if square >= tier3_from:
        better, best = tier3_better, tier3_best
    elif square >= tier2_from:
        better, best = tier2_better, tier2_best
    else:
        better, best = tier1_better, tier1_best
    if points >= best:
        return odds_best
    return odds_better if points >= better else odds_base


def roll_on_track(me: Player) -> None:
    number = roll(sides=100)
    if number > limit_for(me.square, me.points):
        me.eaten = True
        print(f"{me} rolls {number}, and is eaten by a raptor")
        return
    me.square += 3 if number <= odds_triple else 2 if number <= odds_double else 1
    me.passed = me.square > squares
    print(f"{me} rolls {number}, and {'passes' if me.passed else 'moves'} to square {me.square}")


def pass_chance(player: Player) -> float:
    """The chance of passing by rolling from here on, with today's points."""
    # The chances from one, two and three squares further on, worked back from the end of the track.
    one, two, three = 1.0, 1.0, 1.0
    for square in range(squares, player.square - 1, -1):
        limit = limit_for(square, player.points)
        triple = min(odds_triple, limit)
        double = min(max(odds_double, triple), limit)
        here = (triple * three + (double - triple) * two + (limit - double) * one) / 100
        one, two, three = here, one, two
    return one


# A turn


def take_turn(me: Player, world: World, is_won: bool) -> None:
    if is_won and not ask(me, "play_on"):
        me.conceded = True
        print(me, "concedes")
        return

    if me.delay > 0:
        me.delay -= 1
    elif act(me, world) and happens(site_free_move):
        act(me, world)

    if ask(
        me,
        "roll",
        exhausted=not (world.unrevealed or me.finds or me.open_sites),
        is_won=is_won,
        leader_square=max((rival.square for rival in rivals_of(me, world)), default=0),
        leader_pass_chance=max((pass_chance(rival) for rival in rivals_of(me, world)), default=0.0),
    ):
        roll_on_track(me)


def rivals_of(me: Player, world: World) -> list[Player]:
    return [rival for rival in world.players if rival is not me and rival.is_playing]


def play(players: list[Player]) -> Player | None:
    world = set_up(players)
    winner = None
    for _ in rounds():
        for me in players:
            if me.is_playing:
                take_turn(me, world, is_won=winner is not None)
                if me.passed and winner is None:
                    winner = me
        if not any(player.is_playing for player in players):
            break
    return winner
