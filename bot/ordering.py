"""Chats are handled side by side, and each chat's updates one at a time, in order."""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from telegram import Update

Handle = Callable[[Update], Awaitable[None]]


def in_chat_order(handle: Handle) -> Handle:
    locks: WeakValueDictionary[int | str, asyncio.Lock] = WeakValueDictionary()

    async def in_turn(update: Update) -> None:
        # A poll's counts name no chat.
        source = update.effective_chat or update.poll
        async with locks.setdefault(source.id, asyncio.Lock()) if source else asyncio.Lock():
            await handle(update)

    return in_turn
