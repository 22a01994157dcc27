"""Sees a round through: the daily post, a contest's opening, or the notice of a pause.

Every step is safe to repeat, so after a restart a round simply starts again.
"""

from collections.abc import Callable
from dataclasses import dataclass

from bot.club import rounds
from bot.club.daily import DailyPoems
from bot.domain.authors import NOBODY
from bot.domain.club import Club, Rhythm, Round, Schedule
from bot.domain.place import Place, Slot
from bot.domain.records import Preferences, StoredPoem
from bot.games.interface import Setup
from bot.games.manager import GameManager
from bot.i18n import Texts
from bot.outbox.outbox import Outbox
from bot.parsing.requests import build_request
from bot.storage.store import Store
from bot.views import club as views
from bot.views.view import View
from lingxi_core import InputError, Request


@dataclass(frozen=True)
class Due:
    """A round, with what is stored of its chat just now."""

    chat: int
    rhythm: Rhythm
    round: Round
    club: Club
    preferences: Preferences

    @property
    def schedule(self) -> Schedule:
        return self.club.schedules[self.rhythm]

    @property
    def place(self) -> Place:
        return Place(chat=self.chat, topic=self.schedule.topic, is_channel=self.club.is_channel)

    @property
    def texts(self) -> Texts:
        return Texts(self.preferences.language or self.schedule.language)


@dataclass(frozen=True)
class Posting:
    store: Store
    outbox: Outbox
    games: GameManager
    poems: DailyPoems

    async def post(self, chat: int, rhythm: Rhythm, id: int) -> None:
        if not (due := await self._due(chat, rhythm, id)):
            return
        if not due.round.theme:
            await self._show(due, due.place, views.paused_view(due.texts, rhythm))
        elif rhythm is Rhythm.DAILY:
            await self._post_daily(due)
        elif not self.games.get(id):
            await self._open_contest(due)
        await self._change(due, lambda schedule: schedule.changed(round=None))

    async def _due(self, chat: int, rhythm: Rhythm, id: int) -> Due | None:
        """None once the round is over or called off."""
        chat = await self.store.present_id(chat)
        club = await self.store.chat(chat).club()
        round = club.schedules[rhythm].round if rhythm in club.schedules else None
        if not round or round.id != id:
            return None
        return Due(chat, rhythm, round, club, await self.store.chat(chat).preferences())

    async def _change(self, due: Due, change: Callable[[Schedule], Schedule]) -> None:
        def changed(club: Club) -> Club:
            schedule = club.schedules.get(due.rhythm)
            if schedule and schedule.round and schedule.round.id == due.round.id:
                return club.with_schedule(due.rhythm, change(schedule))
            return club

        chat = await self.store.present_id(due.chat)
        await self.store.chat(chat).change_club(changed)

    async def _show(self, due: Due, place: Place, view: View) -> bool:
        await self.outbox.spare_turn()
        if not (now := await self._due(due.chat, due.rhythm, due.round.id)):
            return False
        round = now.round

        async def keep(slot: Slot) -> None:
            sent = round.changed(messages=round.messages | {slot.place.chat: slot.id})
            await self._change(due, lambda schedule: schedule.changed(round=sent))

        slot = Slot(place, round.messages.get(place.chat))
        return await self.outbox.show_once(slot, views.stub_view(due.texts, round), view, keep)

    async def _post_daily(self, due: Due) -> None:
        stored = await self.store.chat(due.chat).poems.get(due.round.id) or await self._write(due)
        if await self._show_daily(due, due.place, stored) and due.club.is_channel:
            # Telegram does not say who reads a channel, so only failed posts lead to a pause.
            await self.store.chat(due.chat).note_activity()
        if stored.draft.poem.lines and (channel := await self._mirror(due.club)):
            await self._show_daily(due, channel, stored)

    async def _mirror(self, club: Club) -> Place | None:
        """The group's channel, unless that has a daily poem of its own."""
        if not (club.link and club.link.with_daily):
            return None
        has_own = (await self.store.chat(club.link.channel).club()).is_set(Rhythm.DAILY)
        return None if has_own else Place(chat=club.link.channel, is_channel=True)

    async def _write(self, due: Due) -> StoredPoem:
        draft = await self.poems.write(due.round, due.preferences.options, due.schedule.traditional)
        return StoredPoem(
            id=due.round.id, owner=NOBODY.id, draft=draft, created=self.games.clock.wall()
        )

    async def _show_daily(self, due: Due, place: Place, stored: StoredPoem) -> bool:
        if not await self._due(due.chat, due.rhythm, due.round.id):
            return False
        chat = self.store.chat(await self.store.present_id(place.chat))
        await chat.add(stored)
        if stored.draft.poem.lines:
            await chat.add_to_anthology(stored)
        return await self._show(due, place, views.daily_view(due.texts, due.round, stored, place))

    async def _open_contest(self, due: Due) -> None:
        schedule, clock = due.schedule, self.games.clock
        stages, left = rounds.contest_times(due.club, due.round.day, clock.wall())
        session = await self.games.prepare(
            "contest",
            Setup(schedule.options, schedule.terms | stages),
            _request(due),
            # Its admins lead it, whoever they are by then.
            NOBODY,
            due.place,
            id=due.round.id,
            language=due.texts.language,
            traditional=schedule.traditional,
            is_scheduled=True,
            # Below the first, so that even the first board comes by way of a stub.
            edition=-1,
        )
        game = session.game.changed(deadline=clock.now() + left)
        await self.games.open(session.changed(game=game), None)


def _request(due: Due) -> Request:
    try:
        return build_request(
            due.preferences.options, due.schedule.options | {"title": due.round.theme}
        )
    except InputError:
        return Request(title=due.round.theme)
