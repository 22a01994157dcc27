"""Calling things off: a poem being written, a question that was asked, or else the game."""

from dataclasses import dataclass
from functools import partial

from telegram import Bot
from telegram.error import BadRequest

from bot.delivery.manager import DeliveryManager
from bot.domain.place import Place
from bot.domain.turn import Press, Turn
from bot.games import events
from bot.games.manager import GameManager
from bot.games.rules import BY_REPLY
from bot.handlers.playing import Playing
from bot.outbox.outbox import Outbox
from bot.storage.store import Store
from bot.storage.users import ENTRY_PROMPT


@dataclass(frozen=True)
class Cancelling:
    store: Store
    outbox: Outbox
    deliveries: DeliveryManager
    games: GameManager
    playing: Playing

    async def command(self, turn: Turn, _text: str) -> None:
        _, user = turn.texts, self.store.user(turn.person.id)
        had_prompt = await user.drop_prompt(turn.place.chat)
        owed = self.deliveries.pending(turn.place.chat, turn.person.id)
        here = [delivery for delivery in owed if delivery.place == turn.place]
        # Each delivery says for itself that it was cancelled.
        if await self.deliveries.cancel(*here):
            return
        if not (had_prompt or here or turn.place.is_group):
            had_prompt = await user.drop_prompt(ENTRY_PROMPT)
        if not (had_prompt or here) and (loop := self.playing.meant(turn)):
            await self.playing.lead(turn, loop, events.Cancel)
            self.outbox.reply(turn, _("The game is called off."))
        elif not (had_prompt or here) and self.games.all_at(turn.place):
            self.outbox.reply(turn, _(BY_REPLY))
        else:
            self.outbox.reply(
                turn, _("Cancelled.") if had_prompt else _("There is nothing to cancel.")
            )

    async def button(self, press: Press) -> str | None:
        _, chat, message = press.texts, press.place.chat, press.message
        if message and await self.deliveries.is_stray(chat, press.button.number(0), message):
            self.outbox.send(press.place, partial(_remove, message, _("Cancelled.")))
            return None
        for delivery in self.deliveries.pending(press.place.chat):
            if delivery.id == press.button.number(0):
                if delivery.owner != press.person.id:
                    return _("Only the person who asked can cancel this.")
                if await self.deliveries.cancel(delivery):
                    return None
        return _("That one is already finished.")


async def _remove(message: int, instead: str, bot: Bot, place: Place) -> None:
    try:
        await bot.delete_message(place.chat, message)
    except BadRequest:
        # After two days a message can only be edited.
        await bot.edit_message_text(instead, place.chat, message)
