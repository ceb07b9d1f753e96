"""Equality, order and hashes of objects, and the functions that the syntax is rewritten to."""

from typing import Any

from _intrinsics import (
    Buffer,
    as_float,
    as_number,
    compare_lazily,
    compared_fields,
    float_bits,
    float_to_whole,
    has_method,
    is_compared_by_fields,
    is_dataclass,
    is_enum,
    is_hashed_by_fields,
    is_number,
    is_record,
    is_same,
    present,
    refuse,
    shared,
    slot_of,
    unchecked,
)

# An odd number with well-mixed bits: 2**64 divided by the golden ratio.
SPREADER = -0x61C8864680B583EB


def have_equal_fields(left: Any, right: Any) -> bool:
    return compared_fields(left) == compared_fields(right)


def has_lesser_fields(left: Any, right: Any) -> bool:
    return compared_fields(left) < compared_fields(right)


def has_no_greater_fields(left: Any, right: Any) -> bool:
    return compared_fields(left) <= compared_fields(right)


def is_among(item: Any, items: Any) -> bool:
    return any(is_same(own, item) for own in items)


def hash_of(value: Any) -> int:
    """Equal values have equal hashes, whatever their types."""
    if value is None:
        return 0
    if is_number(value):
        return hash_of_number(as_number(value))
    if isinstance(value, str) or is_enum(value):
        return slot_of(value)
    if is_record(value):
        return hash_of_record(0, value)
    if isinstance(value, tuple):
        result = 0
        for item in value:
            result = combined(result, hash_of(item))
        return result
    return hash_of_object(value)


@shared
def hash_of_number(number: Any) -> int:
    if isinstance(number, int):
        return number
    whole = float_to_whole(number)
    return whole if as_float(whole) == number else float_bits(number)


def hash_of_record(so_far: int, items: Any) -> int:
    if len(items) == 0:
        return so_far
    return hash_of_record(combined(so_far, hash_of(items[0])), items[1:])


def hash_of_object(value: Any) -> int:
    if has_method(value, "__hash__"):
        return hash_of(compare_lazily(value.__hash__))
    if is_hashed_by_fields(value):
        return hash_of(compared_fields(value))
    if not is_dataclass(value):
        refuse("{} cannot be a key of a dict or an item of a set", value, help="use a tuple, as in `tuple(items)`")
    if is_compared_by_fields(value) or has_method(value, "__eq__"):
        refuse(
            "{} can change, so it cannot be a key of a dict or an item of a set",
            value,
            help="write `@dataclass(frozen=True)` if it never changes, or else `@dataclass(eq=False)`",
        )
    return slot_of(value)


@shared
@unchecked
def combined(so_far: int, next_hash: int) -> int:
    return (so_far + next_hash + 1) * SPREADER


def is_sequence(value: Any) -> bool:
    """Whether the value can match a `case` in brackets."""
    return value is not None and isinstance(present(value), list) | isinstance(present(value), tuple)


def checked_default(value: Any) -> Any:
    """Python refuses a default that all the objects of a dataclass would share and could change."""
    if has_method(value, "clear") or (is_compared_by_fields(value) and not is_hashed_by_fields(value)):
        refuse(
            "{} cannot be the default of a field, since all objects would share it",
            value,
            help="write `field(default_factory=list)`, or `field(default_factory=lambda: ...)` with the value",
        )
    return value


def run_callback(record: Buffer[Any], first: int, second: int) -> float:
    """Rust calls this for a function that a host function was given."""
    return as_float(record[0][1](first, second))
