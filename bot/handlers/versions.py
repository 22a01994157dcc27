"""The buttons that make another version of a poem. It comes as a new message: none is lost."""

import random
from dataclasses import dataclass

from bot.delivery.orders import SEEDS, Orders
from bot.delivery.outcomes import page_view, presented
from bot.domain.buttons import StaleButton
from bot.domain.records import Choices, Heard, Purpose, StoredPoem
from bot.domain.turn import Press, Turn
from bot.handlers.editing import Editing
from bot.handlers.giving import Giving
from bot.outbox.outbox import Outbox
from bot.runtime.background import Background
from bot.storage.store import Store
from bot.views.poems import is_rhymed, poem_view
from lingxi_core import Intent, Request
from lingxi_core.intents import Change
from lingxi_core.limits import ALTERNATIVES as MOST_ALTERNATIVES
from lingxi_core.limits import OPENINGS

ALTERNATIVES = 5
# The latest poems of a chat, whose first lines Again keeps clear of.
_REMEMBERED = 40
# The changes that a follow-up's footer names.
_TOLD = ("title", "lines", "length", "longest", "rhyme", "style", "keywords", "avoid", "acrostic")


@dataclass(frozen=True)
class Versions:
    store: Store
    outbox: Outbox
    orders: Orders
    background: Background
    editing: Editing
    giving: Giving

    async def again(self, press: Press) -> None:
        await self.write_again(press, await self.store.pressed_poem(press))

    async def write_again(self, turn: Turn, stored: StoredPoem) -> None:
        request, chat = stored.draft.next_request, self.store.chat(turn.place.chat)
        choices = await chat.choices.get(stored.search) if stored.search else None
        if choices and (draft := await chat.first_unseen(choices.drafts, turn.person.id)):
            view = await presented(self.store, turn, choices.ranked(draft), search=choices.id)
            self.outbox.reply(turn, view)
            return
        if request.task == "search":
            more = min(request.top + ALTERNATIVES, MOST_ALTERNATIVES)
            request = request.changed(top=more, budget=turn.preferences.options.get("budget"))
        else:
            request = request.changed(seed=await self._fresh_seed(turn, stored.draft.request))
        await self._write(turn, stored, request)

    async def step(self, press: Press) -> str | None:
        _, stored = press.texts, await self.store.pressed_poem(press)
        direction = 1 if press.button.number(1) > 0 else -1
        if request := stored.draft.next_request.stepped(direction, stored.draft.ladder):
            await self._write(press, stored, request)
            return None
        if direction > 0:
            return _("This is as wild as it gets.")
        return _("This is as calm as it gets.")

    async def resize(self, press: Press) -> None:
        intent = Intent(kind="change", change=Change(size=1 if press.button.number(1) > 0 else -1))
        await self.follow_up(press, await self.store.pressed_poem(press), intent)

    async def follow_up(
        self, turn: Turn, stored: StoredPoem, intent: Intent, heard: Heard | None = None
    ) -> None:
        old = stored.draft.next_request
        new = intent.applied_to(old, stored.draft.poem, stored.draft.ladder)
        if new == old:
            await self.write_again(turn, stored)
            return
        names = tuple(name for name in _TOLD if getattr(new, name) != getattr(old, name))
        await self._write(turn, stored, new, heard and heard.model_copy(update={"names": names}))

    async def switch_rhyme(self, press: Press) -> None:
        stored = await self.store.pressed_poem(press)
        request, options = stored.draft.next_request, press.preferences.options
        names = ("rhyme", "scheme", "rhyme_mode", "rhyme_threshold")
        rhyme = {name: None if is_rhymed(request) else options.get(name) for name in names}
        if rhyme["rhyme"] in (None, "off"):
            rhyme["rhyme"] = "off" if is_rhymed(request) else "auto"
        await self._write(press, stored, request.changed(**rhyme))

    async def alternatives(self, press: Press) -> None:
        stored = await self.store.pressed_poem(press)
        draft = stored.draft
        # A search needs guidance even in a style whose poems go without.
        guidance = draft.request.guidance or None
        request = draft.next_request.changed(task="search", top=ALTERNATIVES, guidance=guidance)
        details = {"traditional": draft.traditional, "source": stored if request.given else None}
        await self.orders.place(press, Purpose.ALTERNATIVES, request, **details)

    async def show_more(self, press: Press) -> None:
        """In place for anyone, since only the buttons change."""
        view = poem_view(
            press.texts, await self.store.pressed_poem(press), bool(press.button.number(1))
        )
        self.outbox.reply(press, view, press.panel_slot())

    async def turn_page(self, press: Press) -> None:
        choices, index = await self._entry(press)

        async def show() -> None:
            view = await page_view(press.texts, choices, index, press.person.id)
            self.outbox.reply(press, view, press.own_slot())

        # A lattice takes a moment to draw.
        self.background.replace((press.place, press.message, press.person.id), show())

    async def choose(self, press: Press) -> None:
        choices, index = await self._entry(press)
        if choices.purpose in (Purpose.REWRITE, Purpose.GIFT):
            take = (
                self.giving.choose if choices.purpose is Purpose.GIFT else self.editing.take_offer
            )
            await take(press, choices, index)
            return
        draft, search = choices.drafts[index], None
        if choices.purpose in (Purpose.ALTERNATIVES, Purpose.LATTICE):
            draft, search = choices.ranked(draft), choices.id
        view = await presented(self.store, press, draft, search=search)
        self.outbox.reply(press, view, press.own_slot())

    async def _entry(self, press: Press) -> tuple[Choices, int]:
        choices = await self.store.chat(press.place.chat).choices.get(press.button.number(0))
        if choices is None or not 0 <= press.button.number(1) < len(choices.drafts):
            raise StaleButton
        return choices, press.button.number(1)

    async def _write(
        self, turn: Turn, like: StoredPoem, request: Request, heard: Heard | None = None
    ) -> None:
        details = {"traditional": like.draft.traditional, "cause": f"like {like.id}"}
        source = like if request.given else None
        await self.orders.place(turn, Purpose.POEM, request, source=source, heard=heard, **details)

    async def _fresh_seed(self, turn: Turn, like: Request) -> int:
        """A seed's remainder decides which first lines it may have: take the one longest unused."""
        ordered = [request for each in self.orders.pending(turn) for request in each.requests]
        poems = await self.store.chat(turn.place.chat).poems.newest(_REMEMBERED)
        recent = (*ordered, *(stored.draft.request for stored in poems), like)
        used = list(
            dict.fromkeys((r.seed or 0) % OPENINGS for r in recent if r.title == like.title)
        )
        unused = [remainder for remainder in range(OPENINGS) if remainder not in used]
        return random.randrange(random.choice(unused or used[-1:]), SEEDS, OPENINGS)
