"""What the compiler itself offers to the library and to support modules. A user's file has none.

Such modules may also use `raise SomeError(f"...")`, which is a failure in play at the user's line;
`yield`, once in a function; `**keywords`; `from __main__ import NAME`, for the user's names; and
imports of each other. Their annotations are ignored, except on a `@host` function.

Each function is compiled anew for each place that calls it, for the types that it gets there. A
test whose answer follows from the types is decided then, and the other branch is not even checked.
Such tests are `x is None`, `isinstance(x, Class)` (also `int`, `float`, `bool` and `str`, each
exactly; `None` is ignored), `len` of a tuple, the `is_` functions below, and `==` on words, since
a word's type is the set of words that it can be.
"""

from collections.abc import Callable, Iterator
from typing import Any, Generic, NoReturn, TypeVar

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

def host(function: F) -> F:
    """Marks a function that Rust implements. Its body is ignored.

    Its parameters are `int`, `bool`, `float`, `str` or `Callable[[int, int], float]`, and it
    returns `int`, `bool`, `float` or `None`.
    """

def effect(verb: str) -> Callable[[F], F]:
    """Marks a function that the top level, `print`'s arguments and lazy keywords may not reach.

    `verb` completes "may not ...", as in "draw or roll".
    """

def shared(function: F) -> F:
    """Marks a function that is compiled once for each set of types, and not for each call.

    It should make no containers and refuse nothing, since those would be of its first call.
    """

def cold(function: F) -> F:
    """Marks a function that is rarely called. It is never inlined."""

def counted(function: F) -> F:
    """Marks a function whose loops are short, or follow a call of `count_ahead`."""

def changes(function: F) -> F:
    """Marks a function of the library that changes its first argument. No other does."""

def unchecked(function: F) -> F:
    """Marks a function in which `+`, `-` and `*` on whole numbers wrap around at 64 bits."""

def refuse(message: str, *values: object, help: str = "") -> NoReturn:
    """Refuses the file on loading, at the user's line. Each `{}` describes the type of a value."""

def stop() -> NoReturn:
    """Ends the run at once, without a failure."""

def note(*values: object) -> None:
    """Reports the types of the values to the embedding program. It does nothing at run time."""

def note_keywords(keywords: Any, argument: object, *values: object) -> None:
    """The same, and also what each lazy keyword gives for `argument`, if that is not None."""

def lazily(function: Callable[[], T]) -> T:
    """Calls a function that may change nothing that outlasts it, such as a noted property.

    A lazy keyword is read as `keywords.NAME(argument)`, which does the same.
    """

def accepts(function: object, argument: object) -> bool:
    """Whether the function, or the lazy keyword, can be compiled for an argument of this type."""

def is_traced() -> bool:
    """Whether the program is compiled with `print` and with messages for its failures."""

def site_key() -> int:
    """A 64-bit constant for the innermost call in the user's file that led here.

    It is the 64-bit FNV-1a hash of the UTF-8 text `FUNCTION/CALLEE/N`. FUNCTION is the name of the
    innermost `def` around the call, or empty. CALLEE is the name just before the call's brackets.
    N counts the calls of that name that open their brackets earlier in `def`s of that name. So most
    edits of a file leave the keys of its other calls as they were.
    """

def site_number() -> int:
    """The same call as a constant from 0 up to `site_count()`. Only calls that ask are counted."""

def site_count() -> int: ...
def member_index(member: object) -> int:
    """The position of a member in its enum, from 0."""

def member_at(enum: object, index: int) -> Any:
    """The member at a position, which is not checked."""

def present(value: T | None) -> T:
    """The value with None taken out of its type. It fails if the value is None."""

def select(test: object, then: T, otherwise: T) -> T:
    """`then if test else otherwise`, without a branch for the processor to guess."""

def spend_steps(steps: int) -> None:
    """Counts steps against the limit of a run."""

def mark_cold() -> None:
    """Says that this branch rarely runs."""

class Buffer(Generic[T]):
    """Room for `size` values of one type. Indexes are not checked, and an item starts as garbage."""

    def __init__(self, size: int) -> None: ...
    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...

def buffer_like(buffer: Buffer[T], size: int) -> Buffer[T]:
    """A new buffer whose items have the same type as those of another."""

def buffer_from(buffer: Buffer[T], index: int) -> Buffer[T]:
    """The later part of a buffer, which shares its memory."""

