"""Lists, tuples and deques. Each keeps its items side by side in a buffer."""

from collections.abc import Iterator
from typing import Any

from _intrinsics import (
    NOT_GIVEN,
    Buffer,
    add_text,
    as_whole,
    buffer_from,
    buffer_like,
    changes,
    class_name,
    cold,
    counted,
    has_method,
    is_below,
    is_given,
    is_same,
    mark_cold,
    present,
    refuse,
    select,
    shared,
    unchecked,
)
from _loops import count_ahead
from _text import add_each_repr, add_repr

LEAST_CAPACITY = 8


class _Sequence:
    def __init__(self, capacity: int) -> None:
        # The compiler builds lists and tuples itself, and relies on the order of these fields.
        self._length = 0
        self._items: Buffer[Any] = Buffer(capacity)
        self._capacity = capacity

    def _itself(self) -> Any:
        """The object. Calling a method of a tuple is what puts the tuple in memory."""
        return self

    def _empty(self) -> Any:
        """A new sequence of the same class."""

    def __len__(self) -> int:
        return self._length

    @counted
    @unchecked
    def __iter__(self) -> Iterator[Any]:
        count_ahead(0, self._length)
        position = 0
        while position < self._length:
            yield self._items[position]
            position += 1

    @unchecked
    def __reversed__(self) -> Iterator[Any]:
        position = self._length - 1
        while is_below(position, self._length):
            yield self._items[position]
            position -= 1

    @unchecked
    def _position(self, index: Any) -> int:
        """The position that an index stands for, which may count from the end."""
        position = as_whole(index)
        if not is_below(position, self._length):
            mark_cold()
            position += self._length
            if not is_below(position, self._length):
                raise IndexError(missing_index_text(position - self._length, self._length))
        return position

    def __getitem__(self, index: Any) -> Any:
        return self._items[self._position(index)]

    @counted
    @unchecked
    def _find(self, item: Any, start: int, stop: int) -> int:
        count_ahead(start, stop)
        while start < stop:
            if is_same(self._items[start], item):
                return start
            start += 1
        return -1

    def __contains__(self, item: Any) -> bool:
        return self._find(item, 0, self._length) >= 0

    def index(self, item: Any, start: Any = None, stop: Any = None, /) -> int:
        first = slice_end(start, 0, self._length, 0)
        position = self._find(item, first, slice_end(stop, self._length, self._length, 0))
        if position < 0:
            raise ValueError(f"{item!r} is not in the {class_name(self)}")
        return position

    @unchecked
    def count(self, item: Any, /) -> int:
        found = 0
        for own in self:
            found += is_same(own, item)
        return found

    @unchecked
    def _append(self, item: Any) -> None:
        if self._length == self._capacity:
            mark_cold()
            self._grow(self._length + 1)
        length = self._length
        self._items[length] = item
        self._length = length + 1

    @cold
    def _grow(self, needed: int) -> None:
        self._move_to_buffer(max(needed, 2 * self._length, LEAST_CAPACITY))

    def _move_to_buffer(self, capacity: int) -> None:
        items = buffer_like(self._items, capacity)
        copy_items(self._items, items, self._length)
        self._items = items
        self._capacity = capacity

    def _extend(self, items: Any) -> None:
        if isinstance(items, (list_, tuple_)):
            self._extend_by_sequence(present(items)._itself())
        else:
            for item in items:
                self._append(item)

    def _extend_by_sequence(self, other: Any) -> None:
        added = other._length
        if self._length + added > self._capacity:
            self._move_to_buffer(2 * self._length + added)
        copy_items(other._items, buffer_from(self._items, self._length), added)
        self._length += added

    def _slice(self, start: Any, stop: Any, step: Any) -> Any:
        result = self._empty()
        for position in slice_positions(start, stop, step, self._length):
            result._append(self._items[position])
        return result

    def _of_same_class(self, other: Any) -> Any:
        if class_name(other) != class_name(self):
            refuse("this does not work on {} and {}", self, other, help="make both lists, by `list(...)`")
        return other._itself()

    def __add__(self, other: Any) -> Any:
        result = self._empty()
        result._extend(self)
        result._extend(self._of_same_class(other))
        return result

    def __mul__(self, times: Any) -> Any:
        result = self._empty()
        count = max(0, as_whole(times)) if self._length > 0 else 0
        result._move_to_buffer(count * self._length)
        for _ in range(count):
            result._extend(self)
        return result

    def __rmul__(self, times: Any) -> Any:
        return self * times

    def _first_difference(self, other: Any) -> int:
        """The first position at which the items differ, or else the shorter length."""
        shorter: int = min(self._length, other._length)
        for position in range(shorter):
            if not is_same(self._items[position], other._items[position]):
                return position
        return shorter

    def __eq__(self, other: Any) -> bool:
        if class_name(other) != class_name(self):
            return False
        sequence = other._itself()
        return self._length == len(sequence) and self._first_difference(sequence) == self._length

    def __lt__(self, other: Any) -> bool:
        sequence = self._of_same_class(other)
        position = self._first_difference(sequence)
        if position < min(self._length, len(sequence)):
            return bool(self._items[position] < sequence._items[position])
        return self._length < len(sequence)

    def __le__(self, other: Any) -> bool:
        sequence = self._of_same_class(other)
        position = self._first_difference(sequence)
        if position < min(self._length, len(sequence)):
            return bool(self._items[position] <= sequence._items[position])
        return self._length <= len(sequence)


