"""Who sits where, and how far the game has got."""

from typing import Any

from __main__ import Player
from _intrinsics import Buffer, present, refuse, select, slot_of, unchecked
from _rust import player_count

# No real game comes near this limit. It ends an endless loop of decisions within a second, even if
# each of them is put to Rust.
MAX_DECISIONS = 1_000_000

seat_count = player_count()
seated: Buffer[Any] = Buffer(8)
# The address of each seat's player, or 0 while the seat is empty.
addresses: Buffer[int] = Buffer(8)
for empty_seat in range(8):
    addresses[empty_seat] = 0
round_number = 0
decisions_made = 0


def take_seat(player: Any, seat: int) -> None:
    seated[seat] = player
    addresses[seat] = slot_of(player)


def current_round() -> int:
    return round_number


def advance_round() -> int:
    global round_number
    round_number += 1
    return round_number


@unchecked
def count_decision() -> None:
    global decisions_made
    decisions_made += 1
    if decisions_made > MAX_DECISIONS:
        raise RuntimeError(
            "the game has had 1,000,000 decisions, which is the limit\n"
            "help: look for a loop that never ends, or count its passes with `rounds()`"
        )


def find_seat(player: Any) -> int:
    """The seat of this very object, from 0, or -1."""
    found = find_among_four(slot_of(player), 0)
    return found if found >= 0 else find_among_four(slot_of(player), 4)


@unchecked
def find_among_four(address: int, first: int) -> int:
    """Every decision runs this, so it has no loop and no branch."""
    found = select(addresses[first] == address, first, -1)
    found = select(addresses[first + 1] == address, first + 1, found)
    found = select(addresses[first + 2] == address, first + 2, found)
    return select(addresses[first + 3] == address, first + 3, found)


def seat_of(player: Any) -> int:
    if isinstance(player, Player):
        seat = find_seat(present(player))
        if seat < 0:
            raise ValueError("this `Player` has no seat: it is a copy or a new one, and not one of `players`")
        return seat
    else:
        refuse("a player is needed here, but this is {}", player, help="give one of `players`")
