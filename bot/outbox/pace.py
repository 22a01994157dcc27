"""When a chat may next be written to."""

from collections import deque
from dataclasses import dataclass

# Telegram allows about one message a second in a chat, and short bursts above that.
# A poem takes two: its placeholder, and the edit.
BURST = 4


@dataclass(frozen=True)
class Rates:
    chat_per_second: float = 1
    group_per_minute: int = 20
    total_per_second: int = 30


class Pace:
    """Times are those at which calls returned, so Telegram never sees two closer than we do."""

    def __init__(self, rates: Rates, is_group: bool) -> None:
        self._gap = (3 if is_group else 1) / rates.chat_per_second
        # At most so many calls in so many seconds, and how many of them progress must leave free.
        self._windows = [(BURST, BURST / rates.chat_per_second, 1)]
        if is_group:
            self._windows.append((rates.group_per_minute, 60, rates.group_per_minute // 2))
        self._calls: deque[float] = deque(maxlen=max(count for count, _, _ in self._windows))
        self._held_until = 0.0

    def note_call(self, now: float) -> None:
        self._calls.append(now)

    def hold(self, until: float) -> None:
        self._held_until = max(self._held_until, until)

    def next_time(self, minor: bool) -> float:
        """A minor call, such as a progress edit, leaves room for a finished poem to go at once."""
        times = [self._held_until]
        for count, seconds, reserved in self._windows:
            allowed = count - reserved if minor else count
            if len(self._calls) >= allowed:
                times.append(self._calls[-allowed] + seconds)
        if minor and self._calls:
            times.append(self._calls[-1] + self._gap)
        return max(times)

    def is_held(self, now: float) -> bool:
        return now < self._held_until

    @property
    def forgotten_at(self) -> float:
        """When earlier calls stop mattering."""
        longest = max(seconds for _, seconds, _ in self._windows)
        return max(self._held_until, self._calls[-1] + longest if self._calls else 0)