@counted
@unchecked
def copy_items(source: Buffer[Any], target: Buffer[Any], count: int) -> None:
    """It copies from the first item on, so the target may start before the source in one buffer."""
    count_ahead(0, count)
    position = 0
    while position < count:
        target[position] = source[position]
        position += 1


@shared
def missing_index_text(index: int, length: int) -> str:
    if length == 0:
        return f"index {index} does not exist, as there are no items"
    return f"index {index} does not exist: the indexes here run from 0 to {length - 1}"


@unchecked
def slice_end(index: Any, if_none: int, length: int, shift: int) -> int:
    """The position for one end of a slice. `shift` is -1 for a slice that runs backwards."""
    if index is None:
        return if_none
    position = as_whole(index)
    position += select(position < 0, length, 0)
    return max(shift, min(position, length + shift))


def slice_positions(start: Any, stop: Any, step: Any, length: int) -> range:
    stride = 1 if step is None else as_whole(step)
    shift = select(stride < 0, -1, 0)
    first = slice_end(start, select(stride < 0, length - 1, 0), length, shift)
    return range(first, slice_end(stop, select(stride < 0, -1, length), length, shift), stride)


class tuple_(_Sequence):
    def __init__(self, iterable: Any = NOT_GIVEN, /) -> None:
        _Sequence.__init__(self, LEAST_CAPACITY)
        if is_given(iterable):
            self._extend(iterable)

    def _empty(self) -> Any:
        return tuple_()

    def _add_repr(self) -> None:
        add_text("(")
        add_each_repr(self)
        add_text(",)" if self._length == 1 else ")")


class _Changeable(_Sequence):
    @changes
    def __setitem__(self, index: Any, item: Any) -> None:
        self._items[self._position(index)] = item

    @changes
    def __delitem__(self, index: Any) -> None:
        self._delete(self._position(index))

    @unchecked
    def _delete(self, position: int) -> None:
        self._length -= 1
        if position == 0:
            self._items = buffer_from(self._items, 1)
            self._capacity -= 1
        else:
            later = buffer_from(self._items, position + 1)
            copy_items(later, buffer_from(self._items, position), self._length - position)

    @unchecked
    def _insert(self, index: Any, item: Any) -> None:
        target = slice_end(as_whole(index), 0, self._length, 0)
        position = self._length
        self._append(item)
        while position > target:
            self._items[position] = self._items[position - 1]
            position -= 1
        self._items[target] = item

    @unchecked
    def _pop_last(self) -> Any:
        if self._length == 0:
            raise IndexError(f"nothing can be popped from an empty {class_name(self)}")
        self._length -= 1
        return self._items[self._length]

    @changes
    def remove(self, item: Any, /) -> None:
        self._delete(self.index(item))

    @changes
    def clear(self) -> None:
        self._length = 0

    @changes
    def reverse(self) -> None:
        reverse_items(self._items, self._length)


@unchecked
def reverse_items(items: Buffer[Any], count: int) -> None:
    low = 0
    high = count - 1
    while low < high:
        items[low], items[high] = items[high], items[low]
        low += 1
        high -= 1


class list_(_Changeable):
    def __init__(self, iterable: Any = NOT_GIVEN, /) -> None:
        _Sequence.__init__(self, LEAST_CAPACITY)
        if is_given(iterable):
            self._extend(iterable)

    def _empty(self) -> Any:
        return list_()

    def _add_repr(self) -> None:
        add_text("[")
        add_each_repr(self)
        add_text("]")

    def copy(self) -> Any:
        return list_(self)

    @changes
    def append(self, item: Any, /) -> None:
        self._append(item)

    @changes
    def extend(self, items: Any, /) -> None:
        self._extend(items)

    @changes
    def insert(self, index: Any, item: Any, /) -> None:
        self._insert(index, item)

    @changes
    def pop(self, index: Any = NOT_GIVEN, /) -> Any:
        if not is_given(index):
            return self._pop_last()
        position = self._position(index)
        item = self._items[position]
        self._delete(position)
        return item

    @changes
    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        self._become(sorted(self, key=key, reverse=reverse))

    def _become(self, items: Any) -> None:
        self._length = 0
        self._extend(items)

    @changes
    def __iadd__(self, items: Any) -> Any:
        self._extend(items)
        return self

    @changes
    def __imul__(self, times: Any) -> Any:
        self._become(self * times)
        return self


