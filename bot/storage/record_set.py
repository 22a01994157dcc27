"""A capped collection of records in one sorted set, scored by id."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from typing import Any, Generic, TypeVar

from redis.asyncio import Redis

from bot.domain.records import Owned

R = TypeVar("R", bound=Owned)
# Ids are scores, which are exact only this far.
_MAX_ID = 2**53
_BATCH = 200


class RecordSet(Generic[R]):
    def __init__(self, redis: Redis, key: str, kind: type[R], cap: int) -> None:
        self._redis, self._key, self._kind, self.cap = redis, key, kind, cap

    async def put(self, record: R) -> None:
        """Add a record or replace the one with its id, and drop the oldest past the cap."""
        async with self._redis.pipeline() as change:
            change.zremrangebyscore(self._key, record.id, record.id)
            change.zadd(self._key, {record.model_dump_json(): record.id})
            change.zremrangebyrank(self._key, 0, -self.cap - 1)
            await change.execute()

    async def get(self, id: int) -> R | None:
        if not 0 < id < _MAX_ID:
            return None
        found = self._read(await self._redis.zrangebyscore(self._key, id, id))
        return found[0] if found else None

    async def newest(self, count: int | None = None, skip: int = 0) -> list[R]:
        last = skip + (count or self.cap) - 1
        members = await self._redis.zrevrange(self._key, skip, last)
        # A whole set takes long enough to read that other chats would feel it.
        return await asyncio.to_thread(self._read, members)

    async def each(self) -> AsyncIterator[R]:
        """Oldest first, with few in memory at a time."""
        last = 0
        while batch := self._read(
            await self._redis.zrangebyscore(self._key, f"({last}", "+inf", 0, _BATCH)
        ):
            for record in batch:
                yield record
            last = batch[-1].id

    async def naming(self, member: int) -> list[R]:
        """Those that hold this member as an Author, newest first. Redis does the sifting."""
        pattern = f'*{{"id":{member},"name":*'
        found = {text async for text, _id in self._redis.zscan_iter(self._key, pattern, _BATCH)}
        return sorted(await asyncio.to_thread(self._read, found), key=lambda record: -record.id)

    async def size(self) -> int:
        return int(await self._redis.zcard(self._key))

    async def remove(self, ids: Iterable[int]) -> None:
        async with self._redis.pipeline() as change:
            for id in ids:
                change.zremrangebyscore(self._key, id, id)
            await change.execute()

    async def of_owner(self, owner: int) -> list[R]:
        return [record for record in await self.newest() if record.owner == owner]

    def _read(self, members: Any) -> list[R]:
        return [self._kind.model_validate_json(member) for member in members]
