"""The operators and functions of numbers that take more than one instruction."""

from typing import Any

from _intrinsics import (
    as_float,
    as_number,
    as_truth,
    as_whole,
    cold,
    divide_large,
    divide_unsigned,
    float_absolute,
    float_floor,
    float_nearest,
    float_power,
    float_quotient,
    float_remainder,
    float_square_root,
    float_to_whole,
    is_below,
    refuse,
    remainder_unsigned,
    round_to_digits,
    select,
    shared,
    shift_left_wrapping,
    shift_right_signed,
    unchecked,
)

INFINITY = 1e999
# A float holds every whole number up to this size exactly.
LARGEST_EXACT = 2**53
# Every whole number of 64 bits is below this float, and no less than its negative.
WHOLE_LIMIT = 9223372036854775808.0


@shared
def divide(dividend: Any, divisor: Any) -> float:
    if divisor == 0:
        raise ZeroDivisionError("this divides by zero")
    if isinstance(dividend, int) and isinstance(divisor, int) and not (is_exact(dividend) and is_exact(divisor)):
        return divide_inexact(dividend, divisor)
    return float_quotient(as_float(dividend), as_float(divisor))


@shared
@unchecked
def is_exact(number: int) -> bool:
    return is_below(number + LARGEST_EXACT, 2 * LARGEST_EXACT)


@shared
@cold
def divide_inexact(dividend: int, divisor: int) -> float:
    return divide_large(dividend, divisor)


@shared
def floor_divide(dividend: Any, divisor: Any) -> Any:
    if isinstance(dividend, float) or isinstance(divisor, float):
        return divide_floats(as_float(dividend), as_float(divisor))[0]
    if divisor <= 0:
        return divide_by_negative(dividend, divisor)
    return divide_by_positive(dividend, divisor)


@shared
@unchecked
def modulo(dividend: Any, divisor: Any) -> Any:
    if isinstance(dividend, float) or isinstance(divisor, float):
        return divide_floats(as_float(dividend), as_float(divisor))[1]
    if divisor <= 0:
        return modulo_of_negative(dividend, divisor)
    is_power_of_two = divisor & (divisor - 1) == 0
    if is_power_of_two:
        return dividend & (divisor - 1)
    return dividend - divisor * divide_by_positive(dividend, divisor)


@shared
def divide_by_positive(dividend: int, divisor: int) -> int:
    """Flipping the bits of a negative dividend, and then of the quotient, rounds it down."""
    sign = shift_right_signed(dividend, 63)
    return divide_unsigned(dividend ^ sign, divisor) ^ sign


