"""Dicts and sets. Each keeps its entries in the order in which they were added."""

from collections.abc import Iterator
from typing import Any

from _comparing import combined, hash_of
from _intrinsics import (
    NOT_GIVEN,
    Buffer,
    add_text,
    buffer_like,
    changes,
    class_name,
    counted,
    has_method,
    is_given,
    is_number,
    is_record,
    is_same,
    keyword_pairs,
    mark_cold,
    present,
    refuse,
    shift_right_unsigned,
    unchecked,
)
from _loops import count_ahead, in_any_order
from _text import add_each_repr, add_repr

# A table with room for no more entries than this is searched from the start, and has no index.
SMALL = 8


class _Table:
    def __init__(self) -> None:
        self._length = 0
        # How many entries have been written. A deleted one keeps its place until the next rebuild.
        self._written = 0
        self._capacity = SMALL
        self._keys: Buffer[Any] = Buffer(SMALL)
        self._values: Buffer[Any] = Buffer(SMALL)
        self._is_kept: Buffer[bool] = Buffer(SMALL)
        # Twice as many places as the capacity, each with the position of an entry, or -1.
        self._index: Buffer[int] = Buffer(0)

    def __len__(self) -> int:
        return self._length

    def __contains__(self, key: Any) -> bool:
        return self._find(key) >= 0

    @counted
    @unchecked
    def _find(self, key: Any) -> int:
        """The position of the entry with this key, or -1."""
        if self._capacity > SMALL:
            return self._look_up(key)
        position = self._written - 1
        while position >= 0 and not (is_same(self._keys[position], key) and self._is_kept[position]):
            position -= 1
        return position

    @unchecked
    def _first_place(self, key: Any) -> int:
        return shift_right_unsigned(combined(0, hash_of(key)), 32) & (2 * self._capacity - 1)

    @unchecked
    def _look_up(self, key: Any) -> int:
        place = self._first_place(key)
        position = self._index[place]
        while position >= 0 and not (is_same(self._keys[position], key) and self._is_kept[position]):
            place = (place + 1) & (2 * self._capacity - 1)
            position = self._index[place]
        return position

    @unchecked
    def _add_to_index(self, position: int) -> None:
        place = self._first_place(self._keys[position])
        while self._index[place] >= 0:
            place = (place + 1) & (2 * self._capacity - 1)
        self._index[place] = position

    @unchecked
    def _add_entry(self, key: Any, value: Any) -> None:
        """The key must not be there yet."""
        if self._written == self._capacity:
            mark_cold()
            self._rebuild()
        position = self._written
        self._keys[position] = key
        self._values[position] = value
        self._is_kept[position] = True
        self._written += 1
        self._length += 1
        if self._capacity > SMALL:
            self._add_to_index(position)

    @unchecked
    def _rebuild(self) -> None:
        """Drops the deleted entries, and leaves room for at least as many again as are kept."""
        is_growing = 2 * self._length > self._capacity
        old_keys = self._keys
        old_values = self._values
        was_kept = self._is_kept
        if is_growing:
            self._grow()
        kept = 0
        for position in range(self._written):
            if was_kept[position]:
                self._keys[kept] = old_keys[position]
                self._values[kept] = old_values[position]
                self._is_kept[kept] = True
                kept += 1
        self._written = kept
        if self._capacity > SMALL:
            for place in range(2 * self._capacity):
                self._index[place] = -1
            for position in range(kept):
                self._add_to_index(position)

    def _grow(self) -> None:
        capacity = 4 * self._capacity
        self._keys = buffer_like(self._keys, capacity)
        self._values = buffer_like(self._values, capacity)
        self._is_kept = buffer_like(self._is_kept, capacity)
        self._index = buffer_like(self._index, 2 * capacity)
        self._capacity = capacity

    def _put(self, key: Any, value: Any) -> None:
        position = self._find(key)
        if position < 0:
            self._add_entry(key, value)
        else:
            self._values[position] = value

    def _delete(self, position: int) -> None:
        self._is_kept[position] = False
        self._length -= 1

    def _find_or_fail(self, key: Any) -> int:
        position = self._find(key)
        if position < 0:
            raise KeyError(f"{key!r} is not in the {class_name(self)}\nhelp: test with `in` first")
        return position

    @counted
    @unchecked
    def _positions(self) -> Iterator[int]:
        count_ahead(0, self._written)
        length = self._length
        position = 0
        while position < self._written:
            if self._is_kept[position]:
                yield position
                if self._length != length:
                    raise RuntimeError("the dict changed size during a loop over it\nhelp: loop over `list(...)` of it")
            position += 1

    @changes
    def clear(self) -> None:
        self._length = 0
        self._written = 0
        self._capacity = SMALL


