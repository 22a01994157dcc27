"""The way in to everything stored."""

from redis.asyncio import Redis

from bot.storage.chats import ChatData
from bot.storage.keys import Keys
from bot.storage.records import Delivery, StoredPoem
from bot.storage.users import UserData


class Store:
    def __init__(self, redis: Redis, namespace: str) -> None:
        self.redis = redis
        self.keys = Keys(namespace)

    def chat(self, chat: int) -> ChatData:
        return ChatData(self.redis, self.keys, chat)

    def user(self, user: int) -> UserData:
        return UserData(self.redis, self.keys, user)

    async def next_id(self) -> int:
        """Never given twice, so an old button cannot come to mean a new poem."""
        return int(await self.redis.incr(self.keys.of("serial")))

    async def deliveries(self) -> list[Delivery]:
        stored = await self.redis.hvals(self.keys.of("deliveries"))
        return sorted(map(Delivery.model_validate_json, stored), key=lambda found: found.id)

    async def put_delivery(self, delivery: Delivery) -> None:
        key = self.keys.of("deliveries")
        await self.redis.hset(key, str(delivery.id), delivery.model_dump_json())

    async def drop_delivery(self, id: int) -> None:
        await self.redis.hdel(self.keys.of("deliveries"), str(id))

    async def poems_of(self, user: int) -> list[StoredPoem]:
        """Every poem written for this person, in any chat, newest first."""
        poems = []
        for chat in await self.user(user).chats():
            poems += await self.chat(chat).poems.of_owner(user)
        return sorted(poems, key=lambda poem: -poem.id)

    async def forget(self, user: int) -> None:
        await self.chat(user).erase()
        for chat in await self.user(user).chats():
            await self.chat(chat).erase_owner(user)
        await self.user(user).erase()

    async def migrate(self, old: int, new: int) -> None:
        await self.chat(old).move_to(new)
