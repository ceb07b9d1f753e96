"""What Rust runs. Each function returns the rounds times 256, plus a bit for each seat that won."""

# ruff: noqa: ANN401

from typing import Any

from __main__ import Player, play
from _declared import new_player
from _intrinsics import present, refuse
from _luck import start_game
from _players import report_fields
from _table import current_round, seat_count, seat_of, seated, take_seat


def play_game(key_of_deal: int, key_of_game: int, key_of_strategies: int) -> int:
    start_game(key_of_deal, key_of_game, key_of_strategies)
    players = []
    for seat in range(seat_count):
        player = new_player(seat + 1)
        take_seat(player, seat)
        players.append(player)
    winners = winning_seats(play(players))
    return end_game() + winners


def end_game() -> int:
    """Reports the players' facts. Rust runs it itself after a game stops at `max_rounds`."""
    for seat in range(seat_count):
        report_fields(seated[seat], seat)
    return current_round() * 256


def winning_seats(result: Any) -> int:
    if result is None:
        return 0
    elif isinstance(result, Player):
        return 1 << seat_of(result)
    elif isinstance(result, list) or isinstance(result, tuple):  # noqa: SIM101
        seats = 0
        for winner in present(result):
            seats |= 1 << seat_of(winner)
        return seats
    else:
        refuse(
            "`play` must return who won, but it returns {}",
            result,
            help="return one of `players`, a list of them, or None if nobody won",
        )
