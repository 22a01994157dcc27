"""The time of day, for deadlines that are stored."""

import time
from collections.abc import Callable
from dataclasses import dataclass

_OFFSET = time.time() - time.monotonic()


def now() -> float:
    """As time.time() at the start, and steady from then on, however the machine's clock is set."""
    return _OFFSET + time.monotonic()


@dataclass(frozen=True)
class Clock:
    """What games and schedules go by. The playground and the tests put it forward."""

    # By how many seconds.
    ahead: Callable[[], float] = float

    def now(self) -> float:
        """Steady, for how long something lasts."""
        return now() + self.ahead()

    def wall(self) -> float:
        """As the machine's clock is set, for what day and hour it is."""
        return time.time() + self.ahead()
