"""/anthology, and /curate, with which admins choose what goes into it."""

import asyncio
import math
import re
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass

from telegram import Bot

from bot import limits
from bot.delivery.orders import Orders
from bot.domain.club import Club, Section
from bot.domain.records import StoredPoem
from bot.domain.turn import Declined, Press, Turn
from bot.handlers.members import require_admin
from bot.outbox.outbox import Outbox
from bot.parsing.times import Period, read_period
from bot.runtime.clock import Clock
from bot.storage.store import Store
from bot.views import anthology as views
from bot.views.book.contents import Book, Piece, section_of
from lingxi_core import InputError, Request
from lingxi_core.text.normalise import canonical, printable

_AS_TEXT = re.compile(r"(?i)(?:plain ?)?te?xt|纯?文本|文字")
_ERASE = re.compile(r"(?i)(?:erase|删除)(.*)")


@dataclass(frozen=True)
class Curating:
    bot: Bot
    store: Store
    outbox: Outbox
    orders: Orders
    clock: Clock

    async def book(self, turn: Turn, text: str) -> None:
        """A period that is typed is for this book alone."""
        typed, as_text = _AS_TEXT.subn("", canonical(text))
        club = await self.store.chat(turn.place.chat).club()
        period = self._period(club, typed.strip() or club.period)
        await self.orders.charge(turn, Request())
        if not (pieces := await self._pieces(turn, club, period)):
            has_others = bool(await self.store.chat(turn.place.chat).anthology.size())
            self.outbox.reply(turn, views.empty_view(turn.texts, has_others))
            return
        book = Book(printable(turn.chat_title).strip(), pieces)
        view = await asyncio.to_thread(views.book_view, turn.texts, book, period, bool(as_text))
        self.outbox.reply(turn, view)

    async def as_text(self, press: Press) -> None:
        await self.book(press, f"{press.button.text(0)} text")

    async def curate(self, turn: Turn, text: str) -> None:
        await require_admin(self.bot, turn)
        club = await self.store.chat(turn.place.chat).club()
        if erasing := _ERASE.fullmatch(canonical(text)):
            await self._ask_to_erase(turn, club, erasing[1].strip())
        elif text:
            await self._choose(turn, period=self._period(club, text).name)
        else:
            await self._panel(turn, club)

    async def press(self, press: Press) -> None:
        await require_admin(self.bot, press)
        club, name = await self.store.chat(press.place.chat).club(), press.button.text(0)
        if name not in list(Section):
            await self._choose(press, period=self._period(club, name).name)
            return
        others = _sections(press, club) - {Section(name)}
        chosen = others | {Section(name)} if press.button.number(1) else others
        await self._choose(press, sections=tuple(sorted(chosen)))

    async def browse(self, turn: Turn, chat: int, page: int = 0) -> None:
        """In the private chat, so that nobody watches their poem being left out."""
        await require_admin(self.bot, turn, chat)
        poems, size = self.store.chat(chat).anthology, views.PAGE_SIZE
        pages = math.ceil(await poems.size() / size)
        page = max(min(page, pages - 1), 0)
        shown, club = await poems.newest(size, skip=page * size), await self.store.chat(chat).club()
        view = views.browsing_view(turn.texts, chat, club, shown, page, pages)
        self.outbox.reply(
            turn, view if shown else views.empty_view(turn.texts, False), turn.panel_slot()
        )

    async def press_poem(self, press: Press) -> None:
        number = press.button.number
        if len(press.button.args) > 2:
            await require_admin(self.bot, press, number(0))
            poems = self.store.chat(number(0)).anthology
            if stored := await poems.get(number(2)):
                await poems.put(stored.changed(is_left_out=bool(number(3))))
        await self.browse(press, number(0), number(1))

    async def erase(self, press: Press) -> None:
        await require_admin(self.bot, press)
        chat = self.store.chat(press.place.chat)
        club = await chat.club()
        period = self._period(club, " ".join(press.button.args))
        ids = [stored.id async for stored in self._within(press, club, period)]
        await chat.anthology.remove(ids)
        self.outbox.reply(
            press, press.texts("Poems erased: {count}", count=len(ids)), press.panel_slot()
        )

    def _period(self, club: Club, text: str) -> Period:
        return read_period(text, club.day_of(self.clock.wall()))

    async def _within(self, turn: Turn, club: Club, period: Period) -> AsyncIterator[StoredPoem]:
        async for stored in self.store.chat(turn.place.chat).anthology.each():
            if club.day_of(stored.created) in period:
                yield stored

    async def _pieces(self, turn: Turn, club: Club, period: Period) -> list[Piece]:
        _, chosen, pieces = turn.texts, _sections(turn, club), []
        async for stored in self._within(turn, club, period):
            if not stored.is_left_out and section_of(stored) in chosen:
                pieces.append(Piece.of(_, stored, club.day_of(stored.created)))
            if len(pieces) > limits.POEMS_PER_BOOK:
                raise InputError(
                    "A book holds up to {most} poems. Give a shorter period.",
                    most=limits.POEMS_PER_BOOK,
                )
        return sorted(pieces, key=lambda piece: piece.day)

    async def _choose(self, turn: Turn, **changes: object) -> None:
        chat = self.store.chat(turn.place.chat)
        await self._panel(turn, await chat.change_club(lambda club: club.changed(**changes)))

    async def _panel(self, turn: Turn, club: Club) -> None:
        period = self._period(club, club.period)
        counts = Counter(
            [section_of(p) async for p in self._within(turn, club, period) if not p.is_left_out]
        )
        view = views.curating_view(
            turn.texts, turn.place.chat, _sections(turn, club), period, counts, self.bot.username
        )
        self.outbox.reply(turn, view, turn.panel_slot())

    async def _ask_to_erase(self, turn: Turn, club: Club, typed: str) -> None:
        if not typed:
            raise Declined(turn.texts("Give the period to erase, as in /curate erase 2026."))
        period = self._period(club, typed)
        count = len([stored.id async for stored in self._within(turn, club, period)])
        self.outbox.reply(turn, views.erasing_question(turn.texts, period, count))


def _sections(turn: Turn, club: Club) -> set[Section]:
    """By default a group's book is its members': a poem a day by the model would swamp them."""
    if club.sections is not None:
        return set(club.sections)
    return set(Section) - ({Section.LINGXI} if turn.place.has_members else set())
