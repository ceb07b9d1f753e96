"""irps under its default rules, for a table of four `straight` or four `greedy`.

A card is value * 4 + suit, with values 2 to 13 and 14 for the ace. Positions count from 0.
"""

import numpy as np
from numba import njit, prange
from numpy.typing import NDArray

from dice import BATCHES, MAX_ROUNDS, PLAYERS, Ints, State, below, new_state, shuffle

TOTALS = ("win_rate.seat1", "win_rate.seat2", "win_rate.seat3", "win_rate.seat4", "rounds", "duels", "sidesteps")
ROUNDS, DUELS, SIDESTEPS = 4, 5, 6
LANE, AT, TARGET, STREAK, PIPS = 0, 1, 2, 3, 4
ACE_AT = 12
MARGIN = 0.8
MOST_DICE = 24


def chances() -> NDArray[np.float64]:
    """By dice and difficulty, the chance to reach it."""
    table = np.zeros((MOST_DICE + 1, 25))
    exactly = np.ones(1)
    for dice in range(MOST_DICE + 1):
        table[dice] = [exactly[need:].sum() for need in range(25)]
        exactly = np.convolve(exactly, [0] + [1 / 6] * 6)
    return table


CHANCE = chances()
DIFFICULTY = np.array([24 if card // 4 == 14 else card // 4 + 4 for card in range(60)])


@njit(parallel=True, cache=True)
def simulate(games: int, seed: int, greedy: bool) -> Ints:
    totals = np.zeros((BATCHES, len(TOTALS)), np.int64)
    for batch in prange(BATCHES):
        totals[batch] = play_batch((games + int(np.int64(batch))) // BATCHES, new_state(seed, batch), greedy)
    return totals


@njit(cache=True)
def play_batch(games: int, state: State, greedy: bool) -> Ints:
    totals = np.zeros(len(TOTALS), np.int64)
    deck, suits = np.arange(8, 56), np.arange(4)
    board, players = np.zeros((4, ACE_AT + 1), np.int64), np.zeros((PLAYERS, PIPS + 4), np.int64)
    for _ in range(games):
        deal(state, deck, suits, board, players)
        for seat in range(PLAYERS):
            players[seat, LANE] = easiest_lane(board, players, seat) if greedy else below(state, 4)
        totals[ROUNDS] += race(state, board, players, greedy, totals)
    return totals


@njit(cache=True)
def deal(state: State, deck: Ints, suits: Ints, board: Ints, players: Ints) -> None:
    shuffle(state, deck)
    shuffle(state, suits)
    for lane in range(4):
        for at in range(ACE_AT):
            board[lane, at] = deck[ACE_AT * lane + at]
        board[lane, ACE_AT] = 56 + suits[lane]
    players[:] = 0
    for size in range(1, 4):
        shuffle(state, suits)
        for seat in range(PLAYERS):
            players[seat, PIPS + suits[seat]] += size


@njit(cache=True)
def easiest_lane(board: Ints, players: Ints, seat: int) -> int:
    best, choice = -1.0, 0
    for lane in range(4):
        score = 0.0
        for at in range(ACE_AT + 1):
            card = board[lane, at]
            score += CHANCE[2 + players[seat, PIPS + (card & 3)], DIFFICULTY[card]]
        if score > best + 1e-9:
            best, choice = score, lane
    return choice


@njit(cache=True)
def race(state: State, board: Ints, players: Ints, greedy: bool, totals: Ints) -> int:
    """Plays to the end and returns the rounds."""
    for number in range(1, MAX_ROUNDS + 1):
        for seat in range(PLAYERS):
            own, at = players[seat, LANE], players[seat, AT]
            lane = easiest_card(board, players, seat) if greedy else own
            if lane != players[seat, TARGET]:
                players[seat, TARGET], players[seat, STREAK] = lane, 0
            card, total = board[lane, at], 0
            for _ in range(pool(players, seat, card, lane)):
                total += 1 + below(state, 6)
            if total < DIFFICULTY[card]:
                players[seat, STREAK] += 1
                if players[seat, STREAK] < 3 or lane != own or at == ACE_AT:
                    continue
                players[seat, AT] += 1
            elif lane != own:
                players[seat, LANE] = lane
                totals[SIDESTEPS] += 1
            elif at == ACE_AT:
                totals[seat] += 1
                return number
            else:
                leap(board, players, seat, total // DIFFICULTY[card])
            totals[DUELS] += arrive(state, players, seat)
    return MAX_ROUNDS


@njit(cache=True)
def pool(players: Ints, seat: int, card: int, lane: int) -> int:
    return int(2 + players[seat, PIPS + (card & 3)] + players[seat, STREAK] * (lane == players[seat, TARGET]))


@njit(cache=True)
def easiest_card(board: Ints, players: Ints, seat: int) -> int:
    best, choice = -1.0, 0
    for turn in (0, 3, 1):
        lane = (players[seat, LANE] + turn) & 3
        card = board[lane, players[seat, AT]]
        score = CHANCE[min(pool(players, seat, card, lane), MOST_DICE), DIFFICULTY[card]] - (MARGIN if turn else 0.0)
        if score > best + 1e-9:
            best, choice = score, lane
    return choice


@njit(cache=True)
def leap(board: Ints, players: Ints, seat: int, cards: int) -> None:
    for _ in range(cards):
        players[seat, AT] += 1
        onto = board[players[seat, LANE], players[seat, AT]]
        if players[seat, AT] == ACE_AT or (onto >> 2) - 10 > players[seat, PIPS + (onto & 3)]:
            break


@njit(cache=True)
def arrive(state: State, players: Ints, seat: int) -> int:
    """Settles an arrival and the falls after it, and returns the duels."""
    duels = 0
    players[seat, STREAK] = 0
    while players[seat, AT] > 0:
        rival = -1
        for other in range(PLAYERS):
            same_lane = players[other, LANE] == players[seat, LANE]
            if other != seat and same_lane and players[other, AT] == players[seat, AT]:
                rival = other
        if rival < 0:
            break
        duels += 1
        seat = rival if below(state, 2) else seat
        players[seat, AT] -= 1
        players[seat, STREAK] = 0
    return duels
