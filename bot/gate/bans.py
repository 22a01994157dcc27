"""Who is banned, and whom a contest lets in. Both are mirrored here, so a check costs nothing."""

from bot.gate.entrants import stored_entrants
from bot.storage.store import Store


class Bans:
    def __init__(self, store: Store) -> None:
        self._store, self._redis, self._key = store, store.redis, store.keys.of("bans")
        self.ids: set[int] = set()
        # As they stood at the start.
        self.entrants: dict[int, int] = {}

    async def load(self) -> None:
        self.ids = set(map(int, await self._redis.smembers(self._key)))
        self.entrants = await stored_entrants(self._store)

    async def add(self, id: int) -> None:
        await self._redis.sadd(self._key, id)
        self.ids.add(id)

    async def remove(self, id: int) -> None:
        await self._redis.srem(self._key, id)
        self.ids.discard(id)