@shared
@cold
@unchecked
def modulo_of_negative(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise ZeroDivisionError("this divides by zero")
    left_over = remainder_unsigned(dividend if dividend > 0 else -dividend, -divisor)
    return left_over + divisor if dividend > 0 and left_over != 0 else -left_over


@shared
@cold
@unchecked
def divide_by_negative(dividend: int, divisor: int) -> int:
    has_remainder = modulo_of_negative(dividend, divisor) != 0
    size = divide_unsigned(dividend if dividend > 0 else -dividend, -divisor)
    if dividend > 0:
        return -size - has_remainder
    if size < 0:
        raise OverflowError("this whole number is too large for 64 bits")
    return size


@shared
def divide_floats(dividend: float, divisor: float) -> tuple[float, float]:
    """The quotient, rounded down, and the remainder, which has the sign of the divisor."""
    if divisor == 0:
        raise ZeroDivisionError("this divides by zero")
    remainder = float_remainder(dividend, divisor)
    quotient = float_nearest(float_quotient(dividend - remainder, divisor))
    if remainder == 0:
        remainder = -0.0 if divisor < 0 else 0.0
    elif (remainder < 0) != (divisor < 0):
        remainder += divisor
        quotient -= 1
    if quotient == 0:
        quotient = 0.0 * float_quotient(dividend, divisor)
    return quotient, remainder


def divmod_(dividend: Any, divisor: Any, /) -> tuple[Any, Any]:
    return dividend // divisor, dividend % divisor


@shared
def power(base: Any, exponent: Any) -> Any:
    if isinstance(base, float) or isinstance(exponent, float):
        return power_of_floats(as_float(base), as_float(exponent))
    if exponent == 2:
        return base * base
    if exponent < 0:
        raise ValueError(
            f"a whole number cannot be raised to the power {exponent}\nhelp: make the base a float, as in `2.0 ** n`"
        )
    result = 1
    while exponent > 0:
        if exponent & 1:
            result *= base
        exponent = shift_right_signed(exponent, 1)
        if exponent > 0:
            base *= base
    return result


@shared
def power_of_floats(base: float, exponent: float) -> float:
    result = float_power(base, exponent)
    if not is_finite(result) and is_finite(base) and is_finite(exponent):
        raise ValueError(f"{base} to the power {exponent} is not a number that a float can hold")
    return result


@shared
def is_finite(number: float) -> bool:
    return float_absolute(number) < INFINITY


def pow_(base: Any, exp: Any) -> Any:
    return base**exp


def shift_left(number: Any, count: Any) -> int:
    bits = as_whole(number)
    places = checked_shift(as_whole(count))
    shifted = shift_left_wrapping(bits, places)
    if shift_right_signed(shifted, places) != bits or (count > 63 and bits != 0):
        raise OverflowError("this whole number is too large for 64 bits")
    return shifted


def shift_right(number: Any, count: Any) -> int:
    return shift_right_signed(as_whole(number), checked_shift(as_whole(count)))


@shared
def checked_shift(count: int) -> int:
    if count < 0:
        raise ValueError(f"bits cannot be shifted by {count}")
    return select(count > 63, 63, count)


@unchecked
def abs_(value: Any, /) -> Any:
    number = as_number(value)
    if isinstance(number, float):
        return float_absolute(number)
    size = select(number < 0, -number, number)
    if size < 0:
        raise OverflowError("this whole number is too large for 64 bits")
    return size


def bool_(value: Any = False, /) -> bool:
    return as_truth(value)


def int_(value: Any = 0, /) -> int:
    refuse_word(value)
    number = as_number(value)
    return truncated(number) if isinstance(number, float) else as_whole(number)


def float_(value: Any = 0.0, /) -> float:
    if isinstance(value, str):
        if value == "inf" or value == "+inf" or value == "infinity" or value == "Infinity":
            return INFINITY
        if value == "-inf" or value == "-infinity" or value == "-Infinity":
            return -INFINITY
    refuse_word(value)
    return as_float(value)


def refuse_word(value: Any) -> None:
    if isinstance(value, str):
        refuse("a word cannot be turned into a number", help="keep the numbers in a dict, with the words as keys")


@shared
def truncated(number: float) -> int:
    if not -WHOLE_LIMIT <= number < WHOLE_LIMIT:
        raise OverflowError(f"{number} cannot be made a whole number of 64 bits")
    return float_to_whole(number)


def floor(value: Any, /) -> int:
    number = as_number(value)
    return truncated(float_floor(number)) if isinstance(number, float) else as_whole(number)


def ceil(value: Any, /) -> int:
    number = as_number(value)
    return truncated(-float_floor(-number)) if isinstance(number, float) else as_whole(number)


def sqrt(value: Any, /) -> float:
    number = as_float(value)
    if number < 0:
        raise ValueError(f"{number} is negative, so it has no square root")
    return float_square_root(number)


def round_(number: Any, ndigits: Any = None) -> Any:
    value = as_number(number)
    if not isinstance(value, float):
        return value if ndigits is None else round_whole(value, as_whole(ndigits))
    if ndigits is None:
        return truncated(float_nearest(value))
    return round_to_digits(value, as_whole(ndigits))


@shared
def round_whole(number: int, digits: int) -> int:
    """A half goes to the even multiple, as it does for floats."""
    if digits >= 0:
        return number
    unit: int = 10**-digits
    multiples, rest = divmod(number, unit)
    if 2 * rest > unit or (2 * rest == unit and multiples % 2 == 1):
        multiples += 1
    return multiples * unit
