"""raptor under its default rules, for a table of four `rusher`, `balanced` or `cautious`.

The map is the rows of one array, indexed by y * SIDE + x, so that a game allocates nothing.
"""

import numpy as np
from numba import njit, prange
from numpy.typing import NDArray

from dice import BATCHES, MAX_ROUNDS, PLAYERS, Ints, State, below, new_state

TOTALS = ("win_rate.seat1", "win_rate.seat2", "win_rate.seat3", "win_rate.seat4", "rounds", "death_rate", "pass_rate")
ROUNDS, DEATHS, PASSES = 4, 5, 6
SIDE = 20
EMPTY, CACHE, SPRING, SITE, MONSTER = range(5)
SCATTER = np.repeat([SITE, CACHE, SPRING, MONSTER], [6, 15, 5, 3])
NEEDS = np.repeat([[1, 2], [4, 6], [8, 10]], 3, axis=0)
DETOUR = 3
FAR = 99

# Rows of the map; DONE is the first of one for each seat.
THING, REVEALED, DONE = 0, 1, 2
# Rows of the lists of squares, each of which starts with its length.
FOUND, SITES = 0, 1
# Columns of the players.
X, Y, SQUARE, POINTS, DELAY, OUT = range(6)

Map = NDArray[np.int8]


@njit(parallel=True, cache=True)
def simulate(games: int, seed: int, moves: bool, risk: int) -> Ints:
    """`risk` is the highest chance of death, in per cent, at which a player rolls."""
    totals = np.zeros((BATCHES, len(TOTALS)), np.int64)
    for batch in prange(BATCHES):
        totals[batch] = play_batch((games + int(np.int64(batch))) // BATCHES, new_state(seed, batch), moves, risk)
    return totals


@njit(cache=True)
def play_batch(games: int, state: State, moves: bool, risk: int) -> Ints:
    totals = np.zeros(len(TOTALS), np.int64)
    grid, lists = np.zeros((DONE + PLAYERS, SIDE * SIDE), np.int8), np.zeros((2, 21), np.int64)
    players = np.zeros((PLAYERS, 6), np.int64)
    for _ in range(games):
        hidden = set_up(state, grid, lists, players)
        playing, passed, number = PLAYERS, 0, 0
        while playing and number < MAX_ROUNDS:
            number += 1
            for seat in range(PLAYERS):
                if players[seat, OUT]:
                    continue
                if players[seat, DELAY]:
                    players[seat, DELAY] -= 1
                elif moves:
                    hidden -= act(state, grid, lists, players, seat, hidden)
                square, points = players[seat, SQUARE], players[seat, POINTS]
                limit = 98 if points >= NEEDS[square, 1] else 90 if points >= NEEDS[square, 0] else 80
                if 100 - limit > risk and (hidden or has_target(grid, lists, seat)):
                    continue
                roll = 1 + below(state, 100)
                players[seat, SQUARE] += 1 + (roll <= 20) + (roll <= 5)
                if roll > limit:
                    totals[DEATHS] += 1
                elif players[seat, SQUARE] >= len(NEEDS):
                    totals[PASSES] += 1
                    totals[seat] += passed == 0
                    passed += 1
                else:
                    continue
                players[seat, OUT] = 1
                playing -= 1
        totals[ROUNDS] += number
    return totals


@njit(cache=True)
def set_up(state: State, grid: Map, lists: Ints, players: Ints) -> int:
    """Returns how many squares are hidden."""
    grid[:] = 0
    players[:] = 0
    lists[FOUND, 0], lists[SITES, 0] = 0, 0
    for thing in SCATTER:
        cell = below(state, SIDE * SIDE)
        while grid[THING, cell]:
            cell = below(state, SIDE * SIDE)
        grid[THING, cell] = thing
        if thing == SITE:
            append(lists, SITES, cell)
    hidden = SIDE * SIDE
    for seat in range(PLAYERS):
        players[seat, X], players[seat, Y] = below(state, 10), below(state, 6)
        hidden -= reveal(grid, lists, players[seat, Y] * SIDE + players[seat, X])
    return hidden


@njit(cache=True)
def append(lists: Ints, row: int, cell: int) -> None:
    lists[row, 0] += 1
    lists[row, lists[row, 0]] = cell


@njit(cache=True)
def reveal(grid: Map, lists: Ints, cell: int) -> int:
    is_new = 1 - int(grid[REVEALED, cell])
    grid[REVEALED, cell] = 1
    if is_new and CACHE <= grid[THING, cell] <= SPRING:
        append(lists, FOUND, cell)
    return is_new


@njit(cache=True)
def is_wanted(grid: Map, seat: int, cell: int) -> bool:
    return bool((grid[THING, cell] != EMPTY) & (grid[DONE + seat, cell] == 0))


@njit(cache=True)
def has_target(grid: Map, lists: Ints, seat: int) -> bool:
    wanted = False
    for row in (FOUND, SITES):
        for i in range(1, lists[row, 0] + 1):
            wanted |= is_wanted(grid, seat, lists[row, i])
    return wanted


@njit(cache=True)
def act(state: State, grid: Map, lists: Ints, players: Ints, seat: int, hidden: int) -> int:
    """Collects, visits a near site, explores or visits a far one. Returns how many squares it revealed."""
    x, y = players[seat, X], players[seat, Y]
    for _ in range(2):
        goal, _ = nearest_listed(state, grid, lists, FOUND, seat, x, y)
        if goal < 0:
            goal, distance = nearest_listed(state, grid, lists, SITES, seat, x, y)
            if distance > DETOUR and hidden:
                goal = nearest_hidden(state, grid, x, y)
        if goal < 0:
            break
        if goal != y * SIDE + x or grid[THING, goal] != SITE:
            return step(grid, lists, players, seat, goal)
        result = below(state, 10)
        players[seat, POINTS] += result < 3
        grid[DONE + seat, goal] = result < 3 or result >= 6
        if below(state, 10):
            break
    return 0


@njit(cache=True)
def step(grid: Map, lists: Ints, players: Ints, seat: int, goal: int) -> int:
    players[seat, X] += np.sign(goal % SIDE - players[seat, X])
    players[seat, Y] += np.sign(goal // SIDE - players[seat, Y])
    here = players[seat, Y] * SIDE + players[seat, X]
    revealed = reveal(grid, lists, here)
    thing = grid[THING, here]
    if thing == MONSTER:
        players[seat, DELAY] = 1
    elif thing != SITE and is_wanted(grid, seat, here):
        players[seat, POINTS] += 1
        grid[DONE + seat, here] = 1
        if thing == CACHE:
            grid[THING, here] = EMPTY
    return revealed


@njit(cache=True)
def nearest_listed(state: State, grid: Map, lists: Ints, row: int, seat: int, x: int, y: int) -> tuple[int, int]:
    goal, least, ties = -1, FAR, 0
    for i in range(1, lists[row, 0] + 1):
        cell = lists[row, i]
        if is_wanted(grid, seat, cell):
            distance = max(abs(cell % SIDE - x), abs(cell // SIDE - y))
            if distance < least:
                goal, least, ties = cell, distance, 1
            elif distance == least:
                ties += 1
                goal = goal if below(state, ties) else cell
    return goal, least


@njit(cache=True)
def nearest_hidden(state: State, grid: Map, x: int, y: int) -> int:
    """Searches ring by ring; some square must be hidden."""
    goal, ties, radius = -1, 0, 0
    while not ties:
        radius += 1
        for row in range(max(y - radius, 0), min(y + radius + 1, SIDE)):
            column, stride = x - radius, 1 if abs(row - y) == radius else 2 * radius
            while column <= x + radius:
                if 0 <= column < SIDE and not grid[REVEALED, row * SIDE + column]:
                    ties += 1
                    goal = goal if below(state, ties) else row * SIDE + column
                column += stride
    return goal
