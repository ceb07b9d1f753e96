"""Words, and the text that `print` and messages make of values.

Text is built in a draft that Rust keeps: `begin_text` starts one, each `add_` function adds to the
latest, and `end_text` gives it as a word.
"""

from collections.abc import Iterator
from typing import Any

from _host import output, text_of
from _intrinsics import (
    add_text,
    as_whole,
    begin_print,
    begin_text,
    change_case,
    class_name,
    end_print,
    end_text,
    format_float,
    format_whole,
    format_word,
    has_method,
    is_below,
    is_code,
    is_dataclass,
    is_enum,
    is_number,
    is_printing,
    is_record,
    lazily_with_text,
    present,
    quote_word,
    refuse,
    replace_text,
    shown_fields,
    word_contains,
    word_ends_with,
    word_length,
    word_letter,
    word_starts_with,
)


def checked_word(value: Any) -> Any:
    if not isinstance(value, str):
        refuse("a word is needed here, but this is {}", value, help="inside `print`, write `str(...)` around it")
    return present(value)


class Word:
    """The methods of a word. In each, `self` is the word."""

    def __len__(self: Any) -> int:
        return word_length(self)

    def __getitem__(self: Any, index: Any) -> str:
        position = as_whole(index) + (len(self) if index < 0 else 0)
        if not is_below(position, len(self)):
            raise IndexError(f"index {index} does not exist in the word {self!r}")
        return word_letter(self, position)

    def __iter__(self: Any) -> Iterator[str]:
        for position in range(len(self)):
            yield word_letter(self, position)

    def __reversed__(self) -> Any:
        return reversed(list(self))

    def __contains__(self: Any, part: Any) -> bool:
        return word_contains(self, checked_word(part))

    def index(self, letter: Any, /) -> int:
        return list(self).index(self._one_letter(letter))

    def count(self, letter: Any, /) -> int:
        return list(self).count(self._one_letter(letter))

    def _one_letter(self, letter: Any) -> Any:
        if len(checked_word(letter)) != 1:
            raise ValueError(f"only one letter can be looked for in a word, and not {letter!r}")
        return letter

    def startswith(self: Any, start: Any, /) -> bool:
        if isinstance(start, tuple):
            return any(self.startswith(one) for one in start)
        return word_starts_with(self, checked_word(start))

    def endswith(self: Any, end: Any, /) -> bool:
        if isinstance(end, tuple):
            return any(self.endswith(one) for one in end)
        return word_ends_with(self, checked_word(end))

    def split(self, separator: Any = None) -> Any:
        refuse(
            "only text that is written out can be split, since every word must be known on loading",
            help='write the list, as in `["a", "b"]`; in a sheet, give each part a column',
        )

    def __add__(self, other: Any) -> str:
        return f"{self}{checked_word(other)}"

    def __mul__(self, times: Any) -> str:
        return "".join(str(self) for _ in range(times))

    def __rmul__(self, times: Any) -> str:
        return self.__mul__(times)

    def _slice(self, start: Any, stop: Any, step: Any) -> str:
        return "".join(list(self)[start:stop:step])

    def join(self: Any, parts: Any, /) -> str:
        mark = begin_text()
        for number, part in enumerate(parts):
            add_text(self if number > 0 else "")
            add_text(checked_word(part))
        return end_text(mark)

    def upper(self: Any) -> str:
        return change_case(self, "upper")

    def lower(self: Any) -> str:
        return change_case(self, "lower")

    def title(self: Any) -> str:
        return change_case(self, "title")

    def capitalize(self: Any) -> str:
        return change_case(self, "capitalize")

    def replace(self: Any, old: Any, new: Any, /) -> str:
        return replace_text(self, checked_word(old), checked_word(new))


