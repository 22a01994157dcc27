"""A poem as a picture: its designs, and the names on it."""

from dataclasses import dataclass

from telegram.constants import ChatAction

from bot.delivery.orders import Orders
from bot.delivery.outcomes import adopted, card_view
from bot.domain.buttons import StaleButton
from bot.domain.place import Slot
from bot.domain.records import StoredPoem
from bot.domain.turn import Press, Turn
from bot.handlers.prompts import Prompts
from bot.outbox.outbox import Outbox
from bot.runtime.background import Background
from bot.runtime.clock import Clock
from bot.storage.store import Store
from bot.views.gifts import name_question
from lingxi_core import Request
from lingxi_core.io.cards.card import DESIGNS
from lingxi_core.readers import key

_NOBODY = ("", "无", "none", "不要", "不署名")


@dataclass(frozen=True)
class Cards:
    store: Store
    outbox: Outbox
    orders: Orders
    prompts: Prompts
    background: Background
    clock: Clock

    async def press(self, press: Press) -> None:
        id, design = press.button.number(0), (*press.button.args, DESIGNS[0])[1]
        if design not in DESIGNS:
            raise StaleButton
        await self.send(press, await self._poem(press, id), design, press.own_slot())

    async def send(self, turn: Turn, stored: StoredPoem, design: str, slot: Slot) -> None:
        # Drawing takes about as long as writing.
        await self.orders.charge(turn, Request())
        today = (await self.store.chat(turn.place.chat).club()).day_of(self.clock.wall())

        async def show() -> None:
            if slot.id is None:
                await self.outbox.typing(turn.place, ChatAction.UPLOAD_PHOTO)
            self.outbox.reply(
                turn, await card_view(turn.texts, stored, design, turn.person.id, today), slot
            )

        # Of two designs tapped one after the other, the later must be the one that stays.
        self.background.replace((turn.place, slot.id or slot), show())

    async def ask_name(self, press: Press) -> None:
        question = name_question(press.texts, press.button.text(2))
        await self.prompts.ask(press, question, "name", *press.button.args)

    async def take_name(self, turn: Turn, text: str, poem: str, design: str, name: str) -> None:
        stored = await self._poem(turn, int(poem))
        request = stored.draft.request.changed(**{name: None if key(text) in _NOBODY else text})
        draft = stored.draft.model_copy(update={"request": request})
        signed = await adopted(self.store, turn, draft, origin=stored.origin or stored.id)
        await self.send(turn, signed, design, turn.new_slot())

    async def _poem(self, turn: Turn, id: int) -> StoredPoem:
        saved = await self.store.user(turn.person.id).saved.get(id)
        return saved or await self.store.chat(turn.place.chat).poem(id)
