"""What the generated code uses to read features and fields."""

from typing import Any

from _host import FieldText
from _intrinsics import accepts, is_enum, member_index, present
from _rust import report_float, report_none, report_whole, report_word


def as_feature(value: Any, name: str) -> Any:
    if value is None:
        raise TypeError(f"a strategy reads the feature `{name}`, but it is None and not a number")
    else:
        return present(value)


def report(seat: int, field: int, value: Any) -> None:
    """Gives Rust a field that is a number, a truth, a word or an enum's member."""
    if value is None:
        report_none(seat, field)
    elif is_enum(present(value)):
        report_whole(seat, field, member_index(present(value)))
    elif isinstance(value, str):
        report_word(seat, field, present(value))
    elif isinstance(value, float):
        report_float(seat, field, present(value))
    else:
        report_whole(seat, field, int(present(value)))


def report_as_text(seat: int, field: int, value: Any) -> None:
    """Gives Rust a field of any other type, if it can be printed."""

    def show(shown: Any) -> None:
        print(shown, end="", file=FieldText(seat, field))  # type: ignore[call-overload]

    if accepts(show, value):
        show(value)
