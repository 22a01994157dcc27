"""Skipping time an hour at a step, so that the bot sees each day pass and no outage."""

import asyncio

from bot.playground.errors import Impossible
from bot.playground.world import World

HOUR = 3600
# A day's post is two calls, which a group's rate allows every 6 s.
STEP_SECONDS = 0.3
MAX_PENDING_HOURS = 5 * 7 * 24
MAX_AHEAD_HOURS = 10 * 365 * 24


class Skipping:
    def __init__(self, world: World) -> None:
        self._world = world
        self._task: asyncio.Task[None] | None = None
        self.hours_left = 0

    @property
    def room(self) -> int:
        """The hours that can still be added."""
        total = MAX_AHEAD_HOURS - int(self._world.ahead // HOUR)
        return min(total, MAX_PENDING_HOURS) - self.hours_left

    def add(self, hours: int) -> None:
        if not 0 < hours <= self.room:
            raise Impossible("The clock cannot skip that far.")
        self.hours_left += hours
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())

    def stop(self) -> None:
        self.hours_left = 0
        self._world.changed()

    async def _run(self) -> None:
        while self.hours_left:
            self.hours_left -= 1
            self._world.skip(HOUR)
            await asyncio.sleep(STEP_SECONDS)
