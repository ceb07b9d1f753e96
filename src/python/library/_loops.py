"""Ranges, the members of an enum, and the functions that loop over things."""

from collections.abc import Iterator
from typing import Any

from _intrinsics import (
    NOT_GIVEN,
    add_text,
    as_whole,
    class_name,
    counted,
    has_method,
    is_below,
    is_generator,
    is_given,
    is_record,
    is_same,
    is_traced,
    mark_cold,
    member_at,
    member_count,
    present,
    refuse,
    select,
    shared,
    shift_right_unsigned,
    spend_steps,
    together,
    unchecked,
)

# A loop with no more passes than this is left uncounted.
SHORT_LOOP = 32


@shared
@unchecked
def count_ahead(start: int, stop: int) -> None:
    """Counts the steps of a loop before it runs, which is quicker than in each pass.

    That is too many if the loop ends early. It is done only in fast code, so a run that fails for
    this alone still succeeds when it is traced.
    """
    if not is_traced() and is_below(SHORT_LOOP, stop - start):
        mark_cold()
        spend_steps(select(start < stop, shift_right_unsigned(stop - start, 1), 0))


class range_:
    def __init__(self, start: Any, stop: Any = NOT_GIVEN, step: Any = 1, /) -> None:
        self._start = as_whole(start) if is_given(stop) else 0
        self._stop = as_whole(stop if is_given(stop) else start)
        self._step = as_whole(step)
        if self._step == 0:
            raise ValueError("the step cannot be 0")

    @property
    def start(self) -> int:
        return self._start

    @property
    def stop(self) -> int:
        return self._stop

    @property
    def step(self) -> int:
        return self._step

    @counted
    @unchecked
    def __iter__(self) -> Iterator[int]:
        number = self._start
        stop = self._stop
        step = self._step
        count_ahead(select(step > 0, number, stop), select(step > 0, stop, number))
        while number < stop if step > 0 else number > stop:
            yield number
            number += step
            has_wrapped = step != 1 and step != -1 and (number < number - step) == (step > 0)
            if has_wrapped:
                return

    def __len__(self) -> int:
        if self._step == 1:
            return max(0, self._stop - self._start)
        return max(0, -((self._start - self._stop) // self._step))

    def __reversed__(self) -> Iterator[int]:
        remaining = len(self)
        while remaining > 0:
            remaining -= 1
            yield self._start + remaining * self._step

    def __getitem__(self, index: Any) -> int:
        position = as_whole(index) + (len(self) if index < 0 else 0)
        if not is_below(position, len(self)):
            raise IndexError(f"index {index} does not exist in a range of {len(self)} numbers")
        return self._start + position * self._step

    def __contains__(self, number: Any) -> bool:
        if not isinstance(number, int):
            return any(own == number for own in self)
        if number is None:
            return False
        if self._step == 1:
            return self._start <= number < self._stop
        steps, rest = divmod(number - self._start, self._step)
        return rest == 0 and 0 <= steps < len(self)

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, range) and list(self) == list(other)

    def _add_repr(self) -> None:
        step = "" if self._step == 1 else f", {self._step}"
        add_text(f"range({self._start}, {self._stop}{step})")


class EnumClass:
    """The methods of an enum itself. In each, `self` is the enum."""

    def __len__(self) -> int:
        return member_count(self)

    def __iter__(self) -> Iterator[Any]:
        for position in range(member_count(self)):
            yield member_at(self, position)

    def __reversed__(self) -> Iterator[Any]:
        for position in reversed(range(member_count(self))):
            yield member_at(self, position)

    def __getitem__(self, name: Any) -> Any:
        for member in self:
            if member.name == name:
                return member
        raise KeyError(f"`{class_name(self)}` has no member {name!r}")

    def _with_value(self, value: Any) -> Any:
        for member in self:
            if is_same(member.value, value) or is_same(member, value):
                return member
        raise ValueError(f"no member of `{class_name(self)}` has the value {value!r}")


def len_(value: Any, /) -> int:
    container = present(value)
    if is_record(container):
        return len(container)
    if is_generator(container):
        refuse("a generator has no length", help="count its items by `sum(1 for ...)`, or make it a list")
    if not has_method(container, "__len__"):
        refuse("{} has no length", container)
    return as_whole(container.__len__())


def in_any_order(items: Any) -> Any:
    """Something to loop over, for a use in which the order makes no difference. So a set will do."""
    return present(items)._unordered() if has_method(items, "_unordered") else items


def iter_(iterable: Any, /) -> Iterator[Any]:
    for item in iterable:  # noqa: UP028
        yield item


def next_(iterator: Any, default: Any = NOT_GIVEN, /) -> Any:
    if not is_generator(iterator):
        refuse("`next` takes a generator, but this is {}", iterator, help="the first item of a list is `items[0]`")
    for item in iterator:
        return item
    if not is_given(default):
        raise StopIteration("`next` found no item\nhelp: give it a second argument, such as None, for that case")
    return default


def reversed_(sequence: Any, /) -> Any:
    if not has_method(sequence, "__reversed__"):
        refuse("{} cannot be reversed", sequence, help="make it a list first")
    return sequence.__reversed__()


def enumerate_(iterable: Any, start: Any = 0) -> Iterator[tuple[int, Any]]:
    number = as_whole(start)
    for item in iterable:
        yield number, item
        number += 1


def zip_(*iterables: Any, strict: Any = False) -> Any:
    if is_record(iterables):
        return together(iterables, strict)
    return columns([list(row) for row in iterables], strict)


def columns(rows: list[list[Any]], strict: Any) -> Iterator[tuple[Any, ...]]:
    shortest = min((len(row) for row in rows), default=0)
    for position in range(shortest):
        yield tuple(row[position] for row in rows)
    if strict and any(len(row) != shortest for row in rows):
        raise ValueError("what `zip` was given differs in length, and it has `strict=True`")


def map_(function: Any, *iterables: Any) -> Iterator[Any]:
    for arguments in zip(*iterables, strict=False):
        yield function(*arguments)


def filter_(function: Any, iterable: Any, /) -> Iterator[Any]:
    for item in iterable:
        if item if function is None else function(item):
            yield item


def sum_(iterable: Any, /, start: Any = 0) -> Any:
    total = start
    for item in in_any_order(iterable):
        if isinstance(item, float) and isinstance(iterable, set):
            refuse("the sum of a set of floats depends on its order", help="write `sum(sorted(...))`")
        total = total + item
    return total


def any_(iterable: Any, /) -> bool:
    for item in in_any_order(iterable):  # noqa: SIM110
        if item:
            return True
    return False


def all_(iterable: Any, /) -> bool:
    return not any(not item for item in in_any_order(iterable))


def product(*iterables: Any, repeat: Any = NOT_GIVEN) -> Any:
    if is_given(repeat):
        return sequences_from([list(pool) for pool in as_lists(iterables)] * repeat)
    if is_record(iterables):
        return records_from(as_lists(iterables))
    return sequences_from(as_lists(iterables))


def as_lists(iterables: Any) -> Any:
    if not is_record(iterables):
        return [list(iterable) for iterable in iterables]
    if len(iterables) == 0:
        return ()
    return list(iterables[0]), *as_lists(iterables[1:])


def records_from(pools: Any) -> Iterator[Any]:
    """The product of a known number of pools, whose types may differ."""
    if len(pools) == 0:
        yield ()
    else:
        for first in pools[0]:
            for rest in records_from(pools[1:]):
                yield first, *rest


def sequences_from(pools: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
    """The product of any number of pools. The positions count up like the digits of a number."""
    positions = [0 for _ in pools]
    has_more = all(pools)
    while has_more:
        yield tuple(pool[positions[digit]] for digit, pool in enumerate(pools))
        digit = len(pools) - 1
        while digit >= 0 and positions[digit] + 1 == len(pools[digit]):
            positions[digit] = 0
            digit -= 1
        has_more = digit >= 0
        if has_more:
            positions[digit] += 1


def first_positions(count: Any) -> list[int]:
    if count < 0:
        raise ValueError(f"{count} items cannot be taken")
    return list(range(count))


def combinations(iterable: Any, r: Any) -> Iterator[tuple[Any, ...]]:
    pool = list(iterable)
    positions = first_positions(r)
    spare = len(pool) - len(positions)
    has_more = spare >= 0
    while has_more:
        yield tuple(pool[position] for position in positions)
        # The last position that is not yet as far on as it can be moves, and the later ones follow it.
        moving = len(positions) - 1
        while moving >= 0 and positions[moving] == moving + spare:
            moving -= 1
        has_more = moving >= 0
        if has_more:
            offset = positions[moving] + 1 - moving
            for later in range(moving, len(positions)):
                positions[later] = later + offset


def permutations(iterable: Any, r: Any = None) -> Iterator[tuple[Any, ...]]:
    pool = list(iterable)
    positions = first_positions(len(pool) if r is None else r)
    has_more = len(positions) <= len(pool)
    while has_more:
        yield tuple(pool[position] for position in positions)
        has_more = advance_permutation(positions, len(pool))


def advance_permutation(positions: list[int], pool_size: int) -> bool:
    """Raises the last position that can take a higher unused value, and lowers those after it."""
    count = len(positions)
    while positions:
        for higher in range(positions.pop() + 1, pool_size):
            if higher not in positions:
                positions.append(higher)
                unused = [position for position in range(pool_size) if position not in positions]
                positions.extend(unused[: count - len(positions)])
                return True
    return False