def str_(value: Any = "", /) -> str:
    if value is None:
        return "None"
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "True" if value else "False"
    if isinstance(value, float):
        return format_float(value, "")
    if has_method(value, "__str__"):
        return str(checked_word(value.__str__()))
    if is_number(value):
        return format_whole(as_whole(value), "")
    if is_enum(value):
        return f"{class_name(value)}.{value.name}"
    return repr(value)


def repr_(value: Any, /) -> str:
    mark = begin_text()
    add_repr(value)
    return end_text(mark)


def add_repr(value: Any) -> None:
    if value is None:
        add_text("None")
    elif isinstance(value, str):
        add_text(quote_word(value))
    elif is_code(value):
        refuse("{} cannot be printed", value, help="call a function with `()`, and make a generator a list")
    elif is_record(value):
        add_text("(")
        add_record_repr(value)
        add_text(",)" if len(value) == 1 else ")")
    elif has_method(value, "__repr__"):
        add_text(checked_word(value.__repr__()))
    elif is_enum(value):
        add_text(f"<{class_name(value)}.{value.name}: {value.value!r}>")
    elif is_number(value):
        add_text(str(value))
    elif is_dataclass(value):
        add_object_repr(value)
    elif has_method(value, "_add_repr"):
        value._add_repr()
    else:
        add_text(f"<{class_name(value)}>")


def add_each_repr(items: Any) -> None:
    for number, item in enumerate(items):
        add_text(", " if number > 0 else "")
        add_repr(item)


def add_record_repr(items: Any) -> None:
    if len(items) > 0:
        add_repr(items[0])
        add_text(", " if len(items) > 1 else "")
        add_record_repr(items[1:])


def add_object_repr(value: Any) -> None:
    special = text_of(value)
    if special is None:
        add_text(class_name(value))
        add_text("(")
        add_fields_repr(shown_fields(value))
        add_text(")")
    else:
        add_text(special)


def add_fields_repr(fields: Any) -> None:
    if len(fields) > 0:
        add_text(fields[0][0])
        add_text("=")
        add_repr(fields[0][1])
        add_text(", " if len(fields) > 1 else "")
        add_fields_repr(fields[1:])


def formatted(value: Any, style: str) -> str:
    """What `{value:style}` gives in an f-string."""
    if style == "":
        return str(value)
    if value is None:
        raise TypeError(f"the format `:{style}` does not fit None")
    if isinstance(value, float):
        return format_float(value, style)
    if is_number(value):
        return format_whole(as_whole(value), style)
    if not (isinstance(value, str) or is_enum(value)):
        refuse("{} cannot have a format", value, help="put `!s` before the colon")
    return format_word(str(value), style)


def assertion_text(message: Any) -> str:
    return f"this `assert` failed: {message}"


class _Spread:
    def __init__(self, texts: list[str]) -> None:
        self._texts = texts


def spread(items: Any) -> _Spread:
    """An argument of `print` that has a `*`."""
    if not is_record(items):
        return _Spread([str(item) for item in items])
    if len(items) == 0:
        return _Spread([])
    return _Spread([str(items[0]), *spread(items[1:])._texts])


def print_if_wanted(write: Any) -> None:
    """Each call of `print` becomes a call of this, with a function that makes the real call."""
    if is_printing():
        begin_print()
        lazily_with_text(write)
        end_print()


def print_(*items: Any, sep: Any = None, end: Any = None, file: Any = None, flush: Any = False) -> None:
    mark = begin_text()
    add_printed(items, " " if sep is None else checked_word(sep), True)
    add_text("\n" if end is None else checked_word(end))
    output(end_text(mark), file)


def add_printed(items: Any, separator: str, is_first: bool) -> None:
    if len(items) == 0:
        return
    if isinstance(items[0], _Spread):
        for text in items[0]._texts:
            add_text("" if is_first else separator)
            add_text(text)
            is_first = False
    else:
        add_text("" if is_first else separator)
        add_text(str(items[0]))
        is_first = False
    add_printed(items[1:], separator, is_first)
