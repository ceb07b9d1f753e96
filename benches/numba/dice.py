"""Random numbers. Each batch of games owns a SplitMix64 state, so threads do not change the result.

`np.random.randint` would do, but would make this peer slower than it need be.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int64]
State = NDArray[np.uint64]

PLAYERS = 4
MAX_ROUNDS = 1000
BATCHES = 64


@njit(inline="always")
def draw(state: State) -> np.uint64:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z: np.uint64 = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@njit(cache=True)
def new_state(seed: int, batch: int) -> State:
    state = np.full(1, seed * BATCHES + batch, np.uint64)
    state[0] = draw(state)
    return state


@njit(cache=True)
def below(state: State, n: int) -> int:
    return int(np.int64((draw(state) >> np.uint64(32)) * np.uint64(n) >> np.uint64(32)))


@njit(cache=True)
def shuffle(state: State, items: Ints) -> None:
    for i in range(len(items) - 1, 0, -1):
        j = below(state, i + 1)
        items[i], items[j] = items[j], items[i]
