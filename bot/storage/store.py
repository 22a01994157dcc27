"""The way in to everything stored."""

import re
import time
from typing import Any

from pydantic import BaseModel
from redis.asyncio import Redis

from bot.domain.club import Club, Link
from bot.domain.records import Delivery, StoredPoem
from bot.domain.turn import Press
from bot.storage.chats import ChatData
from bot.storage.keys import Keys
from bot.storage.record_set import RecordSet
from bot.storage.updates import Updates
from bot.storage.users import ENTRY_PROMPT, UserData

_TAKE_IDS = """
local first = math.max((redis.call('GET', KEYS[1]) or 0) + 1, tonumber(ARGV[1]))
redis.call('SET', KEYS[1], string.format('%d', first + ARGV[2] - 1))
return first
"""
# Telegram keeps no press for longer than a day.
_FILLED_SECONDS = 25 * 3600


class Store:
    def __init__(self, redis: Redis, namespace: str) -> None:
        self.redis = redis
        self.keys = Keys(namespace)
        self.updates = Updates(redis, self.keys)
        self._take_ids, self._last_id = redis.register_script(_TAKE_IDS), 0

    def chat(self, chat: int) -> ChatData:
        return ChatData(self.redis, self.keys, chat)

    def user(self, user: int) -> UserData:
        return UserData(self.redis, self.keys, user)

    async def pressed_poem(self, press: Press) -> StoredPoem:
        """The poem that a button names first."""
        return await self.chat(press.place.chat).poem(press.button.number(0))

    async def next_id(self, count: int = 1) -> int:
        """The first of `count`. None is given twice, so an old button never means a new poem.

        Ids are microseconds, for a Redis that was emptied or rolled back, and only ever grow, for
        a clock that was set back.
        """
        least = max(time.time_ns() // 1000, self._last_id + 1)
        first = int(await self._take_ids([self.keys.of("serial")], [least, count]))
        self._last_id = max(self._last_id, first + count - 1)
        return first

    async def deliveries(self) -> list[Delivery]:
        stored = await self.redis.hvals(self.keys.of("deliveries"))
        return sorted(map(Delivery.model_validate_json, stored), key=lambda found: found.id)

    async def put_delivery(self, delivery: Delivery, update: str | None = None) -> None:
        await self.updates.store_effect("deliveries", delivery.id, delivery, update)

    async def drop_delivery(self, id: int, message: int | None = None) -> None:
        """`message` is the one that holds its result."""
        async with self.redis.pipeline() as change:
            change.hdel(self.keys.of("deliveries"), str(id))
            if message:
                change.set(self.keys.of("filled", id), message, ex=_FILLED_SECONDS)
            await change.execute()

    async def may_hold_result(self, id: int, message: int) -> bool:
        """Whether this message has, or may be about to get, the result of that delivery."""
        is_open = await self.redis.hexists(self.keys.of("deliveries"), str(id))
        return bool(is_open) or await self.redis.get(self.keys.of("filled", id)) == str(message)

    async def migrate(self, old: int, new: int) -> None:
        """A group has become a supergroup. Doing it twice does no harm."""
        await self.redis.hset(self.keys.of("upgrades"), mapping={str(old): new, str(new): new})
        await self.chat(old).move_to(new)

    async def supergroup_of(self, chat: int) -> int | None:
        """For either id of a group that has become one."""
        new = await self.redis.hget(self.keys.of("upgrades"), str(chat))
        return int(new) if new else None

    async def present_id(self, chat: int) -> int:
        """Its own, unless it has become a supergroup."""
        return await self.supergroup_of(chat) or chat

    async def scheduled_chats(self, until: float) -> list[int]:
        """Those whose schedules need a look by then."""
        chats: Any = await self.redis.zrangebyscore(self.keys.of("clubs"), "-inf", until)
        return list(map(int, chats))

    async def link(self, group: int, link: Link) -> None:
        await self.redis.sadd(self.keys.chat(link.channel, "groups"), group)
        await self.chat(group).change_club(lambda club: club.changed(link=link))

    async def unlink_channel(self, channel: int) -> bool:
        """False if no group published there."""

        def is_linked(club: Club) -> bool:
            return bool(club.link and club.link.channel == channel)

        key, found = self.keys.chat(channel, "groups"), False
        for id in map(int, await self.redis.smembers(key)):
            group = self.chat(await self.present_id(id))
            found |= is_linked(await group.club())
            await group.change_club(lambda c: c.changed(link=None) if is_linked(c) else c)
        await self.redis.delete(key)
        return found

    async def sessions(self) -> list[str]:
        """As JSON, since only the games know their shapes."""
        return [str(stored) for stored in await self.redis.hvals(self.keys.of("sessions"))]

    async def put_session(self, id: int, session: BaseModel, update: str | None = None) -> None:
        await self.updates.store_effect("sessions", id, session, update)

    async def drop_session(self, id: int) -> None:
        await self.redis.hdel(self.keys.of("sessions"), str(id))

    async def entrants(self) -> dict[int, int]:
        """People who have been asked for their entry, each with that game's id."""
        entrants, pattern = {}, self.keys.of("user", "*", "prompt", ENTRY_PROMPT)
        async for key in self.redis.scan_iter(pattern, count=1000):
            person = int(re.findall(r":user:(-?\d+):", key)[0])
            if prompt := await self.user(person).prompt(ENTRY_PROMPT):
                entrants[person] = int(prompt.args[0])
        return entrants

    async def poems_of(self, user: int) -> list[StoredPoem]:
        """Every poem written for this person or with them, in any chat, newest first."""
        poems = []
        for chat in await self.user(user).chats():
            poems += await self.chat(chat).poems.of_owner(user)
            poems += await self.chat(chat).in_hand(user)
            poems += await self.chat(chat).anthology.naming(user)
        return sorted(poems, key=lambda poem: -poem.id)

    async def save(self, user: int, stored: StoredPoem) -> None:
        await self.chat(user).note_members(stored)
        await self.user(user).saved.put(stored)

    async def forget(self, user: int) -> None:
        await self.chat(user).erase()
        for chat in await self.user(user).chats():
            await self.chat(chat).erase_owner(user)
            # A private chat has its person's id, and they may have saved a poem that names others.
            for poems in (self.chat(chat).anthology, self.chat(chat).poems, self.user(chat).saved):
                await _unsign(poems, user)
        await self.user(user).erase()


async def _unsign(poems: RecordSet[StoredPoem], member: int) -> None:
    """A poem of theirs alone is erased. One written or voted on with others loses their name."""
    for stored in await poems.naming(member):
        if stored.draft.credit and stored.draft.credit.is_own_work(member):
            await poems.remove([stored.id])
        elif member in stored.members:
            await poems.put(stored.unsigned(member))