class _Dict(_Table):
    def __iter__(self) -> Iterator[Any]:
        for position in self._positions():
            yield self._keys[position]

    def __reversed__(self) -> Any:
        return reversed(list(self))

    def __getitem__(self, key: Any) -> Any:
        return self._values[self._find_or_fail(key)]

    @changes
    def __setitem__(self, key: Any, value: Any) -> None:
        self._put(key, value)

    @changes
    def __delitem__(self, key: Any) -> None:
        self._delete(self._find_or_fail(key))

    def get(self, key: Any, default: Any = None, /) -> Any:
        position = self._find(key)
        return default if position < 0 else self._values[position]

    @changes
    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self._add_entry(key, default)
        return self._values[self._find(key)]

    @changes
    def pop(self, key: Any, default: Any = NOT_GIVEN, /) -> Any:
        if is_given(default) and key not in self:
            return default
        position = self._find_or_fail(key)
        self._delete(position)
        return self._values[position]

    @changes
    def popitem(self) -> tuple[Any, Any]:
        if self._length == 0:
            raise KeyError("nothing can be popped from an empty dict")
        position = self._written - 1
        while not self._is_kept[position]:
            position -= 1
        self._delete(position)
        return self._keys[position], self._values[position]

    def _put_all(self, other: Any, keywords: Any) -> None:
        if is_given(other):
            for key, value in other.items() if has_method(other, "items") else other:
                self._put(key, value)
        if len(keywords) > 0:
            self._put_all(keywords, ())

    @changes
    def update(self, other: Any = NOT_GIVEN, /, **keywords: Any) -> None:
        self._put_all(other, keyword_pairs(keywords))

    def copy(self) -> Any:
        return dict_(self)

    def __or__(self, other: Any) -> Any:
        result = self.copy()
        result._put_all(pairs_of(other), ())
        return result

    @changes
    def __ior__(self, other: Any) -> Any:
        self._put_all(other, ())
        return self

    def keys(self) -> Any:
        return dict_keys_(self)

    def values(self) -> Any:
        return dict_values_(self)

    def items(self) -> Any:
        return dict_items_(self)

    def __eq__(self, other: Any) -> bool:
        return self._has_same_items(other)

    def _has_same_items(self, other: Any) -> bool:
        if not has_method(other, "_has_same_items"):
            return False
        return len(other) == self._length and all(pair in other.items() for pair in self.items())


def add_pairs_repr(pairs: Any) -> None:
    add_text("{")
    for number, (key, value) in enumerate(pairs):
        add_text(", " if number > 0 else "")
        add_repr(key)
        add_text(": ")
        add_repr(value)
    add_text("}")


class dict_(_Dict):
    def __init__(self, other: Any = NOT_GIVEN, /, **keywords: Any) -> None:
        _Table.__init__(self)
        self._put_all(other, keyword_pairs(keywords))

    @staticmethod
    def fromkeys(keys: Any, value: Any = None, /) -> Any:
        return dict_((key, value) for key in keys)

    def _add_repr(self) -> None:
        add_pairs_repr(self.items())


def pairs_of(other: Any) -> Any:
    if not has_method(other, "_has_same_items"):
        refuse("a dict is needed here, but this is {}", other)
    return other.items()


class _View:
    def __init__(self, table: Any) -> None:
        self._table = table

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Any]:
        """The keys. The other views have their own."""
        keys: Iterator[Any] = iter(self._table)
        return keys

    def __reversed__(self) -> Any:
        return reversed(list(self))

    def _add_repr(self) -> None:
        add_text(f"{class_name(self)}({list(self)})")


class dict_keys_(_View):
    def __contains__(self, key: Any) -> bool:
        return key in self._table

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, (set, dict_keys_)) and set(self) == set(other)

    def __and__(self, other: Any) -> Any:
        return set(self).intersection(other)

    def __or__(self, other: Any) -> Any:
        return set(self).union(other)

    def __sub__(self, other: Any) -> Any:
        return set(self).difference(other)


class dict_values_(_View):
    def __iter__(self) -> Iterator[Any]:
        for position in self._table._positions():
            yield self._table._values[position]


