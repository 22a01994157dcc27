"""The outbox. Its methods return at once; await what they return to learn whether it arrived."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Container, Sequence
from contextlib import suppress
from typing import Any

from telegram import Bot, InlineQueryResult, InlineQueryResultsButton
from telegram.constants import CallbackQueryLimit, ChatAction, ReactionEmoji
from telegram.error import ChatMigrated, TelegramError

from bot import limits
from bot.domain.place import Place, Slot
from bot.domain.records import Tag
from bot.domain.turn import Turn
from bot.outbox import calls
from bot.outbox.calls import Call, QueuedCall
from bot.outbox.chat_queue import ChatQueue
from bot.outbox.rates import ChatRate, Priority, TotalRate
from bot.runtime.background import Background
from bot.runtime.counter import MinuteCounter
from bot.runtime.outages import OUTAGES, through_outage
from bot.storage.store import Store
from bot.views.problems import TOO_TALKATIVE
from bot.views.view import View, shorten

log = logging.getLogger(__name__)
_NOTED = ReactionEmoji.WRITING_HAND
# The seconds before each try of a post that must not be lost: over three hours in all.
_PAUSES = (0, 0, 2, 10, 60, 300, *[1800] * 6)


class Outbox:
    def __init__(
        self, bot: Bot, store: Store, rates: limits.Rates, admins: Container[int] = ()
    ) -> None:
        self._bot, self._store, self._rates, self._admins = bot, store, rates, admins
        self._queues: dict[int, ChatQueue] = {}
        self._total = TotalRate(rates.total_per_second)
        self._answers = MinuteCounter()
        self._tasks = Background()
        # The calls that are with Telegram. Once it is closing, no other goes.
        self._calls, self._is_closing = Background(), False

    def reply(self, turn: Turn, view: View | str, slot: Slot | None = None) -> Awaitable[bool]:
        """A plain answer. Past a member's share of their group's rate: one notice, then none."""
        slot, view = slot or turn.new_slot(), view if isinstance(view, View) else View(view)
        if slot.reply_to and turn.person.id not in self._admins:
            share = limits.share(self._rates.group_per_minute, limits.MEMBER_ANSWERS)
            count = self._answers.add((turn.place.chat, turn.person.id))
            if count > share + 1:
                return self._tasks.start(asyncio.sleep(0, False))
            if count > share:
                view = View(turn.texts(TOO_TALKATIVE))
        return self.show(slot, view, Priority.ANSWER)

    def show(
        self, slot: Slot, content: View | Call, priority: Priority = Priority.RESULT
    ) -> Awaitable[bool]:
        """Send or edit. A message that was deleted meanwhile is sent again."""
        chat = slot.place.chat
        if chat not in self._queues:
            rate = ChatRate(self._rates, slot.place.is_group)
            self._queues[chat] = ChatQueue(rate, self._put, self._total.is_crowded, self.typing)
            self._tasks.start(self._run_queue(chat))
        # Several callers may wait for one call, and none may cancel it for the others.
        return asyncio.shield(self._queues[chat].add(QueuedCall(slot, content, priority)).delivered)

    def send(self, place: Place, content: View | Call) -> Awaitable[bool]:
        return self.show(Slot(place), content)

    async def show_once(
        self, slot: Slot, stub: View, view: View, keep: Callable[[Slot], Awaitable[object]]
    ) -> bool:
        """A send cannot safely be repeated, but an edit can: so `view` replaces a stub.

        `keep` stores the stub's id, for the slot of a later try. A kill can leave a stub behind,
        but can neither lose the view nor show it twice.
        """
        if slot.id is None:
            if not await self.insist(slot, stub):
                return False
            await through_outage(lambda: keep(slot), math.inf)
        return await self.insist(slot, view)

    async def insist(self, slot: Slot, view: View) -> bool:
        """For a stub or an edit, which can be repeated: if its fate is unknown, it goes again."""
        is_edit = slot.id is not None
        for pause in _PAUSES:
            await asyncio.sleep(pause)
            if await self.show(slot, view):
                return True
            # The edit of a deleted message has become a send, which may have arrived.
            if slot.is_refused or (is_edit and slot.id is None):
                break
        return False

    async def spare_turn(self) -> None:
        """Wait for this before a scheduled post, so that a thousand at once delay nobody."""
        await self._total.spare_turn()

    def delay_in(self, chat: int) -> float:
        return self._queues[chat].delay if chat in self._queues else 0

    async def tag_of(self, place: Place, message: int) -> Tag:
        """A quick reply can overtake Telegram's answer to the send, so that is waited for."""
        queue = self._queues.get(place.chat)
        async with queue.calling if queue else asyncio.Lock():
            return await self._store.chat(place.chat).tag(message)

    def is_backed_up(self) -> bool:
        return self._total.backlog > limits.BACKLOG_SECONDS

    async def typing(self, place: Place, action: str = ChatAction.TYPING) -> None:
        """Wait for it, or it could come after the message that should end it."""
        queue = self._queues.get(place.chat)
        is_held = queue and queue.rate.is_held(time.monotonic())
        if not (is_held or place.is_channel or self._total.is_crowded()):
            with suppress(TelegramError):
                await self._bot.send_chat_action(place.chat, action, place.topic, read_timeout=2)

    def acknowledge(self, turn: Turn, instead: str) -> None:
        """With a reaction, which disturbs nobody, or in words where a chat allows none."""

        async def react() -> None:
            try:
                await self._bot.set_message_reaction(turn.place.chat, turn.message or 0, _NOTED)
            except TelegramError:
                self.reply(turn, instead)

        self._tasks.start(react())

    def answer_guest(self, query: str, result: InlineQueryResult) -> None:
        self._at_once(self._bot.answer_guest_query(query, result))

    def answer_press(self, query: str, text: str | None = None) -> None:
        toast = text and shorten(text, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH // 2)
        self._at_once(self._bot.answer_callback_query(query, toast))

    def answer_inline(
        self, query: str, results: Sequence[InlineQueryResult], hint: str | None = None
    ) -> None:
        button = InlineQueryResultsButton(hint, start_parameter="inline") if hint else None
        self._at_once(
            self._bot.answer_inline_query(
                query, results, cache_time=0, is_personal=True, button=button
            )
        )

    async def close(self, grace: float) -> None:
        """A call that has gone out is heard to its end, so that its message's id is known."""
        if waiting := [call.delivered for queue in self._queues.values() for call in queue.calls]:
            await asyncio.wait(waiting, timeout=grace)
        self._is_closing = True
        await self._calls.stop(grace * 2)
        await self._tasks.stop()

    async def _run_queue(self, chat: int) -> None:
        try:
            await self._queues[chat].run()
        finally:
            del self._queues[chat]

    async def _put(self, slot: Slot, content: View | Call) -> None:
        try:
            await self._put_within_total_rate(slot, content)
        except ChatMigrated as moved:
            await self._store.migrate(slot.place.chat, moved.new_chat_id)
            slot.place, slot.id, slot.reply_to = Place(chat=moved.new_chat_id), None, None
            await self._put_within_total_rate(slot, content)
        if isinstance(content, View) and content.tag and slot.id:
            with suppress(*OUTAGES):
                await self._store.chat(slot.place.chat).set_tag(slot.id, content.tag)

    async def _put_within_total_rate(self, slot: Slot, content: View | Call) -> None:
        async with self._total.turn():
            if self._is_closing:
                await asyncio.Future()
            await self._calls.watch(calls.put(self._bot, slot, content))

    def _at_once(self, call: Awaitable[Any]) -> None:
        """For calls that are not messages: no rate holds them, and a late one is of no use."""

        async def attempt() -> None:
            try:
                await call
            except TelegramError as error:
                log.debug("A passing call failed: %r", error)

        self._tasks.start(attempt())
