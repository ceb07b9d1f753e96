"""Every method of a deque, with and without a greatest length."""

from collections import deque
from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    queue = deque()
    for n in range(20):
        queue.append(n)
        queue.appendleft(-n)
        if n % 3:
            queue.popleft()
            queue.popleft()
    print(queue, len(queue), queue[0], queue[-1], 19 in queue)
    queue = deque([1, 2, 3])
    queue.extend([4, 5])
    queue.extendleft([0, -1])
    for steps in [1, -2, 9, 0]:
        queue.rotate(steps)
        print(list(queue))
    queue.rotate()
    queue.insert(2, 3)
    queue.remove(4)
    queue[1] = 8
    del queue[-2]
    queue.reverse()
    copy = queue.copy()
    last = queue.pop()
    print(queue, copy, last, copy.count(3), copy.index(3), list(reversed(queue)), queue == copy, queue.maxlen)
    recent = deque(range(5), maxlen=3)
    recent.append(5)
    print(recent, recent.maxlen)
    recent.appendleft(0)
    recent.extend([7, 8])
    print(recent, sum(recent), sorted(recent), deque([1], 0))
    recent.clear()
    recent.rotate(2)
    print(recent)
