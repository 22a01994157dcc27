"""The one live message of a session."""

import asyncio
import math
from collections.abc import Awaitable, Hashable

from bot.domain.place import Place, Slot
from bot.games.boards import moved_view, stub_view
from bot.games.registry import GAMES
from bot.games.state import SessionState
from bot.outbox.outbox import Outbox
from bot.outbox.rates import Priority
from bot.runtime.background import cancel
from bot.runtime.outages import through_outage
from bot.views.view import View


class BoardMessage:
    def __init__(self, state: SessionState, outbox: Outbox, username: str) -> None:
        self._state, self._outbox, self._username = state, outbox, username
        self._type = GAMES[state.session.game.kind]
        self._slot = Slot(state.session.place, state.session.board, state.session.thread)
        self._edition = state.session.edition
        # What was last handed to the outbox, and the last news that it was told to hurry.
        self._view: View | None = None
        self._news: Hashable = None
        self._on_its_way: Slot | None = None

    async def run(self) -> None:
        """Returns once the board shows the game's end."""
        await self.pace()
        while True:
            if self._due_edition() > self._edition:
                await self._renew()
            elif self._is_behind():
                await self._show()
            elif self._state.session.game.ending:
                return
            else:
                await self._state.next_change(self._type.refresh_seconds)

    def bring_down(self, thread: int | None) -> None:
        """Show it again at the foot of the chat, or of the thread that it is asked for in."""
        if not (self._on_its_way is self._slot and self._slot.id is None):
            self._leave_for(Slot(self._state.session.place, reply_to=thread))
            self._state.wake()

    def _leave_for(self, slot: Slot) -> None:
        old, self._slot = self._slot, slot
        self._view = self._news = None
        if old.id and old.place == slot.place:
            self._outbox.show(old, moved_view(self._state.session), Priority.PROGRESS)

    async def pace(self) -> None:
        """A scheduled game waits for this before each post."""
        if self._state.session.is_scheduled:
            await self._outbox.spare_turn()

    def _due_edition(self) -> int:
        game = self._state.session.game
        return self._edition if game.ending else self._type.edition(game, self._state.clock.now())

    async def _renew(self) -> None:
        """By way of a stub, so that no kill makes it come twice."""
        await self.pace()
        session, self._edition = self._state.session, self._due_edition()
        self._leave_for(slot := session.new_slot())
        self._on_its_way = slot
        await self._outbox.insist(slot, stub_view(session))
        self._on_its_way = None
        await self._note(slot, session.place)

    def _wanted(self) -> View:
        session = self._state.session
        if session.game.ending:
            return self._type.closed_board(session)
        return self._type.board(session, self._username, self._state.clock.now())

    def _is_behind(self) -> bool:
        return self._slot.place != self._state.session.place or self._wanted() != self._view

    async def _show(self) -> None:
        place = self._state.session.place
        if self._slot.place != place:
            self._slot = self._state.session.new_slot()
        slot = self._on_its_way = self._slot
        hurried, catching_up = self._is_urgent(), asyncio.create_task(self._catch_up(slot))
        try:
            arrived = await self._post()
        finally:
            await cancel(catching_up)
        self._on_its_way = None
        if not arrived and not hurried:
            # A count gets no second try, so this is how a deleted board comes back.
            self._view = self._news = None
        await self._note(slot, place)

    async def _note(self, slot: Slot, meant_for: Place) -> None:
        if slot.place != meant_for:
            # The send has found that the group is now a supergroup.
            await through_outage(lambda: self._state.move_to(slot.place.chat), math.inf)
        if slot is self._slot:
            await through_outage(lambda: self._state.note_board(slot, self._edition), math.inf)

    async def _catch_up(self, slot: Slot) -> None:
        """A view that still waits in the outbox gives way to the newest."""
        while slot is self._slot and slot.place == self._state.session.place:
            if self._due_edition() > self._edition:
                return  # What belongs on the next board must not show on this one.
            if self._is_behind():
                self._post()
            await self._state.next_change(self._type.refresh_seconds)

    def _is_urgent(self) -> bool:
        """Counts and "thinking…" use only spare room, so that a crowd's votes make few edits."""
        game = self._state.session.game
        is_new = game.news != self._news and not game.job
        return is_new or self._news is None or self._slot.id is None or bool(game.ending)

    def _post(self) -> Awaitable[bool]:
        game, self._view = self._state.session.game, self._wanted()
        if not self._is_urgent():
            return self._outbox.show(self._slot, self._view, Priority.PROGRESS)
        self._news = -1 if game.job else game.news
        return self._outbox.show(self._slot, self._view)
