"""Closes the Telegram poll of a contest that was stored with one open."""

from contextlib import suppress

from telegram import Bot, Poll
from telegram.error import BadRequest

from bot.domain.place import Place
from bot.games.events import Counted
from bot.outbox.outbox import Outbox


async def close_poll(outbox: Outbox, place: Place, message: int) -> Counted:
    """A poll that is deleted or already closed gives no count, and the stored one stands."""
    closed: list[Poll] = []

    async def stop(bot: Bot, place: Place) -> None:
        with suppress(BadRequest):
            closed.append(await bot.stop_poll(place.chat, message))

    await outbox.send(place, stop)
    return Counted(tuple(option.voter_count for option in closed[0].options) if closed else ())
