"""Who sits where, and how far the game has got."""

# ruff: noqa: ANN401

from typing import Any

from __main__ import Player
from _intrinsics import Buffer, present, refuse, select
from _rust import player_count

# No real game comes near this limit. It ends an endless loop of decisions within a second, even if
# each of them is put to Rust.
MAX_DECISIONS = 1_000_000

seat_count = player_count()
seated: Buffer[Any] = Buffer(8)
seats_taken = 0
round_number = 0
decisions_made = 0


def take_seat(player: Any) -> None:
    global seats_taken
    seated[seats_taken] = player
    seats_taken += 1


def current_round() -> int:
    return round_number


def advance_round() -> int:
    global round_number
    round_number += 1
    return round_number


def count_decision() -> None:
    global decisions_made
    decisions_made += 1
    if decisions_made > MAX_DECISIONS:
        raise RuntimeError(
            "the game has had 1,000,000 decisions, which is the limit\n"
            "help: look for a loop that never ends, or count its passes with `rounds()`"
        )


def find_seat(player: Any) -> int:
    """The seat of this very object, from 0, or -1. It has no branch for a processor to guess."""
    found = -1
    for seat in range(seats_taken):
        found = select(seated[seat] is player, seat, found)
    return found


def seat_of(player: Any) -> int:
    if isinstance(player, Player):
        seat = find_seat(present(player))
        if seat < 0:
            raise ValueError("this `Player` has no seat: it is a copy or a new one, and not one of `players`")
        return seat
    else:
        refuse("a player is needed here, but this is {}", player, help="give one of `players`")
