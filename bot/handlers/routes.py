"""Which handler an update goes to."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from telegram import Message, Update
from telegram.constants import ChatType

from bot.domain.turn import TryAgain, message_of
from bot.handlers.errors import Errors, invites_retry
from bot.handlers.inline import Inline
from bot.handlers.membership import Membership
from bot.handlers.messages import Messages
from bot.handlers.presses import Presses
from bot.parsing.commands import narrow
from bot.storage.refusals import Refusals
from bot.storage.retention import Retention

# Edited messages are not asked for, and match no handler if they come anyway.
ALLOWED_UPDATES = [
    Update.MESSAGE,
    Update.CALLBACK_QUERY,
    Update.INLINE_QUERY,
    Update.MY_CHAT_MEMBER,
    Update.CHANNEL_POST,
    Update.GUEST_MESSAGE,
]


@dataclass(frozen=True)
class Router:
    messages: Messages
    presses: Presses
    inline: Inline
    membership: Membership
    errors: Errors
    refusals: Refusals
    retention: Retention
    _locks: WeakValueDictionary[int, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    async def handle(self, update: Update, key: str) -> Awaitable[bool] | None:
        """Chats are handled side by side, and each chat's updates one at a time, in order.

        Returns a refusal that is on its way. Until it is sent, a restart should make it again.
        """
        chat = update.effective_chat
        async with self._locks.setdefault(chat.id, asyncio.Lock()) if chat else asyncio.Lock():
            try:
                if key in self.refusals.keys:
                    raise TryAgain
                # A person's own settings also serve them in groups and inline.
                users = (update.effective_chat, update.effective_user)
                async with self.retention.using(*(each.id for each in users if each)):
                    await self._route(update, key)
            except Exception as error:
                if invites_retry(error) and (message_of(update) or update.callback_query):
                    self.refusals.add(key)
                return await self.errors.report(update, error)
        return None

    async def _route(self, update: Update, key: str) -> None:
        if update.callback_query:
            await self.presses.on_press(update.callback_query, key)
        elif update.inline_query:
            self.inline.on_query(update.inline_query)
        elif update.my_chat_member:
            await self.membership.on_status(update.my_chat_member)
        elif update.guest_message:
            self.inline.on_guest(update.guest_message)
        elif (message := message_of(update)) and (handler := self._for_message(message)):
            await handler(message, key)

    def _for_message(self, message: Message) -> Callable[[Message, str], Awaitable[None]] | None:
        """In order: a message goes to the first that matches, and to no other."""
        is_private, text = message.chat.type == ChatType.PRIVATE, message.text or ""
        words = text or message.caption or ""
        routes = (
            (
                message.migrate_to_chat_id or message.migrate_from_chat_id,
                self.membership.on_migration,
            ),
            # A shared inline poem and a forwarded text are no requests, even if they read like one.
            (message.via_bot, None),
            (message.forward_origin and is_private, self.messages.on_private_forward),
            (message.forward_origin, None),
            # Before any other text, so that a command always gets a person out of a question.
            (text.lstrip().startswith(("/", "／")), self.messages.on_command),
            (is_private and text, self.messages.on_private_text),
            # Not a service message, such as that of a pin.
            (is_private and message.effective_attachment, self.messages.on_private_other),
            # All other talk in a group matches nothing.
            (
                words and (message.reply_to_message or "@" in narrow(words)),
                self.messages.on_group_text,
            ),
        )
        return next((handler for matches, handler in routes if matches), None)
