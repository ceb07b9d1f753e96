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

from collections.abc import Callable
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

def member_at(enum: type[T], index: int) -> T:
    """The member at a position, which is not checked."""

def present(value: T | None) -> T:
    """The value with None taken out of its type. It fails if the value is None."""

def shift_right_unsigned(bits: int, count: int) -> int: ...
def multiply_high_unsigned(first: int, second: int) -> int:
    """The upper 64 bits of the product, with both numbers read as unsigned."""

class Buffer(Generic[T]):
    """Room for `size` values of one type, which start as zeros. Indexes are not checked."""

    def __init__(self, size: int) -> None: ...
    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...

def is_record(value: object) -> bool:
    """Whether the value is a tuple whose length is part of its type."""

def is_enum(value: object) -> bool: ...
def is_dataclass(value: object) -> bool: ...
def is_optional(value: object) -> bool:
    """Whether the type of the value holds None as well as something else."""
