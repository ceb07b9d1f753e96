"""Where `print` leads. `declared_code.rs` appends the `declared_N` functions."""

# ruff: noqa: ANN401

from typing import Any

from __main__ import Player
from _intrinsics import present, refuse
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
        return f"seat {find_seat(value) + 1}"
    else:
        return None