class deque(_Changeable):
    def __init__(self, iterable: Any = NOT_GIVEN, maxlen: Any = None) -> None:
        _Sequence.__init__(self, LEAST_CAPACITY)
        self._limit: Any = None if maxlen is None else as_whole(maxlen)
        # A change that leaves the length as it was has added an item, or is a rotation. This counts those.
        self._edits = 0
        if self._limit is not None and self._limit < 0:
            raise ValueError("`maxlen` cannot be negative")
        if is_given(iterable):
            self.extend(iterable)

    @property
    def maxlen(self) -> Any:
        return self._limit

    def _empty(self) -> Any:
        return deque()

    def _slice(self, start: Any, stop: Any, step: Any) -> Any:
        refuse("a `deque` cannot be sliced", help="make it a list first, as in `list(queue)[1:]`")

    def _add_repr(self) -> None:
        add_text("deque([")
        add_each_repr(self)
        add_text("]")
        if self._limit is not None:
            add_text(", maxlen=")
            add_repr(self._limit)
        add_text(")")

    def __iter__(self) -> Iterator[Any]:
        length = self._length
        edits = self._edits
        for position in range(length):
            yield self._items[position]
            if self._length != length or self._edits != edits:
                raise RuntimeError("the deque changed during a loop over it\nhelp: loop over `list(...)` of it")

    def _is_over_limit(self) -> bool:
        return self._limit is not None and self._length > self._limit

    def copy(self) -> Any:
        return deque(self, self._limit)

    def __add__(self, other: Any) -> Any:
        result = self.copy()
        result.extend(self._of_same_class(other))
        return result

    @changes
    def append(self, item: Any, /) -> None:
        self._edits += 1
        self._append(item)
        if self._is_over_limit():
            self._delete(0)

    @changes
    def appendleft(self, item: Any, /) -> None:
        self._edits += 1
        self._insert(0, item)
        if self._is_over_limit():
            self._pop_last()

    @changes
    def extend(self, items: Any, /) -> None:
        for item in list(items):
            self.append(item)

    @changes
    def extendleft(self, items: Any, /) -> None:
        for item in list(items):
            self.appendleft(item)

    @changes
    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    @changes
    def insert(self, index: Any, item: Any, /) -> None:
        self._edits += 1
        self._insert(index, item)
        if self._is_over_limit():
            raise IndexError("the deque is already as long as its `maxlen`")

    @changes
    def pop(self) -> Any:
        return self._pop_last()

    @changes
    def popleft(self) -> Any:
        if self._length == 0:
            raise IndexError("nothing can be popped from an empty deque")
        item = self._items[0]
        self._delete(0)
        return item

    @changes
    def rotate(self, steps: Any = 1, /) -> None:
        if self._length > 1:
            self._edits += 1
            moved = as_whole(steps) % self._length
            reverse_items(self._items, self._length)
            reverse_items(self._items, moved)
            reverse_items(buffer_from(self._items, moved), self._length - moved)


def append_to_new(items: Any, item: Any) -> None:
    """Adds to a list that is being built, which counts as no change."""
    items._append(item)


def extend_new(items: Any, more: Any) -> None:
    items._extend(more)


def to_unpack(value: Any, least: int, has_star: bool) -> Any:
    """The items of a value, if there are as many as there are names to give them to."""
    items = value if isinstance(value, (list, tuple)) else list(value)
    if len(items) < least or (len(items) > least and not has_star):
        raise ValueError(f"{least} values are needed here, but there are {len(items)}")
    return items


def middle(items: Any, before: int, after: int) -> list[Any]:
    """What a name with a `*` gets."""
    return [items[position] for position in range(before, len(items) - after)]


@changes
def delete_item(container: Any, index: Any) -> None:
    if not has_method(container, "__delitem__"):
        refuse("nothing can be deleted from {}", container, help="`del` works on a list, a deque or a dict")
    container.__delitem__(index)


@changes
def delete_slice(items: Any, start: Any, stop: Any, step: Any) -> None:
    positions = slice_positions(start, stop, step, len(changeable_list(items)))
    items._become([item for position, item in enumerate(items) if position not in positions])


@changes
def set_slice(items: Any, start: Any, stop: Any, step: Any, replacement: Any) -> None:
    new_items = list(replacement)
    positions = slice_positions(start, stop, step, len(changeable_list(items)))
    if positions.step == 1:
        items._become(items[: positions.start] + new_items + items[max(positions.start, positions.stop) :])
    elif len(positions) == len(new_items):
        for position, item in zip(positions, new_items, strict=True):
            items[position] = item
    else:
        raise ValueError(f"a slice of {len(positions)} items with a step cannot take {len(new_items)}")


def changeable_list(items: Any) -> Any:
    if not isinstance(items, list):
        refuse("a slice of {} cannot be changed", items, help="use a list")
    return items
