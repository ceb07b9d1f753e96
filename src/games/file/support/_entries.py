"""What Rust runs. Each function returns the rounds times 256, plus a bit for each seat that won."""

from __main__ import play
from _declared import new_player
from _host import returned_by_play
from _luck import start_game
from _players import report_fields
from _table import current_round, seat_count, seated, take_seat


def play_game(key_of_deal: int, key_of_game: int, key_of_strategies: int) -> int:
    start_game(key_of_deal, key_of_game, key_of_strategies)
    players = []
    for seat in range(seat_count):
        player = new_player(seat + 1)
        take_seat(player, seat)
        players.append(player)
    winners = returned_by_play(play(players)).seats
    return end_game() + winners


def end_game() -> int:
    """Reports the players' facts. Rust runs it itself after a game stops at `max_rounds`."""
    for seat in range(seat_count):
        report_fields(seated[seat], seat)
    return current_round() * 256
