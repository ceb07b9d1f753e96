"""Sorting, and the least and the greatest of some values."""

from typing import Any

from _intrinsics import NOT_GIVEN, Buffer, counted, is_given, is_record, present, refuse, select, unchecked
from _loops import in_any_order
from _sequences import copy_items, list_, reverse_items

# Stretches of this many items are sorted by insertion, and then merged.
RUN = 16


def sorted_(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    result = list_(in_any_order(iterable))
    count = len(result)
    if key is None:
        # Without a key the items are their own keys, and the buffer that moves with them is empty.
        nothing: Buffer[None] = Buffer(count)
        if count > 0:
            nothing[0] = None
        sort_by_keys(result._items, nothing, count, reverse)
        return result
    keys = list_(key(item) for item in result)
    sort_by_keys(keys._items, result._items, count, reverse)
    if isinstance(iterable, set):
        for position in range(1, count):
            if keys[position - 1] == keys[position]:
                raise ValueError(
                    "two items of a set have the same key, so their order is not settled"
                    "\nhelp: make the key a tuple that tells all items apart"
                )
    return result


def sort_by_keys(keys: Buffer[Any], items: Buffer[Any], count: int, reverse: Any) -> None:
    """Items with equal keys keep their order, in a reversed sort too."""
    if reverse:
        reverse_items(keys, count)
        reverse_items(items, count)
    sort_runs(keys, items, count)
    if count > RUN:
        merge_runs(keys, items, count)
    if reverse:
        reverse_items(keys, count)
        reverse_items(items, count)


@counted
@unchecked
def sort_runs(keys: Buffer[Any], items: Buffer[Any], count: int) -> None:
    for last in range(1, count):
        key = keys[last]
        item = items[last]
        position = last
        while position & (RUN - 1) != 0 and key < keys[position - 1]:
            keys[position] = keys[position - 1]
            items[position] = items[position - 1]
            position -= 1
        keys[position] = key
        items[position] = item


@unchecked
def merge_runs(keys: Buffer[Any], items: Buffer[Any], count: int) -> None:
    old_keys: Buffer[Any] = Buffer(count)
    old_items: Buffer[Any] = Buffer(count)
    width = RUN
    while width < count:
        copy_items(keys, old_keys, count)
        copy_items(items, old_items, count)
        start = 0
        while start + width < count:
            left = start
            right = middle = start + width
            end = min(middle + width, count)
            while start < end:
                takes_right = left == middle or (right < end and old_keys[right] < old_keys[left])
                source = select(takes_right, right, left)
                keys[start] = old_keys[source]
                items[start] = old_items[source]
                right += takes_right
                left += not takes_right
                start += 1
        width *= 2


def max_(*values: Any, key: Any = None, default: Any = NOT_GIVEN) -> Any:
    return extreme("max", values, key, default)


def min_(*values: Any, key: Any = None, default: Any = NOT_GIVEN) -> Any:
    return extreme("min", values, key, default)


def extreme(which: str, values: Any, key: Any, default: Any) -> Any:
    """`which` is a word and not a truth, so that it is settled when the code is compiled."""
    if not is_record(values):
        if len(values) == 1:
            raise TypeError(f"`{which}` is given one value, and needs two or more, or a list")
        return best_item(which, values, key, default)
    if len(values) == 0:
        refuse("this needs values to compare", help="give it two or more, or a list")
    if len(values) == 1:
        return best_item(which, values[0], key, default)
    if is_given(default):
        refuse("`default` goes only with one list of values", help="leave it out")
    if key is None:
        return best_of_record(which, present(values[0]), values[1:])
    return best_item(which, values, key, default)


def beats(which: str, score: Any, best: Any) -> bool:
    return bool(score > best if which == "max" else score < best)


def best_of_record(which: str, best: Any, rest: Any) -> Any:
    if len(rest) == 0:
        return best
    value = present(rest[0])
    return best_of_record(which, select(beats(which, value, best), value, best), rest[1:])


def best_item(which: str, items: Any, key: Any, default: Any) -> Any:
    """Of items that are equally good, it is the first."""
    is_found = False
    best_score: Any
    for item in items if key is not None else in_any_order(items):
        score = item if key is None else key(item)
        if not is_found or beats(which, score, best_score):  # noqa: F821 (it is set once `is_found` is)
            best = item
            best_score = score
            is_found = True
    if is_found:
        return best
    if not is_given(default):
        raise ValueError(f"`{which}` is given no values\nhelp: add `default=...`, or test for that first")
    return default
