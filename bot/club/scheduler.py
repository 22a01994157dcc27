"""Looks at the clock, and starts each round that falls due."""

import asyncio
import logging
import math
from collections.abc import Callable
from functools import partial

from bot.club import rounds
from bot.club.posting import Posting
from bot.domain.club import Club, Rhythm, State
from bot.games.manager import GameManager
from bot.games.rules import MOST_POEMS
from bot.runtime.background import Background
from bot.runtime.outages import OUTAGES, through_outage
from bot.storage.store import Store

log = logging.getLogger(__name__)
# A clock that is set wakes nobody, so it is read this often.
TICK_SECONDS = 0.2
# After a look at a chat, and after a round's start, so that a thousand take no core from a poem
# that is being written.
LOOK_SECONDS, START_SECONDS = 0.01, 0.03


class Scheduler:
    def __init__(
        self, store: Store, games: GameManager, posting: Posting, serves: Callable[[int, int], bool]
    ) -> None:
        """`serves` says whether the bot is open to a chat, whose schedule a member has set."""
        self._serves = serves
        self._store, self._games, self._posting = store, games, posting
        self._clock, self._tasks = games.clock, Background()
        # The ids of the rounds that are being posted.
        self._posting_now: set[int] = set()

    async def run(self) -> None:
        last, ahead = math.inf, self._clock.ahead()
        while True:
            if ahead != (ahead := self._clock.ahead()):
                self._games.wake()
            now = self._clock.wall()
            # After a start, or with the clock set back, the times of the next looks may be wrong.
            if now < last or now // 60 > last // 60:
                await through_outage(partial(self._look, math.inf if now < last else now), math.inf)
            last = now
            await asyncio.sleep(TICK_SECONDS)

    async def close(self) -> None:
        """The rounds stay stored, and the next start goes on with them."""
        await self._tasks.stop()

    async def _look(self, until: float) -> None:
        for chat in await self._store.scheduled_chats(until):
            try:
                await self._start(chat, await self._advance(chat))
            except OUTAGES:
                raise
            except Exception:
                log.exception("A chat's schedule cannot be followed.")
            await asyncio.sleep(LOOK_SECONDS)

    async def _advance(self, chat: int) -> Club:
        now, ids = self._clock.wall(), await self._store.next_id(MOST_POEMS + 1)

        def advance(club: Club) -> Club:
            for rhythm, schedule in club.schedules.items():
                if not self._serves(chat, schedule.set_by):
                    club = club.with_schedule(rhythm, schedule.changed(state=State.OFF, round=None))
            club = rounds.advanced(club, Rhythm.WEEKLY, now, ids + 1)
            return rounds.advanced(club, Rhythm.DAILY, now, ids)

        return await self._store.chat(chat).change_club(advance, partial(rounds.next_look, now=now))

    async def _start(self, chat: int, club: Club) -> None:
        for rhythm, schedule in club.schedules.items():
            if schedule.round and schedule.round.id not in self._posting_now:
                self._posting_now.add(schedule.round.id)
                self._tasks.start(self._post(chat, rhythm, schedule.round.id))
                await asyncio.sleep(START_SECONDS)

    async def _post(self, chat: int, rhythm: Rhythm, id: int) -> None:
        try:
            await through_outage(lambda: self._posting.post(chat, rhythm, id), math.inf)
        finally:
            self._posting_now.remove(id)
