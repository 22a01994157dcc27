"""The bot joins a group, is blocked or removed, or its group becomes a supergroup."""

import asyncio
from dataclasses import dataclass

from telegram import ChatMemberUpdated, Message
from telegram.constants import ChatType

from bot.delivery.manager import DeliveryManager
from bot.domain.club import State
from bot.domain.place import Place
from bot.domain.turn import Person
from bot.games.manager import GameManager
from bot.handlers.members import can_post, is_gone
from bot.handlers.turns import Turns
from bot.outbox.outbox import Outbox
from bot.runtime.background import Background
from bot.storage.store import Store
from bot.views import welcome
from bot.views.view import lines

# An upgrade to a supergroup comes with a join of its own. The news of the upgrade gets this long.
GREETING_SECONDS = 1


@dataclass(frozen=True)
class Membership:
    store: Store
    outbox: Outbox
    turns: Turns
    deliveries: DeliveryManager
    games: GameManager
    background: Background

    async def on_status(self, change: ChatMemberUpdated) -> None:
        in_group = change.chat.type in (ChatType.GROUP, ChatType.SUPERGROUP)
        is_channel, now = change.chat.type == ChatType.CHANNEL, change.new_chat_member
        if is_gone(now) or (is_channel and not can_post(now)):
            await self._stop_posting(change.chat.id)
            await self.deliveries.cancel(*self.deliveries.pending(change.chat.id))
            await self.games.desert(change.chat.id)
        elif in_group and is_gone(change.old_chat_member):
            self.background.start(self._greet(change.chat.id, Person.of(change.from_user)))

    async def _stop_posting(self, chat: int) -> None:
        await self.store.chat(chat).change_club(
            lambda club: club.with_each(state=State.OFF, round=None)
        )
        await self.store.unlink_channel(chat)

    async def _greet(self, chat: int, inviter: Person) -> None:
        await asyncio.sleep(GREETING_SECONDS)
        if await self.store.supergroup_of(chat):
            return
        turn = await self.turns.begin(Place(chat=chat), inviter)
        _ = turn.texts
        hello = _("Hello, everyone! I am Lingxi, and I write poems.")
        greeting = lines(
            [
                hello,
                _("To write one together, send /session."),
                _("To have me run a club, an admin sends /daily or /weekly."),
            ]
        )
        self.outbox.reply(turn, welcome.offer_view(_, in_group=True, greeting=greeting))

    async def on_migration(self, message: Message, _update: str) -> None:
        """Both chats get a service message. Whichever is handled first moves the data."""
        old = message.migrate_from_chat_id or message.chat.id
        new = message.migrate_to_chat_id or message.chat.id
        await self.games.migrate(old, new)
        await self.store.migrate(old, new)
