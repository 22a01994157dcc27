"""Telegram's flood limits. Sends and edits count; typing actions and answers do not."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from bot.playground.errors import too_many_requests


@dataclass(frozen=True)
class Rates:
    chat_per_second: float = 1
    chat_burst: int = 5
    group_per_minute: int = 20
    overall_per_second: int = 30


class RateLimiter:
    def __init__(self, rates: Rates | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._rates = rates
        self._clock = clock
        # When each chat's allowance (None: the whole bot's) will be full again.
        self._full_at: dict[int | None, float] = {}
        self._group_sends: dict[int, deque[float]] = {}

    def spend(self, chat_id: int, in_group: bool) -> None:
        """Count one message, or refuse it with the time to wait."""
        if (rates := self._rates) is None:
            return
        now = self._clock()
        buckets = {
            chat_id: (1 / rates.chat_per_second, rates.chat_burst),
            None: (1 / rates.overall_per_second, rates.overall_per_second),
        }
        full_at = {key: max(self._full_at.get(key, now), now) for key in buckets}
        free_at = [full_at[key] - gap * (burst - 1) for key, (gap, burst) in buckets.items()]
        sends = self._group_sends.setdefault(chat_id, deque(maxlen=rates.group_per_minute))
        if len(sends) == rates.group_per_minute:
            free_at.append(sends[0] + 60)
        if (wait := round(max(free_at) - now, 6)) > 0:
            raise too_many_requests(math.ceil(wait))
        self._full_at |= {key: full_at[key] + gap for key, (gap, _) in buckets.items()}
        if in_group:
            sends.append(now)