class dict_items_(_View):
    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        for position in self._table._positions():
            yield self._table._keys[position], self._table._values[position]

    def __contains__(self, pair: Any) -> bool:
        key, value = pair
        position = self._table._find(key)
        return position >= 0 and is_same(self._table._values[position], value)

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, dict_items_) and self._table._has_same_items(other._table)


class set_(_Table):
    def __init__(self, iterable: Any = NOT_GIVEN, /) -> None:
        _Table.__init__(self)
        if is_given(iterable):
            self._add_all(iterable)

    def __iter__(self) -> Any:
        refuse("a set has no order, so it cannot be looped over", help="write `sorted(...)` around it, or use a list")

    def _unordered(self) -> Iterator[Any]:
        for position in self._positions():
            yield self._keys[position]

    def _add_repr(self) -> None:
        """Python's order is arbitrary. For small numbers it is often the rising one."""
        items = list(self._unordered())
        if len(items) == 0:
            add_text("set()")
        else:
            add_text("{")
            add_each_repr(sorted(items) if is_number(items[0]) and None not in items else items)
            add_text("}")

    def _add_all(self, items: Any) -> None:
        for item in in_any_order(items):
            self._put(item, None)

    def _become(self, other: Any) -> None:
        self.clear()
        self._add_all(other)

    def copy(self) -> Any:
        return set_(self)

    @changes
    def add(self, item: Any, /) -> None:
        self._put(item, None)

    @changes
    def remove(self, item: Any, /) -> None:
        self._delete(self._find_or_fail(item))

    @changes
    def discard(self, item: Any, /) -> None:
        position = self._find(item)
        if position >= 0:
            self._delete(position)

    def pop(self) -> Any:
        refuse("`pop` on a set depends on its order", help="take `min(...)` of it, and then `remove` that")

    def union(self, *others: Any) -> Any:
        result = self.copy()
        result._add_all(item for other in as_sets(others) for item in other._unordered())
        return result

    def intersection(self, *others: Any) -> Any:
        sets = as_sets(others)
        return set_(item for item in self._unordered() if all(item in other for other in sets))

    def difference(self, *others: Any) -> Any:
        sets = as_sets(others)
        return set_(item for item in self._unordered() if all(item not in other for other in sets))

    def symmetric_difference(self, other: Any, /) -> Any:
        other_set = set_(other)
        return self.difference(other_set).union(other_set.difference(self))

    @changes
    def update(self, *others: Any) -> None:
        for other in as_sets(others):
            self._add_all(other)

    @changes
    def intersection_update(self, *others: Any) -> None:
        self._become(self.intersection(*others))

    @changes
    def difference_update(self, *others: Any) -> None:
        self._become(self.difference(*others))

    @changes
    def symmetric_difference_update(self, other: Any, /) -> None:
        self._become(self.symmetric_difference(other))

    def issuperset(self, other: Any, /) -> bool:
        return all(item in self for item in in_any_order(other))

    def issubset(self, other: Any, /) -> bool:
        return set_(other).issuperset(self)

    def isdisjoint(self, other: Any, /) -> bool:
        return not any(item in self for item in in_any_order(other))

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, (set, dict_keys_)):
            return False
        return len(other) == self._length and self.issuperset(other)

    def __le__(self, other: Any) -> bool:
        return bool(checked_set(other).issuperset(self))

    def __lt__(self, other: Any) -> bool:
        return self._length < len(other) and self <= other

    def __or__(self, other: Any) -> Any:
        return self.union(checked_set(other))

    def __and__(self, other: Any) -> Any:
        return self.intersection(checked_set(other))

    def __sub__(self, other: Any) -> Any:
        return self.difference(checked_set(other))

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(checked_set(other))

    @changes
    def __ior__(self, other: Any) -> Any:
        self.update(checked_set(other))
        return self

    @changes
    def __iand__(self, other: Any) -> Any:
        self._become(self & other)
        return self

    @changes
    def __isub__(self, other: Any) -> Any:
        self._become(self - other)
        return self

    @changes
    def __ixor__(self, other: Any) -> Any:
        self._become(self ^ other)
        return self


def as_sets(iterables: Any) -> list[Any]:
    """The arguments of a method such as `union`, each as a set of its own."""
    if not is_record(iterables):
        return [set_(iterable) for iterable in iterables]
    if len(iterables) == 0:
        return []
    return [set_(iterables[0]), *as_sets(iterables[1:])]


def checked_set(other: Any) -> Any:
    if isinstance(other, dict_keys_):
        return set_(other)
    if not isinstance(other, set):
        refuse("a set is needed here, but this is {}", other, help="write `set(...)` around it")
    return present(other)
