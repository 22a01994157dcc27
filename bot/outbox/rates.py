"""When a chat may next be written to."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import IntEnum

from bot.limits import Rates

# Telegram allows about one message a second in a chat, and short bursts above that.
# A poem takes two: its placeholder, and the edit.
BURST = 4
# What posts that nobody has just asked for may take of the total rate, at two calls each.
SPARE_SHARE = 0.4


class Priority(IntEnum):
    """The order in which a chat's calls go."""

    # Poems, boards and results. However many calls wait, these are not dropped.
    RESULT = 0
    ANSWER = 1
    # It waits for spare room, and is not worth a retry.
    PROGRESS = 2


class ChatRate:
    """Times are those at which calls returned, so Telegram never sees two closer than we do."""

    def __init__(self, rates: Rates, is_group: bool) -> None:
        # Between edits that show progress. In a group they get half of the minute's messages.
        self._gap = max(1 / rates.chat_per_second, is_group * 120 / rates.group_per_minute)
        # At most so many calls in so many seconds, and how many of them each priority leaves free.
        self._windows = [(BURST, BURST / rates.chat_per_second, (0, 0, 1))]
        if is_group:
            most = rates.group_per_minute
            self._windows.append((most, 60, (0, most // 4, most // 4)))
        self._calls: deque[float] = deque(maxlen=max(count for count, _, _ in self._windows))
        self._held_until = 0.0

    def note_call(self, now: float) -> None:
        self._calls.append(now)

    def hold(self, until: float) -> None:
        self._held_until = max(self._held_until, until)

    def next_time(self, priority: Priority) -> float:
        """Answers and progress leave room for a finished poem to go at once."""
        times = [self._held_until]
        for count, seconds, reserved in self._windows:
            allowed = count - reserved[priority]
            if len(self._calls) >= allowed:
                times.append(self._calls[-allowed] + seconds)
        if priority is Priority.PROGRESS and self._calls:
            times.append(self._calls[-1] + max(self._gap, self._even_gap()))
        return max(times)

    def _even_gap(self) -> float:
        """After a burst, what is left of the window is spread out, and not spent at once."""
        count, seconds, reserved = self._windows[-1]
        recent = [call for call in self._calls if call > self._calls[-1] - seconds]
        left = max(count - reserved[Priority.PROGRESS] - len(recent), 0)
        return (recent[0] + seconds - recent[-1]) / (left + 1) if len(self._windows) > 1 else 0

    def is_held(self, now: float) -> bool:
        return now < self._held_until

    @property
    def forgotten_at(self) -> float:
        """When earlier calls stop mattering."""
        longest = max(seconds for _, seconds, _ in self._windows)
        return max(self._held_until, self._calls[-1] + longest if self._calls else 0)


class TotalRate:
    """The rate that all chats share."""

    def __init__(self, per_second: int) -> None:
        self._per_second, self._room = per_second, asyncio.Semaphore(per_second)
        # Calls that wait for the rate or still count against it.
        self._in_demand = 0
        self._spare = asyncio.Lock()

    async def spare_turn(self) -> None:
        """Lets one post through at a time, and none while other messages wait for the rate."""
        async with self._spare:
            while True:
                await asyncio.sleep(2 / (SPARE_SHARE * self._per_second))
                if self.backlog < 1:
                    return

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        self._in_demand += 1
        await self._room.acquire()
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(1, self._release)

    def _release(self) -> None:
        self._in_demand -= 1
        self._room.release()

    @property
    def backlog(self) -> float:
        """In seconds."""
        return self._in_demand / self._per_second

    def is_crowded(self) -> bool:
        """Progress gets half of the rate at most, so that no poem queues behind it."""
        return self.backlog >= 0.5
