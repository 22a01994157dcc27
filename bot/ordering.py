"""Chats are handled side by side, and each chat's updates one at a time, in order."""

import asyncio
from collections.abc import Awaitable
from typing import Any
from weakref import WeakValueDictionary

from telegram import Update
from telegram.ext import BaseUpdateProcessor

# An update that waits for its chat also counts, so this is far above the number at work.
MAX_UPDATES = 10_000


class InChatOrder(BaseUpdateProcessor):
    def __init__(self) -> None:
        super().__init__(MAX_UPDATES)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def do_process_update(self, update: object, coroutine: Awaitable[Any]) -> None:
        chat = update.effective_chat if isinstance(update, Update) else None
        async with self._locks.setdefault(chat.id, asyncio.Lock()) if chat else asyncio.Lock():
            await coroutine

    async def initialize(self) -> None:
        pass

    async def shutdown(self) -> None:
        pass
