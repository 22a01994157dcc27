"""Messages that name the bot."""

import asyncio
import re

from telegram import Message

from bot.domain.turn import Person
from bot.parsing.commands import whole

_REMEMBERED_SECONDS = 120


class Mentions:
    def __init__(self, username: str) -> None:
        self._name = re.compile(rf"(?<![\w@])[@＠]{username}(?![a-z\d_])", re.ASCII | re.IGNORECASE)
        # Whether each lately came as a guest's message.
        self._came_as: dict[tuple[object, ...], bool] = {}

    def split(self, message: Message) -> tuple[str, bool]:
        """Its text or caption without the bot's name, and whether it had that."""
        text = whole(message.text or message.caption)
        rest, count = self._name.subn("", text)
        return rest.strip().lstrip(",，:：").strip() if count else text, bool(count)

    def begins(self, message: Message) -> bool:
        return bool(self._name.match(whole(message.text or message.caption).lstrip()))

    def is_first(self, message: Message) -> bool:
        """In a chat that the bot is in, one message can come both ways, under different ids."""
        key = (Person.author_of(message).id, message.date, message.text or message.caption)
        if key not in self._came_as:
            self._came_as[key] = bool(message.guest_query_id)
            asyncio.get_running_loop().call_later(_REMEMBERED_SECONDS, self._came_as.pop, key)
        return self._came_as[key] == bool(message.guest_query_id)
