"""What is kept for one chat."""

import hashlib
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from redis.asyncio import Redis
from redis.asyncio.client import Pipeline

from bot import limits
from bot.domain.authors import NOBODY, Frozen
from bot.domain.buttons import StaleButton
from bot.domain.club import Club
from bot.domain.records import Choices, Draft, Form, Preferences, Purpose, StoredPoem, Tag
from bot.domain.scores import Scores
from bot.storage.keys import Keys
from bot.storage.record_set import RecordSet

R = TypeVar("R", bound=Frozen)
_SORTED_SETS = ("poems", "steps", "forms", "choices", "seen", "anthology")
_STRINGS = ("preferences", "scores", "club")
PARTS = (*_STRINGS, *_SORTED_SETS)
_RECENT = 20


class ChatData:
    def __init__(self, redis: Redis, keys: Keys, chat: int) -> None:
        self._redis, self._keys, self._chat = redis, keys, chat
        self.poems = RecordSet(redis, self._key("poems"), StoredPoem, limits.POEMS_PER_CHAT)
        self.steps = RecordSet(redis, self._key("steps"), StoredPoem, limits.STEPS_PER_CHAT)
        self.forms = RecordSet(redis, self._key("forms"), Form, limits.FORMS_PER_CHAT)
        self.choices = RecordSet(redis, self._key("choices"), Choices, limits.CHOICES_PER_CHAT)
        self.anthology = RecordSet(
            redis, self._key("anthology"), StoredPoem, limits.ANTHOLOGY_PER_CHAT
        )

    def _key(self, *parts: object) -> str:
        return self._keys.chat(self._chat, *parts)

    async def preferences(self) -> Preferences:
        stored = await self._redis.get(self._key("preferences"))
        return Preferences.model_validate_json(stored) if stored else Preferences()

    async def set_preferences(self, preferences: Preferences) -> None:
        await self._redis.set(self._key("preferences"), preferences.model_dump_json())

    async def poem(self, id: int) -> StoredPoem:
        """The one that a button names."""
        for records in (self.poems, self.steps, self.anthology):
            if stored := await records.get(id):
                return stored
        raise StaleButton

    async def form(self, id: int) -> Form:
        """The one that a button or a question names."""
        if form := await self.forms.get(id):
            return form
        raise StaleButton

    async def latest(self, owner: int) -> StoredPoem | None:
        """The poem that this person last got or worked on, among the chat's last few."""
        recent = [*await self.poems.newest(_RECENT), *await self.steps.newest(_RECENT)]
        return max((p for p in recent if p.owner == owner), key=lambda p: p.id, default=None)

    async def latest_gifts(self, owner: int) -> Choices | None:
        recent = await self.choices.newest(_RECENT)
        return next((c for c in recent if c.owner == owner and c.purpose is Purpose.GIFT), None)

    async def in_hand(self, owner: int) -> list[StoredPoem]:
        """The last step of each poem that this person has had in the editor."""
        steps = await self.steps.of_owner(owner)
        return list({step.origin: step for step in reversed(steps)}.values())

    async def tag(self, message: int) -> Tag:
        return tuple(str(await self._redis.get(self._key("tag", message)) or "").split())

    async def set_tag(self, message: int, tag: Tag) -> None:
        await self._redis.set(self._key("tag", message), " ".join(tag), ex=limits.TAG_SECONDS)

    async def add(self, record: StoredPoem | Choices | Form) -> None:
        # Noted first, so that /forget can find whatever is written after it.
        if record.owner != NOBODY.id:
            await self.note_member(record.owner)
        if isinstance(record, Choices):
            await self.choices.put(record)
        elif isinstance(record, Form):
            await self.forms.put(record)
        else:
            await (self.steps if record.origin else self.poems).put(record)
            if record.search:
                await self._mark_seen(record.draft, record.owner)

    async def add_to_anthology(self, stored: StoredPoem) -> bool:
        """False if it is full."""
        is_full = await self.anthology.size() >= self.anthology.cap
        if is_full and not await self.anthology.get(stored.id):
            return False
        await self.note_members(stored)
        await self.anthology.put(stored)
        return True

    async def note_members(self, stored: StoredPoem) -> None:
        """So that /forget finds their names here."""
        for member in stored.members - {NOBODY.id}:
            await self.note_member(member)

    async def note_member(self, member: int) -> None:
        await self._redis.sadd(self._keys.user(member, "chats"), self._chat)

    async def club(self) -> Club:
        return await self._read(self._redis, "club", Club)

    async def change_club(
        self, change: Callable[[Club], Club], next_look: Callable[[Club], float] | None = None
    ) -> Club:
        """The scheduler says when it will look at the club again. After anyone else, it is soon."""

        async def attempt(transaction: Pipeline) -> Club:
            before, after = await self._change(transaction, "club", Club, change)
            if not after.is_scheduled:
                transaction.zrem(self._keys.of("clubs"), self._chat)
            elif next_look or after != before:
                when = next_look(after) if next_look else 0
                transaction.zadd(self._keys.of("clubs"), {str(self._chat): when})
            return after

        club: Any = await self._redis.transaction(
            attempt, self._key("club"), value_from_callable=True
        )
        return club  # type: ignore[no-any-return]

    async def note_activity(self) -> None:
        """Someone has taken part, so no schedule is about to pause."""
        await self.change_club(lambda club: club.with_each(quiet=0))

    async def scores(self) -> Scores:
        return await self._read(self._redis, "scores", Scores)

    async def change_scores(self, change: Callable[[Scores], Scores]) -> None:
        """Contests in two topics may end at once, so a change that loses a race is made again."""

        async def attempt(transaction: Pipeline) -> None:
            await self._change(transaction, "scores", Scores, change)

        await self._redis.transaction(attempt, self._key("scores"))

    async def _read(self, redis: Redis, part: str, kind: type[R]) -> R:
        stored = await redis.get(self._key(part))
        return kind.model_validate_json(stored) if stored else kind()

    async def _change(
        self, transaction: Pipeline, part: str, kind: type[R], change: Callable[[R], R]
    ) -> tuple[R, R]:
        """The record before and after, in a transaction that watches it."""
        before = await self._read(transaction, part, kind)
        transaction.multi()
        if (after := change(before)) != before:
            transaction.set(self._key(part), after.model_dump_json())
        return before, after

    async def first_unseen(self, drafts: Sequence[Draft], owner: int) -> Draft | None:
        for draft in drafts:
            if await self._redis.zscore(self._key("seen"), _digest(draft, owner)) is None:
                return draft
        return None

    async def _mark_seen(self, draft: Draft, owner: int) -> None:
        await self._redis.zadd(self._key("seen"), {_digest(draft, owner): time.time()})
        await self._redis.zremrangebyrank(self._key("seen"), 0, -limits.SEEN_PER_CHAT - 1)

    async def erase_owner(self, owner: int) -> None:
        seen: Any = await self._redis.zrange(self._key("seen"), 0, -1)
        if own := [digest for digest in seen if digest.startswith(f"{owner}:")]:
            await self._redis.zrem(self._key("seen"), *own)
        for records in (self.poems, self.steps, self.forms, self.choices):
            await records.remove([record.id for record in await records.of_owner(owner)])
        await self.change_scores(lambda scores: scores.without(owner))
        await self.change_club(lambda club: club.without(owner))

    async def erase(self) -> None:
        await self._redis.delete(*map(self._key, PARTS))
        await self._redis.zrem(self._keys.of("clubs"), self._chat)

    async def move_to(self, chat: int) -> None:
        """Follow a group that became a supergroup. Doing it twice does no harm."""
        people = set[int]()
        for records in (self.poems, self.steps, self.forms, self.choices):
            people.update(record.owner for record in await records.newest())
        async for stored in self.anthology.each():
            people.update(stored.members)
        club = await self.club()
        people.update(schedule.set_by for schedule in club.schedules.values())
        people.update(row.author.id for row in (await self.scores()).rows if row.author)
        async with self._redis.pipeline() as change:
            for owner in people - {NOBODY.id}:
                change.sadd(self._keys.user(owner, "chats"), chat)
            for part in _SORTED_SETS:
                target = self._keys.chat(chat, part)
                change.zunionstore(target, [target, self._key(part)], aggregate="MAX")
            for part in _STRINGS:
                change.copy(self._key(part), self._keys.chat(chat, part))
            change.delete(*map(self._key, PARTS))
            if club.is_scheduled:
                change.zadd(self._keys.of("clubs"), {str(chat): 0})
            await change.execute()


def _digest(draft: Draft, owner: int) -> str:
    return f"{owner}:{hashlib.blake2b(draft.poem.text.encode(), digest_size=8).hexdigest()}"
