"""Where `print` and the result of `play` lead. `declared_code.rs` appends the `declared_N` functions."""

from typing import Any

from __main__ import Player
from _intrinsics import note, present, refuse
from _rust import describe_offer, report_print, report_text
from _table import current_round, find_seat, seat_of


class OfferDescription:
    """As the `file` of `print`, it takes the text as the description of an option."""

    def __init__(self) -> None:
        pass


class FieldText:
    """As the `file` of `print`, it takes the text as the value of a player's field."""

    def __init__(self, seat: int, field: int) -> None:
        self.seat = seat
        self.field = field


class Winners:
    """Who won, as a bit for each seat."""

    def __init__(self, seats: int) -> None:
        self.seats = seats


def returned_by_play(result: Any) -> Winners:
    """The compiler calls this at each `return` of `play` if it can, and `_entries` calls it again."""
    if result is None:
        return Winners(0)
    elif isinstance(result, Winners):
        return present(result)
    elif isinstance(result, Player):
        return Winners(1 << seat_of(result))
    elif isinstance(result, (list, tuple)):
        # Loading thus learns that a win may be shared.
        note(True)
        seats = 0
        for winner in present(result):
            seats |= 1 << seat_of(winner)
        return Winners(seats)
    else:
        refuse(
            "`play` must return who won, but it returns {}",
            result,
            help="return one of `players`, a list of them, or None if nobody won",
        )


def output(text: str, file: Any) -> None:
    if file is None:
        report_print(text, current_round(), -1)
    elif isinstance(file, Player):
        report_print(text, current_round(), seat_of(file))
    elif isinstance(file, OfferDescription):
        describe_offer(text)
    elif isinstance(file, FieldText):
        report_text(present(file).seat, present(file).field, text)
    else:
        refuse(
            "`file` must be a player, but this is {}",
            file,
            help="`print(..., file=me)` shows a line to that player alone",
        )


def text_of(value: Any) -> str | None:
    if isinstance(value, Player):
        seat = find_seat(value)
        return f"seat {seat + 1}" if seat >= 0 else "a player with no seat"
    else:
        return None
