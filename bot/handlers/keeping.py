"""Keeping poems and taking them away: saving, cards, export, and a group's records."""

from dataclasses import dataclass

from bot.delivery.orders import Orders
from bot.delivery.outcomes import presented
from bot.domain.buttons import StaleButton
from bot.domain.records import StoredPoem
from bot.domain.turn import Press, Turn
from bot.outbox.outbox import Outbox
from bot.storage.store import Store
from bot.views import saved
from bot.views.scores import scores_view
from bot.views.view import View
from lingxi_core import Request


@dataclass(frozen=True)
class Keeping:
    store: Store
    outbox: Outbox
    orders: Orders

    async def save(self, press: Press) -> str:
        _, poems = press.texts, self.store.user(press.person.id).saved
        stored, kept = await self.store.pressed_poem(press), await poems.newest()
        if all(each.draft.words != stored.draft.words for each in kept):
            if len(kept) >= poems.cap:
                return _(
                    "You have saved {most} poems, the most I keep. Remove some in /saved.",
                    most=poems.cap,
                )
            # Ids rise, so a new one puts it at the top of the list.
            copy = stored.model_copy(update={"id": await self.store.next_id()})
            await self.store.save(press.person.id, copy)
        return _("Saved. You will find it in /saved.")

    async def list_saved(self, turn: Turn, _text: str) -> None:
        self.outbox.reply(turn, await self._page(turn, 0))

    async def turn_page(self, press: Press) -> None:
        self.outbox.reply(press, await self._page(press, press.button.number(0)), press.own_slot())

    async def open_saved(self, press: Press) -> None:
        stored = await self._saved_poem(press, 1)
        view = saved.saved_poem(press.texts, stored, press.button.number(0), press.person.id)
        self.outbox.reply(press, view, press.own_slot())

    async def use_saved(self, press: Press) -> None:
        stored = await self._saved_poem(press, 0)
        self.outbox.reply(press, await presented(self.store, press, stored.draft))

    async def drop_saved(self, press: Press) -> str:
        """The poem stays on show, with a button that saves it again."""
        _, stored = press.texts, await self._saved_poem(press, 1)
        self.outbox.reply(press, await presented(self.store, press, stored.draft), press.own_slot())
        await self.store.user(press.person.id).saved.remove([stored.id])
        return _("Removed from your saved poems.")

    async def export(self, turn: Turn, _text: str) -> None:
        await self.orders.charge(turn, Request())
        user = self.store.user(turn.person.id)
        kept = await user.saved.newest()
        written = await self.store.poems_of(turn.person.id) + await user.offered.newest()
        zone = (await self.store.chat(turn.person.id).club()).tz
        self.outbox.reply(turn, saved.export_view(turn.texts, kept, written, zone))

    async def scores(self, turn: Turn, _text: str) -> None:
        scores = await self.store.chat(turn.place.chat).scores()
        self.outbox.reply(turn, scores_view(turn.texts, scores))

    async def _page(self, turn: Turn, page: int) -> View:
        poems = self.store.user(turn.person.id).saved
        total = await poems.size()
        page = max(min(page, (total - 1) // saved.PAGE_SIZE), 0)
        shown = await poems.newest(saved.PAGE_SIZE, skip=page * saved.PAGE_SIZE)
        return saved.saved_list(turn.texts, shown, page, total, turn.person.id)

    async def _saved_poem(self, press: Press, argument: int) -> StoredPoem:
        if stored := await self.store.user(press.person.id).saved.get(
            press.button.number(argument)
        ):
            return stored
        raise StaleButton