# Questions about types. Each ignores None.

NOT_GIVEN: Any
"""The default of a parameter for which None is a real value."""

def is_given(value: object) -> bool: ...
def is_record(value: object) -> bool:
    """Whether the value is a tuple whose length is part of its type."""

def is_number(value: object) -> bool:
    """Whether it is a truth, a whole number, a float, or a member of an `IntEnum`."""

def is_enum(value: object) -> bool: ...
def is_generator(value: object) -> bool: ...
def is_code(value: object) -> bool:
    """Whether it is a function, a generator, a class or a module."""

def is_dataclass(value: object) -> bool: ...
def is_compared_by_fields(value: object) -> bool: ...
def is_hashed_by_fields(value: object) -> bool: ...
def has_method(value: object, name: str) -> bool: ...
def captures_variables(function: object) -> bool: ...
def class_name(value: object) -> str:
    """The name of the value's class, or of the class that it is. It is empty for a number."""

# Conversions, which refuse a value of a type that has none.

def as_number(value: object) -> Any:
    """The value as a whole number or a float."""

def as_whole(value: object) -> int: ...
def as_float(value: object) -> float: ...
def as_truth(value: object) -> bool: ...

# Objects, enums and loops.

def is_same(left: object, right: object) -> bool:
    """`left is right or left == right`, which is how containers compare their items."""

def slot_of(value: object) -> int:
    """The number that stands for a word, a member of an enum or an object."""

def compared_fields(value: object) -> tuple[Any, ...]: ...
def shown_fields(value: object) -> tuple[tuple[str, Any], ...]: ...
def keyword_pairs(keywords: object) -> tuple[tuple[str, Any], ...]: ...
def member_count(enum: object) -> int: ...
def together(iterables: tuple[Any, ...], strict: object) -> Iterator[Any]:
    """`zip`, for a tuple of things to loop over whose length is part of its type."""

def compare_lazily(function: Callable[[], T]) -> T:
    """`lazily`, with errors that speak of a method which compares or hashes."""

# Single instructions. None checks its arguments, and no divisor may be zero.

def is_below(left: int, right: int) -> bool:
    """`left < right`, with both read as unsigned."""

def divide_unsigned(dividend: int, divisor: int) -> int: ...
def remainder_unsigned(dividend: int, divisor: int) -> int: ...
def multiply_high_unsigned(first: int, second: int) -> int:
    """The upper 64 bits of the product."""

def shift_left_wrapping(bits: int, count: int) -> int: ...
def shift_right_signed(bits: int, count: int) -> int: ...
def shift_right_unsigned(bits: int, count: int) -> int: ...
def float_quotient(dividend: float, divisor: float) -> float:
    """This divisor may be zero."""

def float_absolute(number: float) -> float: ...
def float_floor(number: float) -> float: ...
def float_nearest(number: float) -> float: ...
def float_square_root(number: float) -> float: ...
def float_to_whole(number: float) -> int: ...
def float_bits(number: float) -> int: ...

# Routines in Rust: `runtime/routines.rs`.

def float_power(base: float, exponent: float) -> float: ...
def float_remainder(dividend: float, divisor: float) -> float:
    """It has the sign of the dividend."""

def round_to_digits(number: float, digits: int) -> float: ...
def divide_large(dividend: int, divisor: int) -> float: ...
def word_length(word: str) -> int: ...
def word_letter(word: str, position: int) -> str: ...
def word_contains(word: str, part: str) -> bool: ...
def word_starts_with(word: str, start: str) -> bool: ...
def word_ends_with(word: str, end: str) -> bool: ...

# Text, which may be built only within `lazily_with_text` and in the message of `raise`.

def is_printing() -> bool:
    """The same as `is_traced`, but both branches are checked."""

def lazily_with_text(function: Callable[[], T]) -> T: ...
def begin_print() -> None: ...
def end_print() -> None:
    """Frees the text that has been built."""

def begin_text() -> int:
    """Starts a draft, and gives the mark by which it is ended."""

def add_text(word: str) -> None: ...
def end_text(mark: int) -> str: ...
def format_whole(number: int, style: str) -> str: ...
def format_float(number: float, style: str) -> str: ...
def format_word(word: str, style: str) -> str: ...
def quote_word(word: str) -> str: ...
def change_case(word: str, method: str) -> str: ...
def replace_text(word: str, old: str, new: str) -> str: ...
