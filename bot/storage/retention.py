"""LINGXI_RETENTION_DAYS: erases what is kept for a chat that has been idle for that long.

Time is a count of the minutes that the bot has run with the setting on. So no clock can hasten it,
and no key is given an expiry that turning it off would have to take back.
"""

import asyncio
import json
import logging
import math
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from bot.runtime.outages import OUTAGES, through_outage
from bot.storage.chats import PARTS
from bot.storage.store import Store

log = logging.getLogger(__name__)

MINUTE = 60
SWEEP_MINUTES = 60

# Both take the index, the minutes, and then the chat's keys. ARGV[1] is the chat.
_NOTE = """
if redis.call('EXISTS', unpack(KEYS, 3)) == 0 then return redis.call('ZREM', KEYS[1], ARGV[1]) end
return redis.call('ZADD', KEYS[1], redis.call('GET', KEYS[2]) or 0, ARGV[1])
"""
# The last key is the list of chats of the person whose private chat this may be.
_ERASE = """
local active = redis.call('ZSCORE', KEYS[1], ARGV[1])
if not active or tonumber(active) > tonumber(ARGV[2]) then return 0 end
redis.call('DEL', unpack(KEYS, 3, #KEYS - 1))
redis.call('SREM', KEYS[#KEYS], ARGV[1])
return redis.call('ZREM', KEYS[1], ARGV[1])
"""


class Retention:
    def __init__(self, store: Store, days: int) -> None:
        """0 days is off."""
        self._store, self._redis, self._days = store, store.redis, days
        self._active = store.keys.of("retention", "active")
        self._minutes = store.keys.of("retention", "minutes")
        self._note = self._redis.register_script(_NOTE)
        self._erase = self._redis.register_script(_ERASE)

    @asynccontextmanager
    async def using(self, *chats: int) -> AsyncIterator[None]:
        """Noted before, so that no sweep comes between, and after, so /forget leaves no entry."""
        await self._touch(chats)
        yield
        await self._touch(chats)

    async def run(self) -> None:
        if not self._days:
            # Nothing is noted while it is off, so these would be stale when it is next on.
            await through_outage(lambda: self._redis.unlink(self._active, self._minutes), math.inf)
        while self._days:
            await asyncio.sleep(MINUTE)
            with suppress(*OUTAGES):
                if (now := await self._redis.incr(self._minutes)) % SWEEP_MINUTES == 1:
                    await self.sweep(now)

    async def sweep(self, now: int) -> None:
        await self._adopt()
        for session in await self._store.sessions():
            await self._mark(json.loads(session)["place"]["chat"])
        for chat in await self._store.scheduled_chats(math.inf):
            await self._mark(chat)
        limit, erased = now - self._days * 24 * 60 - 1, 0
        idle: Any = await self._redis.zrangebyscore(self._active, "-inf", limit)
        for chat in map(int, idle):
            keys = [*self._keys(chat), self._store.keys.user(chat, "chats")]
            erased += await self._erase(keys, [chat, limit])
        if erased:
            log.info("Erased %d chats that were idle for %d days.", erased, self._days)

    async def _adopt(self) -> None:
        """A chat that has no entry is idle from now."""
        async for key in self._redis.scan_iter(self._store.keys.of("*"), count=1000):
            if found := re.search(r":(?:chat|user):(-?\d+):\w+$", key):
                chat = int(found[1])
                if await self._redis.zscore(self._active, chat) is None:
                    await self._mark(chat)

    async def _touch(self, chats: tuple[int, ...]) -> None:
        # A full Redis must still serve /forget. The minutes stand still meanwhile.
        for chat in set(chats) if self._days else ():
            with suppress(*OUTAGES):
                await self._mark(chat)

    async def _mark(self, chat: int) -> None:
        await self._note(self._keys(chat), [chat])

    def _keys(self, chat: int) -> list[str]:
        keys = self._store.keys
        parts = (keys.chat(chat, part) for part in PARTS)
        return [
            self._active,
            self._minutes,
            *parts,
            keys.user(chat, "script"),
            keys.user(chat, "offered"),
        ]
